#include "report/model/lanes.h"

static void free_lane(void *data)
{
    struct lane *lane = data;
    call_reader_finish(&lane->reader);
    g_clear_pointer(&lane->work.parts, g_array_unref);
    g_free(lane);
}

GPtrArray *lanes_new(void)
{
    return g_ptr_array_new_with_free_func(free_lane);
}

void lanes_add_trace(GPtrArray *lanes, struct trace *trace, struct device_times *times,
                     struct dictionary *dictionary, uint64_t clock_offset)
{
    for (size_t writer = WRITER_FIRST_THREAD; writer < trace->writers->len; writer++) {
        if (!trace->writers->pdata[writer])
            continue;
        struct lane *lane = g_new0(struct lane, 1);
        call_reader_start(&lane->reader, trace, writer, dictionary);
        lane->work = (struct work_cursor){.times = times, .writer = writer};
        lane->clock_offset = clock_offset;
        call_reader_next(&lane->reader, &lane->step);
        g_ptr_array_add(lanes, lane);
    }
}

struct turn {
    uint64_t time;
    struct lane *lane;
};

static struct turn turn_of(struct lane *lane)
{
    return (struct turn){lane->step.time + lane->clock_offset, lane};
}

/* Puts `turn` into a heap, from the place `at` down. Busy threads change places at every step,
 * which makes a sorted container several times slower. */
static inline void sift_down(struct turn *heap, size_t size, size_t at, struct turn turn)
{
    for (size_t child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && heap[child + 1].time < heap[child].time;
        if (turn.time <= heap[child].time)
            break;
        heap[at] = heap[child];
    }
    heap[at] = turn;
}

void lanes_merge(GPtrArray *lanes, bool (*visit)(void *data, struct lane *lane), void *data)
{
    size_t size = lanes->len;
    g_autofree struct turn *heap = g_new0(struct turn, size);
    for (size_t at = size; at--;)
        sift_down(heap, size, at, turn_of(lanes->pdata[at]));
    while (size && visit(data, heap->lane)) {
        struct lane *lane = heap->lane;
        if (lane->step.kind == STEP_END)
            lane = heap[--size].lane;
        else
            call_reader_next(&lane->reader, &lane->step);
        sift_down(heap, size, 0, turn_of(lane));
    }
}

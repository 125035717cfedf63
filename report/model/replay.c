#include "report/model/replay.h"

#include "report/model/lanes.h"

struct audience {
    bool (*visit)(void *data, const struct replayed_call *call);
    void *data;
};

/* A lane's state */
struct thread {
    struct graphs *graphs; /* its process's */
    struct step open[MAX_CALL_DEPTH];
};

static void follow_graphs(struct thread *thread, struct replayed_call *call)
{
    const struct node *node = call->entry.node;
    struct graph *graph = graphs_learn(thread->graphs, node, call->capture, call->exit.result);
    if (node->function->role == ROLE_GRAPH_LAUNCH && !call->capture.is_captured)
        call->replayed = graphs_replay(thread->graphs, node, call->device_time.parts);
    if (!graph)
        return;
    g_autofree struct graph_call *chain = g_new(struct graph_call, call->depth + 1);
    for (size_t depth = 0; depth <= call->depth; depth++) {
        struct node *open = thread->open[depth].node;
        const struct meaning *meaning = meaning_of(open, !depth);
        chain[depth] = (struct graph_call){
            .name = meaning->name,
            .kernel = open->kernel && *open->kernel ? open->kernel : NULL,
            .role = open->function->role,
            .is_work = is_device_work(open->function->library, open->function->role),
            .depth = depth,
            .start = thread->open[depth].time,
            .shape = meaning->shape};
    }
    graph_add(graph, chain, call->depth + 1);
}

static bool take_step(void *data, struct lane *lane)
{
    const struct audience *audience = data;
    if (lane->step.kind != STEP_ENTER)
        return true;
    struct replayed_call call = {
        .process = &lane->reader.trace->process,
        .thread = lane->reader.thread,
        .depth = lane->reader.depth - 1,
        .since_start = lane->step.time + lane->clock_offset,
        .entry = lane->step,
    };
    call.exit = call_reader_peek_exit(&lane->reader, &call.capture);
    bool succeeded = call.exit.kind == STEP_LEAVE && !call.exit.status;
    const struct node *node = call.entry.node;
    if (is_device_work(node->function->library, node->function->role)) {
        struct device_time time;
        work_cursor_next(&lane->work, &lane->reader, &call.entry, &time);
        if (succeeded && !call.capture.is_captured)
            call.device_time = time;
    }
    struct thread *thread = lane->state;
    thread->open[call.depth] = call.entry;
    if (succeeded && node->function->library == LIBRARY_DRIVER)
        follow_graphs(thread, &call);
    return audience->visit(audience->data, &call);
}

static uint64_t earliest_date(const struct run *run)
{
    uint64_t date = UINT64_MAX;
    for (size_t i = 0; i < run->traces->len; i++)
        date = MIN(date, ((struct trace *)run->traces->pdata[i])->process.started_date);
    return date;
}

void replay(struct run *run, bool (*visit)(void *data, const struct replayed_call *call),
            void *data)
{
    g_autoptr(GPtrArray) all_times =
        g_ptr_array_new_with_free_func((GDestroyNotify)device_times_free);
    g_autoptr(GPtrArray) all_graphs = g_ptr_array_new_with_free_func((GDestroyNotify)graphs_free);
    g_autoptr(GPtrArray) threads = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) lanes = lanes_new();
    uint64_t run_date = earliest_date(run);
    for (size_t i = 0; i < run->traces->len; i++) {
        struct trace *trace = run->traces->pdata[i];
        struct device_times *times = device_times_read(trace);
        g_ptr_array_add(all_times, times);
        lanes_add_trace(lanes, trace, times, run->dictionary,
                        trace->process.started_date - run_date - trace->process.started);
        g_ptr_array_add(all_graphs, graphs_new());
        while (threads->len < lanes->len) {
            struct thread *thread = g_new(struct thread, 1);
            thread->graphs = all_graphs->pdata[i];
            ((struct lane *)lanes->pdata[threads->len])->state = thread;
            g_ptr_array_add(threads, thread);
        }
    }
    lanes_merge(lanes, take_step, &(struct audience){visit, data});
}

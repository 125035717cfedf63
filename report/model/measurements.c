/* Samples are read twice, so that none need be kept: first for their classes, then as calls come.
 */
#include "report/model/measurements.h"

#include "report/model/horizons.h"
#include "report/model/overlaps.h"
#include "report/model/samples.h"

/* One writer's measurements that have been read but not asked for */
struct queue {
    GArray *measurements;
    size_t next;
    bool is_sorted;
};

struct measurements {
    struct work_class **classes; /* by number */
    double gap;
    struct overlaps *overlaps;
    struct sample_reader *reader;
    size_t samples_read;
    struct horizons horizons; /* of when the work was issued */
    size_t writer_count;
    struct queue *queues;
};

static void survey(struct measurements *measurements, const GArray *batch)
{
    uint64_t earliest = UINT64_MAX;
    for (size_t i = 0; i < batch->len; i++) {
        const struct sample *sample = &g_array_index(batch, struct sample, i);
        earliest = MIN(earliest, sample->issued);
        measurements->gap = MAX(measurements->gap, (double)sample->gap);
        struct work_class *class = NULL;
        if (sample->work_class && sample->work_class < MAX_WORK_CLASSES) {
            struct work_class **known = &measurements->classes[sample->work_class];
            class = *known = *known ? *known : work_class_new();
            work_class_add(class, sample);
        }
        overlaps_add(measurements->overlaps, sample, class);
    }
    horizons_add_batch(&measurements->horizons, earliest);
}

struct measurements *measurements_new(const struct trace *trace)
{
    struct measurements *measurements = g_new0(struct measurements, 1);
    measurements->classes = g_new0(struct work_class *, MAX_WORK_CLASSES);
    measurements->overlaps = overlaps_new();
    measurements->reader = sample_reader_new(trace);
    measurements->writer_count = trace->writers->len;
    measurements->queues = g_new0(struct queue, measurements->writer_count);
    for (const GArray *batch; (batch = sample_reader_next(measurements->reader))->len;)
        survey(measurements, batch);
    horizons_close(&measurements->horizons);
    sample_reader_rewind(measurements->reader);
    return measurements;
}

void measurements_free(struct measurements *measurements)
{
    for (size_t i = 0; i < MAX_WORK_CLASSES; i++)
        g_clear_pointer(&measurements->classes[i], work_class_free);
    for (size_t i = 0; i < measurements->writer_count; i++)
        g_clear_pointer(&measurements->queues[i].measurements, g_array_unref);
    g_free((void *)measurements->classes);
    g_free(measurements->queues);
    g_array_unref(measurements->horizons.least);
    overlaps_free(measurements->overlaps);
    sample_reader_free(measurements->reader);
    g_free(measurements);
}

struct work_class *measurements_class(const struct measurements *measurements, uint32_t number)
{
    return measurements->classes[number];
}

double measurements_gap(const struct measurements *measurements)
{
    return measurements->gap;
}

static void enqueue(struct queue *queue, const struct sample *sample, bool is_overlapped)
{
    enum { SLOW_GAPS = 4 };
    double starved = (double)sample->issuing - (double)sample->queued;
    const struct measurement measurement = {
        .ordinal = sample->ordinal,
        .duration = sample_duration(sample),
        .end = sample_end(sample),
        .device = sample->device,
        .waited_for_engine = waits_for_engine(sample),
        .is_overlapped = is_overlapped,
        .was_slow_to_issue = starved > SLOW_GAPS * (double)sample->gap,
    };
    if (!queue->measurements)
        queue->measurements = g_array_new(false, false, sizeof measurement);
    GArray *all = queue->measurements;
    if (2 * queue->next > all->len) {
        g_array_remove_range(all, 0, (guint)queue->next);
        queue->next = 0;
    }
    queue->is_sorted &=
        !all->len || g_array_index(all, struct measurement, all->len - 1).ordinal < sample->ordinal;
    g_array_append_val(all, measurement);
}

static void read_batch(struct measurements *measurements)
{
    const GArray *batch = sample_reader_next(measurements->reader);
    for (size_t i = 0; i < batch->len; i++) {
        const struct sample *sample = &g_array_index(batch, struct sample, i);
        bool is_overlapped = overlaps_include(measurements->overlaps, measurements->samples_read++);
        if (sample->writer < measurements->writer_count)
            enqueue(&measurements->queues[sample->writer], sample, is_overlapped);
    }
}

__attribute__((noinline)) static void read_until(struct measurements *measurements, uint64_t time)
{
    while (horizons_advance(&measurements->horizons, time))
        read_batch(measurements);
}

static int compare_ordinals(const void *left, const void *right)
{
    const struct measurement *a = left, *b = right;
    return (a->ordinal > b->ordinal) - (a->ordinal < b->ordinal);
}

const struct measurement *measurements_find(struct measurements *measurements, size_t writer,
                                            uint64_t ordinal, uint64_t entered)
{
    if (entered >= measurements->horizons.next)
        read_until(measurements, entered);
    struct queue *queue = &measurements->queues[writer];
    GArray *all = queue->measurements;
    if (!all || queue->next == all->len)
        return NULL;
    struct measurement *first = &g_array_index(all, struct measurement, 0);
    if (!queue->is_sorted)
        qsort(first + queue->next, all->len - queue->next, sizeof *first, compare_ordinals);
    queue->is_sorted = true;
    while (queue->next + 1 < all->len && first[queue->next].ordinal < ordinal)
        queue->next++;
    return first[queue->next].ordinal == ordinal ? &first[queue->next] : NULL;
}

#include "report/model/samples.h"

#include "schema/calls/vocabulary.h"

enum {
    /* The clocks were seen to be matched this badly, by a collector thread that had just woken. */
    ANCHOR_ERROR_GAPS = 6,
    ENOUGH_TO_CORRECT = 5,
    MAX_BATCH = 4096,
};

static bool next_sample(struct records *records, struct sample *sample)
{
    for (struct record record; records_next(records, &record);) {
        if (record.type == RECORD_SAMPLE) {
            *sample = take_sample(&record.body);
            return true;
        }
    }
    return false;
}

/* A calibration may have been disturbed, which only ever makes it longer. */
struct calibration {
    uint64_t gap;
    uint64_t round_trip;
};

struct sample_reader {
    struct records start;
    struct records rest;
    GArray *batch;
    struct calibration least[MAX_DEVICES];
};

static void lower(uint64_t *least, uint64_t value)
{
    if (value && (!*least || value < *least))
        *least = value;
}

static void calibrate(struct sample_reader *reader)
{
    struct records records = reader->start;
    for (struct record record; records_next(&records, &record);) {
        if (record.type == RECORD_GAP) {
            struct calibration *least = &reader->least[take_number(&record.body) % MAX_DEVICES];
            lower(&least->gap, take_number(&record.body));
            lower(&least->round_trip, take_number(&record.body));
        } else if (record.type == RECORD_SAMPLE) {
            /* A kernel has a gap on either side. */
            struct sample sample = take_sample(&record.body);
            struct calibration *least = &reader->least[sample.device % MAX_DEVICES];
            if (sample.role == ROLE_KERNEL && least->gap)
                lower(&least->gap, sample.elapsed / 2);
        }
    }
}

static int compare_times(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* Work that met an idle stream was queued for no time, so what it shows is the anchor's error.
 * Short queues look the same, but an anchor can only be as early as its round trip was slow. */
static int64_t anchor_error(const GArray *batch, struct calibration least)
{
    g_autoptr(GArray) near_zero = g_array_new(false, false, sizeof(int64_t));
    for (size_t i = 0; i < batch->len; i++) {
        const struct sample *sample = &g_array_index(batch, struct sample, i);
        double limit = ANCHOR_ERROR_GAPS * (double)least.gap, queued = (double)sample->queued;
        double doubt = (double)sample->round_trip - (double)least.round_trip + (double)least.gap;
        if (sample->anchor && queued > -limit && queued < MIN(limit, doubt))
            g_array_append_val(near_zero, sample->queued);
    }
    g_array_sort(near_zero, compare_times);
    return near_zero->len < ENOUGH_TO_CORRECT
               ? 0
               : g_array_index(near_zero, int64_t, near_zero->len * 2 / 5);
}

static void correct(struct sample_reader *reader)
{
    struct sample *samples = &g_array_index(reader->batch, struct sample, 0);
    int64_t error = anchor_error(reader->batch, reader->least[samples->device % MAX_DEVICES]);
    for (size_t i = 0; i < reader->batch->len; i++)
        samples[i].queued = (int64_t)((uint64_t)samples[i].queued - (uint64_t)error);
}

struct sample_reader *sample_reader_new(const struct trace *trace)
{
    struct sample_reader *reader = g_new0(struct sample_reader, 1);
    reader->start = reader->rest = trace_records(trace, WRITER_COLLECTOR);
    reader->batch = g_array_new(false, false, sizeof(struct sample));
    calibrate(reader);
    return reader;
}

void sample_reader_free(struct sample_reader *reader)
{
    g_array_unref(reader->batch);
    g_free(reader);
}

const GArray *sample_reader_next(struct sample_reader *reader)
{
    GArray *batch = g_array_set_size(reader->batch, 0);
    struct records ahead = reader->rest;
    for (struct sample sample; batch->len < MAX_BATCH && next_sample(&ahead, &sample);
         reader->rest = ahead) {
        if (batch->len && g_array_index(batch, struct sample, 0).anchor != sample.anchor)
            break;
        sample.gap = reader->least[sample.device % MAX_DEVICES].gap;
        g_array_append_val(batch, sample);
    }
    if (batch->len)
        correct(reader);
    return batch;
}

void sample_reader_rewind(struct sample_reader *reader)
{
    reader->rest = reader->start;
}

#include "schema/trace/sample.h"

#include <sys/param.h>

#include "schema/calls/vocabulary.h"

enum {
    /* A call that waits for its work spends about this many gaps getting there and back. */
    ROUND_TRIP_GAPS = 6,
    /* Recording an event takes about one gap; far more means that the thread was held up. */
    LATE_GAPS = 3,
    /* The driver stages a pageable upload up to this size whole, before the device starts. */
    STAGED_COPY_MAGNITUDE = 20,
    FASTEST_LINK = 64, /* bytes a nanosecond, over PCIe 5 */
};

enum {
    BEFORE_QUEUED = offsetof(struct sample, queued),
    AFTER_QUEUED = offsetof(struct sample, round_trip),
    RECORDED = offsetof(struct sample, gap),
};

uint8_t *put_sample(uint8_t *out, const struct sample *sample)
{
    out = put_signed(put_members(out, sample, BEFORE_QUEUED), sample->queued);
    return put_members(out, (const char *)sample + AFTER_QUEUED, RECORDED - AFTER_QUEUED);
}

struct sample take_sample(struct span *in)
{
    struct sample sample = {0};
    take_members(in, &sample, BEFORE_QUEUED);
    sample.queued = take_signed(in);
    take_members(in, (char *)&sample + AFTER_QUEUED, RECORDED - AFTER_QUEUED);
    return sample;
}

/* Whether the device was at the work for much of the time that the call took. */
static bool call_overlapped_work(const struct sample *sample, double after_return)
{
    if (sample->role != ROLE_COPY)
        return sample->role == ROLE_GRAPH_LAUNCH;
    if (sample->magnitude < NOTICEABLE_COPY_MAGNITUDE || sample->magnitude > STAGED_COPY_MAGNITUDE)
        return sample->magnitude > STAGED_COPY_MAGNITUDE;
    double quickest = (double)(1 << sample->magnitude) / FASTEST_LINK;
    return after_return < MAX(quickest, (double)sample->closing + 2 * (double)sample->gap);
}

struct duration sample_duration(const struct sample *sample)
{
    double gap = (double)sample->gap, elapsed = (double)sample->elapsed;
    double closing = (double)sample->closing;
    /* On an idle stream the first event passes at once, and the device then waits for the host. */
    double starved = (double)sample->issuing - (double)sample->queued;
    double after_return = elapsed - starved;
    bool is_bound =
        closing > LATE_GAPS * gap && after_return < closing + gap / 2 + MIN(closing / 4, 2 * gap);
    if (call_overlapped_work(sample, after_return)) {
        starved = MIN(starved, ROUND_TRIP_GAPS * gap);
        is_bound &= closing > elapsed / 8;
    }
    /* On a busy stream the work is instead fenced off by a gap on either side. */
    double bias = gap + MAX(gap, starved);
    double resolution = MAX(MIN(elapsed, gap / 2), 1);
    return (struct duration){(uint64_t)MIN(MAX(elapsed - bias, resolution), 1e18), is_bound};
}

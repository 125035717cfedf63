#include "interpose/device/harvest.h"

#include <stdlib.h>

#include "interpose/device/pool.h"
#include "interpose/device/results.h"

static void refresh_anchor(const struct driver *driver, struct context *context)
{
    struct anchor *anchor = &context->anchor, before = *anchor;
    anchor_refresh(anchor, driver);
    if (anchor->gap != before.gap || anchor->least_round_trip != before.least_round_trip)
        results_put_gap(context->device, anchor->gap, anchor->least_round_trip);
}

/* By its end, which is recent: over a long kernel the clocks drift, and floats round. */
static void place(const struct driver *driver, struct timing *timing)
{
    const struct anchor *anchor = &timing->context->anchor;
    struct sample *sample = &timing->sample;
    uint64_t ended;
    if (anchor_host_time(anchor, driver, timing->end, &ended)) {
        sample->anchor = anchor->serial;
        sample->round_trip = anchor->round_trip;
        sample->queued = (int64_t)(ended - sample->elapsed - sample->issued);
    } else if (sample->elapsed < sample->issuing) {
        /* A pair that took less than the call cannot have spent the call waiting for it. */
        sample->queued = (int64_t)sample->issuing;
    }
}

static void write_sample(const struct driver *driver, struct timing *timing)
{
    struct context *context = timing->context;
    struct sample *sample = &timing->sample;
    int64_t elapsed;
    if (!events_elapsed(driver, timing->start, timing->end, &elapsed) || elapsed < 0)
        return;
    if (anchor_is_stale(&context->anchor))
        refresh_anchor(driver, context);
    sample->device = (uint64_t)context->device;
    sample->elapsed = (uint64_t)elapsed;
    sample->gap = context->anchor.gap;
    place(driver, timing);

    struct duration duration = sample_duration(sample);
    if (!duration.is_bound &&
        sampler_learn((uint32_t)sample->work_class, duration.time, sample->gap))
        sample->marks |= SAMPLE_IS_RARITY;
    if (stretch_is_watched(&context->progress, &timing->stretch))
        sample->marks |= SAMPLE_IS_WATCHED;
    results_put_sample(sample);

    struct excess excess;
    uint64_t start = sample->issued + (uint64_t)sample->queued;
    if (sample->anchor && stretch_ends_in_sample(&context->progress, &timing->stretch, start,
                                                 start + sample->elapsed, &excess))
        results_put_excess(&excess);
}

static void write_result(const struct driver *driver, struct timing *timing)
{
    struct excess excess;
    if (!timing->is_wait)
        write_sample(driver, timing);
    else if (stretch_ends_in_wait(&timing->context->progress, &timing->stretch, &excess))
        results_put_excess(&excess);
}

static bool same_stream(const struct timing *a, const struct timing *b)
{
    return a->stream == b->stream && a->sample.stream == b->sample.stream;
}

/* The first unfinished timing of each stream; those behind it need no query. */
struct blockers {
    size_t count;
    const struct timing *timings[32];
};

static bool is_unfinished(const struct driver *driver, const struct timing *timing,
                          struct blockers *blockers)
{
    for (size_t i = 0; i < blockers->count; i++)
        if (same_stream(blockers->timings[i], timing))
            return true;
    if (driver->cuEventQuery(timing->end) != CU_NOT_READY)
        return false;
    if (blockers->count < sizeof blockers->timings / sizeof blockers->timings[0])
        blockers->timings[blockers->count++] = timing;
    return true;
}

static void harvest_context(const struct driver *driver, struct context *context)
{
    struct blockers blockers = {0};
    struct timings waiting = STAILQ_HEAD_INITIALIZER(waiting);
    STAILQ_CONCAT(&waiting, &context->unfinished);
    driver->cuCtxSetCurrent(context->handle);
    driver->cuCtxGetDevice(&context->device);
    results_describe_device(driver, context->device);
    for (struct timing *timing; (timing = STAILQ_FIRST(&waiting));) {
        STAILQ_REMOVE_HEAD(&waiting, link);
        if (!timing->is_wait && is_unfinished(driver, timing, &blockers)) {
            STAILQ_INSERT_TAIL(&context->unfinished, timing, link);
        } else {
            write_result(driver, timing);
            pool_return(timing);
        }
    }
}

bool harvest_finished(const struct driver *driver)
{
    bool found_any = false;
    for (struct context *context = pool_contexts(); context; context = context->next) {
        pool_claim_submitted(context);
        if (!STAILQ_EMPTY(&context->unfinished)) {
            found_any = true;
            harvest_context(driver, context);
        }
    }
    return found_any;
}

void harvest_release_all(const struct driver *driver)
{
    for (struct context *context = pool_retire_all(); context; context = context->next) {
        driver->cuCtxSetCurrent(context->handle);
        /* The program is quiet now, so this gap is a good one. */
        if (context->anchor.serial)
            refresh_anchor(driver, context);
        STAILQ_CONCAT(&context->idle, &context->submitted);
        STAILQ_CONCAT(&context->idle, &context->unfinished);
        for (struct timing *timing; (timing = STAILQ_FIRST(&context->idle)); free(timing)) {
            STAILQ_REMOVE_HEAD(&context->idle, link);
            if (timing->start)
                driver->cuEventDestroy_v2(timing->start);
            if (timing->end)
                driver->cuEventDestroy_v2(timing->end);
        }
        anchor_release(&context->anchor, driver);
    }
    driver->cuCtxSetCurrent(NULL);
}

#include "interpose/device/event_clock.h"

#include <stdatomic.h>
#include <sys/resource.h>

#include "interpose/device/collector.h"
#include "interpose/device/pool.h"
#include "interpose/device/sampler.h"
#include "interpose/record/host_clock.h"
#include "schema/hash.h"

enum { REMEMBERED_STREAMS = 16 };

/* The process's latest work, whichever thread issued it */
static struct {
    _Alignas(64) _Atomic uint64_t time;
    _Atomic uint64_t issuer; /* a hash of its stream and thread */
} latest;

static __thread struct {
    struct draws draws;
    struct stretch stretch;
    long preemptions;
    bool is_small_copy;                /* its latest work */
    uint8_t roles[REMEMBERED_STREAMS]; /* of each stream's latest work */
} thread __attribute__((tls_model("initial-exec")));

/* Since it last asked */
static bool was_preempted(void)
{
    struct rusage usage = {0};
    long before = thread.preemptions;
    getrusage(RUSAGE_THREAD, &usage);
    return (thread.preemptions = usage.ru_nivcsw) != before;
}

/* The same for one stream in all threads */
static uint64_t stream_hash(const struct work *work)
{
    bool is_own = (uintptr_t)work->stream == STREAM_PER_THREAD;
    return hash_add((uintptr_t)work->stream, is_own ? work->writer : 0);
}

__attribute__((noinline)) static struct timing *begin_timing(const struct work *work, uint64_t *now)
{
    const struct driver *driver = driver_get();
    /* This also refuses the legacy stream while another captures, where an event would end that. */
    int capture = 0;
    if (!driver || driver->cuStreamIsCapturing(work->stream, &capture) != CU_SUCCESS || capture ||
        !collector_is_ready())
        return NULL;
    struct timing *timing = pool_take(driver, work->stream, sampler_is_new(work->work_class));
    if (!timing)
        return NULL;
    if (driver->cuEventRecord(timing->start, work->stream) != CU_SUCCESS) {
        pool_return(timing);
        return NULL;
    }
    *now = host_now();
    timing->stream = work->stream;
    timing->is_wait = false;
    timing->stretch = stretch_close(&thread.stretch, *now);
    timing->sample = (struct sample){.writer = work->writer,
                                     .ordinal = work->ordinal,
                                     .work_class = work->work_class,
                                     .issued = *now,
                                     .role = work->role,
                                     .magnitude = work->magnitude,
                                     .stream = stream_hash(work) % MAX_STREAM_HASH};
    return timing;
}

struct timing *event_clock_start(const struct work *work, bool may_skip, uint64_t *now)
{
    uint64_t stream = stream_hash(work), issuer = stream + work->writer;
    uint64_t before = atomic_load_explicit(&latest.time, memory_order_relaxed);
    atomic_store_explicit(&latest.time, *now, memory_order_relaxed);
    if (atomic_load_explicit(&latest.issuer, memory_order_relaxed) != issuer) {
        atomic_store_explicit(&latest.issuer, issuer, memory_order_relaxed);
        thread.stretch.is_clear = false;
    }
    uint8_t *last_role = &thread.roles[stream % REMEMBERED_STREAMS];
    bool changes_engine = *last_role && (*last_role == ROLE_COPY) != (work->role == ROLE_COPY);
    *last_role = (uint8_t)work->role;
    thread.is_small_copy = work->role == ROLE_COPY && work->magnitude < NOTICEABLE_COPY_MAGNITUDE;

    uint64_t pause = *now > before ? *now - before : 0;
    uint32_t period = may_skip ? sampler_draw(work->work_class, pause, &thread.draws) : 1;
    if (period > 1)
        (void)was_preempted(); /* so that the next answer is about a short time */
    struct timing *timing = period ? begin_timing(work, now) : NULL;
    if (!timing) {
        stretch_add(&thread.stretch, work->work_class, *now);
        return NULL;
    }
    timing->sample.period = period;
    timing->sample.marks = changes_engine ? SAMPLE_CHANGES_ENGINE : 0;
    return timing;
}

void event_clock_stop(struct timing *timing, struct stay stay)
{
    if (!stay.succeeded || driver_get()->cuEventRecord(timing->end, timing->stream) != CU_SUCCESS) {
        pool_return(timing);
        return;
    }
    uint64_t returned = MAX(stay.returned, timing->sample.issued), now = host_now();
    bool is_awaited = sampler_is_waiting((uint32_t)timing->sample.work_class);
    timing->sample.issuing = returned - timing->sample.issued;
    timing->sample.closing = MAX(now, returned) - returned;
    pool_submit(timing);
    if (is_awaited)
        collector_wake();
}

__attribute__((noinline)) static void submit_late_return(struct stay stay)
{
    struct timing *timing =
        collector_is_ready() ? pool_take(driver_get(), (void *)STREAM_LEGACY, false) : NULL;
    if (!timing)
        return;
    thread.stretch.free_at = MAX(thread.stretch.free_at, stay.entered);
    thread.stretch.was_preempted = was_preempted();
    timing->is_wait = true;
    timing->stretch = stretch_close(&thread.stretch, stay.returned);
    pool_submit(timing);
}

void event_clock_note(enum role role, struct stay stay)
{
    if (role == ROLE_WAIT || (role == ROLE_COPY && thread.is_small_copy)) {
        if (stay.succeeded && stretch_is_overdue(&thread.stretch, stay))
            submit_late_return(stay);
    } else if (role == ROLE_ORDER || role == ROLE_HOST_FUNCTION || role == ROLE_ADVISE ||
               role == ROLE_GRAPH_EDIT) {
        atomic_store_explicit(&latest.issuer, 0, memory_order_relaxed);
        thread.stretch.is_clear = false;
    }
}

#include "interpose/device/device_clock.h"

#include <stdatomic.h>

#include "interpose/device/collector.h"
#include "interpose/device/cupti.h"
#include "interpose/device/event_clock.h"
#include "interpose/device/pool.h"
#include "interpose/device/sampler.h"
#include "interpose/record/options.h"
#include "interpose/record/process.h"

enum { UNDECIDED = -1 };

static atomic_int chosen = UNDECIDED;

/* Most programs never capture, and need not be asked about it for every launch. */
static atomic_bool may_capture;

__attribute__((noinline)) static void choose(void)
{
    enum device_clock wanted = options_get()->clock;
    int undecided = UNDECIDED;
    /* Events serve until CUPTI is running. */
    if (!atomic_compare_exchange_strong(
            &chosen, &undecided, wanted == DEVICE_CLOCK_CUPTI ? DEVICE_CLOCK_AUTO : wanted) ||
        wanted != DEVICE_CLOCK_CUPTI)
        return;
    const char *problem = cupti_start();
    if (problem)
        process_admit_other_clock(problem);
    else
        chosen = DEVICE_CLOCK_CUPTI;
}

static enum device_clock clock_in_use(void)
{
    if (atomic_load_explicit(&chosen, memory_order_relaxed) == UNDECIDED)
        choose();
    return (enum device_clock)atomic_load_explicit(&chosen, memory_order_relaxed);
}

static bool uses_events(void)
{
    return clock_in_use() <= DEVICE_CLOCK_EVENTS;
}

uint32_t device_clock_class(uint64_t key)
{
    return uses_events() ? sampler_class(key) : 0;
}

void device_clock_expect_capture(void)
{
    may_capture = true;
}

bool device_clock_is_capturing(void *stream, struct capture *capture)
{
    if (!atomic_load_explicit(&may_capture, memory_order_relaxed))
        return false;
    const struct driver *driver = driver_get();
    int status = 0;
    if (!driver || driver->cuStreamIsCapturing(stream, &status) != CU_SUCCESS || !status)
        return false;
    driver->cuStreamGetCaptureInfo_v2(stream, &status, &capture->id, &capture->graph, NULL, NULL);
    return true;
}

struct timing *device_clock_start(const struct work *work, uint64_t *now)
{
    enum device_clock clock = clock_in_use();
    if (clock == DEVICE_CLOCK_CUPTI) {
        (void)cupti_take_correlation(); /* of work that no hook saw */
        (void)collector_is_ready();
    }
    return uses_events() ? event_clock_start(work, clock == DEVICE_CLOCK_AUTO, now) : NULL;
}

uint64_t device_clock_stop(enum role role, struct timing *timing, struct stay stay)
{
    int clock = atomic_load_explicit(&chosen, memory_order_relaxed);
    /* CUPTI is best started before there is a context or a capture. */
    if (clock == UNDECIDED && role == ROLE_SETUP && stay.succeeded)
        choose();
    else if (timing)
        event_clock_stop(timing, stay);
    else if (clock == DEVICE_CLOCK_AUTO)
        event_clock_note(role, stay);
    else if (clock == DEVICE_CLOCK_CUPTI && is_device_work(LIBRARY_DRIVER, role))
        return cupti_take_correlation();
    return 0;
}

void device_clock_restart_in_child(void)
{
    collector_restart_in_child();
    pool_restart_in_child();
    cupti_forget();
    chosen = UNDECIDED;
}

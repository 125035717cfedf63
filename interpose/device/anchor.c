#include "interpose/device/anchor.h"

#include <sys/param.h>

#include "interpose/record/host_clock.h"

enum {
    /* The clocks were seen to drift by 13 parts in a million, and elapsed times are single
       precision. */
    LIFETIME = 40 * MILLISECOND,
    FIRST_LIFETIME = 2 * MILLISECOND,
    /* Our stream can be stuck behind the program's, or the device busy with another process. */
    PATIENCE = 5 * MILLISECOND,
    CALIBRATION_PAIRS = 6,
    ATTEMPTS = 8,
};

bool events_elapsed(const struct driver *driver, void *start, void *end, int64_t *nanoseconds)
{
    float milliseconds;
    if (driver->cuEventElapsedTime(&milliseconds, start, end) != CU_SUCCESS)
        return false;
    *nanoseconds = (int64_t)((double)milliseconds * MILLISECOND);
    return true;
}

static bool await(const struct driver *driver, void *event)
{
    uint64_t deadline = host_now() + PATIENCE;
    int status;
    do
        status = driver->cuEventQuery(event);
    while (status == CU_NOT_READY && host_now() < deadline);
    return status == CU_SUCCESS;
}

static bool create(struct anchor *anchor, const struct driver *driver)
{
    for (size_t i = 0; i < 2; i++)
        if (!anchor->events[i] && driver->cuEventCreate(&anchor->events[i], 0) != CU_SUCCESS)
            return false;
    return anchor->stream ||
           driver->cuStreamCreate(&anchor->stream, STREAM_NON_BLOCKING) == CU_SUCCESS;
}

/* Never finished, since a program that keeps the driver busy comes between the two events. */
static void calibrate(struct anchor *anchor, const struct driver *driver)
{
    void *start = anchor->events[0], *end = anchor->events[1];
    for (int pair = 0; pair < CALIBRATION_PAIRS; pair++) {
        int64_t gap;
        if (driver->cuEventRecord(start, anchor->stream) != CU_SUCCESS ||
            driver->cuEventRecord(end, anchor->stream) != CU_SUCCESS || !await(driver, end) ||
            !events_elapsed(driver, start, end, &gap))
            return;
        if (gap > 0 && (!anchor->gap || (uint64_t)gap < anchor->gap))
            anchor->gap = (uint64_t)gap;
    }
}

/* The first events of a thread that has slept are slow, so take the promptest of a few. */
static void set(struct anchor *anchor, const struct driver *driver)
{
    uint64_t good_enough = anchor->least_round_trip + anchor->gap / 4;
    anchor->round_trip = UINT64_MAX;
    for (size_t i = 0; i < ATTEMPTS && anchor->round_trip > good_enough; i++) {
        void *event = anchor->events[anchor->event == anchor->events[0]];
        uint64_t before = host_now();
        if (driver->cuEventRecord(event, anchor->stream) != CU_SUCCESS)
            return;
        uint64_t recorded = host_now();
        if (!await(driver, event))
            return;
        uint64_t round_trip = host_now() - before;
        if (round_trip < anchor->round_trip) {
            anchor->round_trip = round_trip;
            anchor->event = event;
            anchor->host_time = recorded;
        }
        if (!anchor->least_round_trip || round_trip < anchor->least_round_trip)
            anchor->least_round_trip = round_trip;
    }
}

bool anchor_is_stale(const struct anchor *anchor)
{
    /* The first calibrations come in quick succession, as any one may be disturbed. */
    uint64_t lifetime = MIN(anchor->refreshes * FIRST_LIFETIME, LIFETIME);
    return host_now() - anchor->host_time >= (anchor->event ? lifetime : UINT64_C(2) * PATIENCE);
}

void anchor_refresh(struct anchor *anchor, const struct driver *driver)
{
    static uint64_t last_serial;
    anchor->serial = ++last_serial;
    anchor->refreshes++;
    anchor->event = NULL;
    anchor->host_time = host_now();
    if (!create(anchor, driver))
        return;
    calibrate(anchor, driver);
    set(anchor, driver);
}

bool anchor_host_time(const struct anchor *anchor, const struct driver *driver, void *event,
                      uint64_t *host_time)
{
    int64_t later;
    if (!anchor->event || !events_elapsed(driver, anchor->event, event, &later))
        return false;
    *host_time = anchor->host_time + (uint64_t)later;
    return true;
}

void anchor_release(struct anchor *anchor, const struct driver *driver)
{
    for (size_t i = 0; i < 2; i++)
        if (anchor->events[i])
            driver->cuEventDestroy_v2(anchor->events[i]);
    if (anchor->stream)
        driver->cuStreamDestroy_v2(anchor->stream);
    *anchor = (struct anchor){0};
}

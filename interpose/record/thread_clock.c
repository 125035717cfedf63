#include "interpose/record/thread_clock.h"

#include "interpose/record/host_clock.h"

enum {
    /* A rate is trusted for this long, once it was measured over half of that. */
    WINDOW = 500 * MICROSECOND,
    /* A slower reading was interrupted, or is a system call: the kernel distrusts the counter. */
    QUICK_READING = 200,
    RATE_TOLERANCE = 1024,
};

uint64_t thread_clock_set(struct thread_clock *clock)
{
    uint64_t before = host_now();
    clock->window = 0;
    if (before - clock->time < WINDOW / 2)
        return before;
    uint64_t ticks = processor_ticks(), after = host_now(), time = before + (after - before) / 2;
    if (after - before > QUICK_READING || ticks == clock->ticks)
        return after;
    uint64_t scale =
        (uint64_t)(((unsigned __int128)(time - clock->time) << 32) / (ticks - clock->ticks));
    uint64_t change = scale > clock->scale ? scale - clock->scale : clock->scale - scale;
    uint64_t window = change < scale / RATE_TOLERANCE ? ((uint64_t)WINDOW << 32) / scale : 0;
    *clock = (struct thread_clock){ticks, time, scale, window};
    return time;
}

#pragma once

#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND, SECOND = 1000 * MILLISECOND };

static inline uint64_t nanoseconds_on(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec;
}

/* Every time in a trace is on this clock. */
static inline uint64_t host_now(void)
{
    return nanoseconds_on(CLOCK_MONOTONIC);
}

/* Unlike the sleeps of libc, no cancellation point. */
static inline void host_sleep(long nanoseconds)
{
    syscall(SYS_nanosleep, &(struct timespec){0, nanoseconds}, NULL);
}

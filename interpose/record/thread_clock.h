/* The host's clock at half the cost: the processor's counter, set by that clock again and again. */
#pragma once

#include <stdint.h>

#ifndef __aarch64__
#include <x86intrin.h>
#endif

/* All zeros is one that has not been set. */
struct thread_clock {
    uint64_t ticks;
    uint64_t time;
    uint64_t scale;  /* nanoseconds for 2^32 ticks */
    uint64_t window; /* the ticks for which this setting holds */
};

static inline uint64_t processor_ticks(void)
{
#ifdef __aarch64__
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return __rdtsc();
#endif
}

/* Gives the time. */
uint64_t thread_clock_set(struct thread_clock *clock);

static inline uint64_t thread_clock_now(struct thread_clock *clock)
{
    uint64_t passed = processor_ticks() - clock->ticks;
    return __builtin_expect(passed < clock->window, 1) ? clock->time + (passed * clock->scale >> 32)
                                                       : thread_clock_set(clock);
}

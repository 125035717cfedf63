/* The program's own reads of a clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Only reads of one source are compared. Traces hold these numbers: only append. */
enum clock_source {
    SOURCE_NONE,
    SOURCE_REALTIME, /* these five are clocks of clock_gettime */
    SOURCE_MONOTONIC,
    SOURCE_COARSE,
    SOURCE_PROCESS_CPU,
    SOURCE_THREAD_CPU,
    SOURCE_GETTIMEOFDAY,
    SOURCE_TIMESPEC_GET,
    SOURCE_TIME,
    SOURCE_CLOCK,
    SOURCE_TIMES,
    SOURCE_RUSAGE,
    SOURCE_COUNTER, /* RDTSC or RDTSCP; its values are ticks, and the others' nanoseconds */
    SOURCE_COUNT
};

static inline bool source_tells_date(enum clock_source source)
{
    return source == SOURCE_REALTIME || source == SOURCE_COARSE ||
           (source >= SOURCE_GETTIMEOFDAY && source <= SOURCE_TIME);
}

static inline bool source_is_process_time(enum clock_source source)
{
    return source == SOURCE_PROCESS_CPU || (source >= SOURCE_CLOCK && source <= SOURCE_RUSAGE);
}

/* What became of the search for RDTSC, which only a recording with GPUTRACE_CHECK makes */
struct counter_watch {
    uint64_t ticks; /* and the time at which the counter stood there; 0 without a search */
    uint64_t time;
    uint64_t missed; /* instructions that could not be redirected */
};

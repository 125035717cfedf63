/* One of the program's own timers. */
#pragma once

#include "report/model/spans.h"
#include "report/model/trails.h"

/* Why a flaw in it may be no fault */
enum doubt {
    DOUBT_NONE,
    DOUBT_PAIRING, /* the two reads may never be subtracted */
    DOUBT_PURPOSE, /* the program times the wait too, so this may time the launch on purpose */
    DOUBT_CUT,     /* the trace ends too early to tell */
};

/* How a wall timer relates to a CPU-time one */
enum cover { COVER_NONE, COVER_WIDER, COVER_SAME };

struct timer {
    enum clock_source source;         /* SOURCE_NONE for a pair of events */
    const struct trail *start, *stop; /* that of an unrecorded event is NULL */
    const struct trail *reading;      /* the call that asked for the events' elapsed time */
    int parting;
    enum doubt doubt;
    bool is_guess;   /* from the order of the reads alone */
    bool is_running; /* it is read again and again without a new start; this is its last read */
    enum cover cover;
    uint64_t count;        /* a CPU-only loop runs it more often than its spans show */
    double ticks_a_second; /* of the processor's counter */
    struct spans spans;
};

static inline bool source_is_cpu_time(enum clock_source source)
{
    return source == SOURCE_THREAD_CPU || source_is_process_time(source);
}

/* An array that frees its timers */
GPtrArray *timers_new(void);
struct timer *timers_add(GPtrArray *timers, const struct timer *timer);

/* As the program names it, such as gettimeofday or system_clock */
const char *timer_clock_name(const struct timer *timer);

/* The steps in which its clock advances, in nanoseconds */
double timer_resolution(const struct timer *timer);

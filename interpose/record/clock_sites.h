/* The places from which one thread has lately read a clock. A run is its reads between two traced
 * calls; of those from one place, only the first and the last are written. */
#pragma once

#include "interpose/record/stack_cache.h"
#include "schema/trace/clock_read.h"

enum { CLOCK_SITES = 32 };

struct clock_site {
    const struct cached_stack *stack; /* NULL if it cannot be known again without unwinding */
    uint64_t python_glance;
    uint32_t frame;
    uint32_t python_frame; /* a site has just one of the two */
    enum clock_source source;
    bool is_date;
    uint64_t run; /* 1 + that in which it was last written */

    /* Its latest read */
    uint64_t unwritten; /* how many */
    uint64_t time;
    uint64_t value;
    const void *destination;
    uint64_t own_time;     /* the recorder's, by then */
    uint64_t own_cpu_time; /* of the collector, where the clock includes that */
    uint64_t other_dates;  /* likewise that of the sites */
};

/* The new stacks of a run. A height is larger nearer the top of the stack. */
struct novelty {
    size_t count;
    uintptr_t highest; /* lately */
    uintptr_t horizon; /* reads from no higher than this are passed over */
};

struct clock_sites {
    struct clock_site *latest; /* NULL once a call has ended the run */
    bool follows_calls;        /* which came after an earlier read */
    uint64_t run;
    uint64_t process_run; /* see clock_reads_note_call */
    size_t written;       /* in this run */
    struct novelty native, python;
    size_t added;
    uint64_t other_dates; /* how often a library has read the date for itself */
    struct clock_site all[CLOCK_SITES];
};

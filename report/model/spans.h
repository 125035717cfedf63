/* What lay between a timer's start and its stop, summed over the times that it ran. */
#pragma once

#include "report/model/moments.h"

enum flaw_kind {
    FLAW_MISSED,     /* work issued inside was not waited for */
    FLAW_SAVED,      /* it was, but only by a wait that CUDA does not promise */
    FLAW_EARLIER,    /* work issued before the start was waited for */
    FLAW_UNRECORDED, /* the rest are of events */
    FLAW_UNTIMED,
    FLAW_UNFINISHED,
    FLAW_FINISHED_BY_LUCK,
    FLAW_FINISHED_IN_PRACTICE,
    FLAW_REVERSED,
    FLAW_ENCLOSES_NOTHING,
    FLAW_ENCLOSES_PART, /* of one kind of work */
    FLAW_ENCLOSES_OTHER_KIND,
    FLAW_KINDS
};

/* Times are sums in nanoseconds, and NAN where unknown. */
struct flaw {
    uint64_t count;
    double measured;
    double actual; /* what the timer would read, mended */
    double excess; /* the time of the work in question */

    /* Of the first time */
    struct work_note *work; /* or NULL */
    const struct queue *queue;
    struct wait_note wait; /* the latest inside the timer, if any */
};

struct spans {
    uint64_t count;
    double measured, wall, actual;
    double totals[TOTAL_COUNT];
    uint64_t first_serial, last_serial; /* the operations between them were inside */
    struct flaw *flaws;                 /* FLAW_KINDS of them, or NULL */
};

/* `measured` is what the program's clock says. */
void spans_add(struct spans *spans, const struct moment *start, const struct moment *stop,
               double measured);

/* For the moments at which two events were recorded. `flaw` is FLAW_KINDS if the caller found none.
 */
void spans_add_events(struct spans *spans, const struct moment *start, const struct moment *stop,
                      double measured, enum flaw_kind flaw);

const struct flaw *spans_flaw(const struct spans *spans, enum flaw_kind kind);
void spans_forgive(struct spans *spans, enum flaw_kind kind);
void spans_merge(struct spans *sum, const struct spans *spans);
void spans_clear(struct spans *spans);

/* Their actual time less some of the host's, as far as the device's work allows */
double spans_without(const struct spans *spans, double host_time);

enum covered { COVERED_TRANSFERS, COVERED_COMPUTE, COVERED_SETUP, COVERED_HOST, COVERED_PARTS };

/* Each of these is about the mean span. The host's time is that outside every traced call. */
double spans_covered(const struct spans *spans, enum covered part);
bool spans_are_trifling(const struct spans *spans);
bool spans_only_wait(const struct spans *spans);

/* Where each thread of a process stands, and what that was at a moment when it read a clock. */
#pragma once

#include "report/model/synchronisation.h"

/* A call with device work, as findings name it. Counted references: see g_rc_box_acquire. */
struct work_note {
    const char *name;
    const char *kernel; /* if the call is a launch */
    const char *stream;
    enum library library;
    struct origin origin;
    struct shape shape;
};

struct wait_note {
    const char *name; /* NULL if there was none */
    struct origin origin;
    uint64_t time;
};

/* Sums over all that a thread has done so far */
enum total {
    TOTAL_TRANSFERS, /* these two are device time */
    TOTAL_COMPUTE,
    TOTAL_SETUP,
    TOTAL_FIRST_USE, /* part of the set-up */
    TOTAL_IN_CALLS,
    TOTAL_WAITING, /* part of that */
    TOTAL_OWN,     /* gputrace's; known only at reads of a clock */
    TOTAL_CALLS,   /* the rest are counts */
    TOTAL_WORK,
    TOTAL_UNTIMED_WORK,
    TOTAL_COUNT
};

enum { KIND_OF_COMPUTE, KIND_OF_COPY, KINDS_OF_WORK };

/* A thread's work on one queue, of which the latest is not promised to be finished */
struct backlog {
    struct mark latest;
    struct mark finished;
    enum certainty certainty;
    uint64_t serials[KINDS_OF_WORK]; /* of the latest of each kind */
    uint64_t helper_since;           /* for another thread's work: its first call; otherwise 0 */
    bool is_signalled;               /* a host function follows it */
    bool is_enclosed;                /* the moment's event follows it */
    struct work_note *note;          /* of its longest piece */
};

/* Counted references: see g_rc_box_acquire. */
struct moment {
    uint64_t time;
    uint64_t value; /* of the clock */
    uint64_t thread;
    uint64_t serial; /* of the process's latest operation */
    double totals[TOTAL_COUNT];
    struct wait_note wait; /* the thread's latest */

    /* Set later, when the thread next issues work or waits */
    uint64_t next_step;
    uint64_t next_start; /* if that was work: when the device got to it */

    size_t count;
    struct backlog backlogs[];
};

void moment_release(struct moment *moment);

struct moments *moments_new(const struct ordering *ordering, uint64_t main_thread);
void moments_free(struct moments *moments);

/* Call them for every call that has a node, in the order of time. */
void moments_enter(struct moments *moments, const struct lane *lane, const struct call *call);
void moments_leave(struct moments *moments, const struct lane *lane, const struct call *call,
                   const struct effect *effect);

/* The lane's present moment. `recorded` is the frontier of an event that marks it, or NULL. */
struct moment *moments_take(struct moments *moments, const struct lane *lane,
                            const Frontier *recorded);

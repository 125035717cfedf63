/* Pairs of events, pooled by context. A timing is idle, with a thread that is issuing its work,
 * submitted, or with the collector. One short lock guards the moves; no driver call is made under
 * it. */
#pragma once

#include <sys/queue.h>

#include "interpose/device/anchor.h"
#include "interpose/device/stretch.h"

struct timing {
    STAILQ_ENTRY(timing) link;
    struct context *context;
    void *start;
    void *end;
    void *stream;
    bool is_wait; /* it has only a stretch, which a late return from a wait has closed */
    struct stretch stretch;
    struct sample sample;
};

STAILQ_HEAD(timings, timing);

/* Never freed: a thread may still hold one of its timings. */
struct context {
    struct context *next;
    struct context *retired_before;
    void *handle;
    bool is_retired;
    size_t taken_count;
    struct timings idle;
    struct timings submitted;
    /* The collector's own */
    struct timings unfinished;
    struct anchor anchor;
    struct progress progress;
    int device;
};

/* A timing with its events, for the stream's context; NULL if none can be had. Some are kept for
 * essential ones. */
struct timing *pool_take(const struct driver *driver, void *stream, bool is_essential);
void pool_submit(struct timing *timing);
void pool_return(struct timing *timing);

/* The rest is for the collector. */
struct context *pool_contexts(void);
void pool_claim_submitted(struct context *context);

/* Empties the pool, and gives the caller its contexts, which no other thread will touch again. */
struct context *pool_retire_all(void);

void pool_restart_in_child(void);

/* One kernel, copy or memset, as CUPTI timed it. Times are the host's, in nanoseconds. */
#pragma once

#include "schema/trace/codec.h"

struct activity {
    uint64_t correlation; /* the result in the exit of the call that issued it */
    uint64_t start;
    uint64_t duration;
    uint64_t role;
    uint64_t device;
    uint64_t node;   /* 1 + its place in its graph; 0 outside any */
    uint64_t kernel; /* in a graph, the collector's definition of its symbol */
};

enum { PLAIN_MEMBERS = offsetof(struct activity, duration) };

/* The first two members are differences from the activity before, which `last` keeps. */
static inline uint8_t *put_activity(uint8_t *out, const struct activity *activity,
                                    struct activity *last)
{
    out = put_signed(out, (int64_t)(activity->correlation - last->correlation));
    out = put_signed(out, (int64_t)(activity->start - last->start));
    *last = *activity;
    return put_members(out, (const char *)last + PLAIN_MEMBERS, sizeof *last - PLAIN_MEMBERS);
}

/* Turns the activity before into this one. */
static inline void take_activity(struct span *in, struct activity *last)
{
    last->correlation += (uint64_t)take_signed(in);
    last->start += (uint64_t)take_signed(in);
    take_members(in, (char *)last + PLAIN_MEMBERS, sizeof *last - PLAIN_MEMBERS);
}

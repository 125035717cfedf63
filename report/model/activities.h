/* CUPTI's records of a trace, found by the number of the call that issued their work. */
#pragma once

#include "report/read/trace.h"
#include "schema/trace/activity.h"

struct named_activity {
    struct activity activity;
    const char *kernel; /* in a graph; NULL or empty if unknown */
    bool was_found;
};

/* NULL if the trace has none. */
struct activities *activities_new(const struct trace *trace);
void activities_free(struct activities *activities);

/* Gives their count, and sets `found` until the next call. They come in their graph's order. Ask
 * once, in the order in which the calls were entered. */
size_t activities_find(struct activities *activities, uint64_t correlation,
                       const struct named_activity **found);

/* One process's streams, and when each piece of work ran on its own. */
#pragma once

#include "report/model/device_times.h"
#include "report/model/origin.h"
#include "report/model/parameters.h"

struct stream {
    const char *label; /* a safe name, different for each stream of a run */
    /* The outermost call that made it; NULL for a stream that nobody makes. */
    const char *creator;
    struct origin origin;
    uint64_t free_at;
};

struct interval {
    uint64_t start;
    uint64_t end;
};

/* The streams themselves go into `kept`, to outlast this. Their labels start with `prefix`. */
struct streams *streams_new(GPtrArray *kept, const char *prefix);
void streams_free(struct streams *streams);

/* Takes in a successful cuStreamCreate. Its handle may have been another stream's before. */
void streams_add(struct streams *streams, const struct node *node, uint64_t handle,
                 const char *creator, struct origin origin);

/* The stream that a driver call's work goes to. */
struct stream *streams_find(struct streams *streams, const struct node *node, uint64_t thread,
                            uint64_t device);

/* Work ran when it was seen to, or else as soon after `ready` as its stream allowed. */
struct interval streams_place(struct streams *streams, struct stream *stream, uint64_t ready,
                              const struct device_time *time);

/* Takes in a kernel that was placed. Says whether one on another stream was running at its start.
 */
bool streams_share_device(struct streams *streams, const struct stream *stream, uint64_t device,
                          struct interval ran);

/* When all the work placed so far has finished. */
uint64_t streams_free_at(const struct streams *streams);

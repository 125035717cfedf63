/* Relates one context's event clock to the host's, with events on a stream of our own. For the
 * collector thread alone, with that context current. */
#pragma once

#include "interpose/real/driver.h"

/* All zeros is an anchor that has not been used yet. */
struct anchor {
    void *stream;
    void *events[2];
    void *event; /* the one that passed at host_time, or NULL */
    uint64_t host_time;
    uint64_t round_trip; /* of that event */
    uint64_t least_round_trip;
    uint64_t gap;    /* what a pair of events around nothing measures, or 0 */
    uint64_t serial; /* unique to this setting of it */
    uint64_t refreshes;
};

bool anchor_is_stale(const struct anchor *anchor);
void anchor_refresh(struct anchor *anchor, const struct driver *driver);

/* When the device reached a finished event, on the host's clock. */
bool anchor_host_time(const struct anchor *anchor, const struct driver *driver, void *event,
                      uint64_t *host_time);

void anchor_release(struct anchor *anchor, const struct driver *driver);

bool events_elapsed(const struct driver *driver, void *start, void *end, int64_t *nanoseconds);

/* The work between two samples. If the second comes much later than that work should have taken,
 * one piece of it took far longer than its kind usually does. */
#pragma once

#include <sys/param.h>

#include "interpose/device/sampler.h"
#include "interpose/device/work.h"
#include "schema/trace/sample.h"

/* Less is not told from noise. */
enum { LEAST_EXCESS = RARITY * 3 / 4 };

/* Times are the host's. */
struct stretch {
    uint64_t from;
    uint64_t until;
    uint64_t work;       /* that it should take in all */
    uint64_t free_at;    /* when it should be done, had its stream been idle at first */
    uint32_t only_class; /* 0 if it has several */
    bool is_clear;    /* one thread gave it all to one stream, and nothing else could hold it up */
    bool has_suspect; /* a class that is known to have rarities */
    bool was_preempted; /* the thread, perhaps in the wait that closed it */
};

static inline void stretch_add(struct stretch *stretch, uint32_t work_class, uint64_t now)
{
    uint32_t time = sampler_usual_time(work_class);
    stretch->only_class = !stretch->work || stretch->only_class == work_class ? work_class : 0;
    stretch->work += time;
    stretch->free_at = MAX(stretch->free_at, now) + time;
    stretch->is_clear &= time != 0;
    stretch->has_suspect |= sampler_has_rarities(work_class);
}

static inline bool stretch_is_overdue(const struct stretch *stretch, struct stay wait)
{
    return stretch->is_clear && stretch->work &&
           wait.returned > MAX(stretch->free_at, wait.entered) + LEAST_EXCESS;
}

/* Gives it, and begins the next. */
static inline struct stretch stretch_close(struct stretch *stretch, uint64_t now)
{
    struct stretch closed = *stretch;
    closed.until = now;
    *stretch = (struct stretch){.from = now, .is_clear = true};
    return closed;
}

/* What the collector remembers of one context's stretches. All zeros to begin with. */
struct progress {
    uint64_t until;      /* of the last one */
    uint64_t free_at;    /* when its stream had done it, and the sample that closed it */
    uint64_t latest_end; /* of any sample */
};

/* Each is given the stretches in order, and says whether this one took too long. */
bool stretch_ends_in_sample(struct progress *progress, const struct stretch *stretch,
                            uint64_t start, uint64_t end, struct excess *excess);
bool stretch_ends_in_wait(struct progress *progress, const struct stretch *stretch,
                          struct excess *excess);

/* Whether an excess would be noticed in it. */
static inline bool stretch_is_watched(const struct progress *progress,
                                      const struct stretch *stretch)
{
    return stretch->is_clear && stretch->from == progress->until;
}

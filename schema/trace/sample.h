/* One piece of device work, timed between two CUDA events. Times are nanoseconds. */
#pragma once

#include <stdbool.h>

#include "schema/trace/codec.h"

struct sample {
    uint64_t writer;
    uint64_t ordinal; /* among that writer's device work */
    uint64_t work_class;
    uint64_t period; /* it was drawn as one in this many */
    uint64_t role;
    uint64_t magnitude; /* about the base-2 logarithm of a copy's bytes */
    uint64_t device;
    uint64_t elapsed;    /* between the events */
    uint64_t issued;     /* host time when the first event had been recorded */
    uint64_t issuing;    /* from then until the driver call returned */
    uint64_t closing;    /* from then until the second event had been recorded */
    uint64_t anchor;     /* which comparison of the two clocks `queued` rests on; 0 for none */
    int64_t queued;      /* from `issued` until the device reached the first event */
    uint64_t round_trip; /* that the comparison of the clocks took; the shorter, the better it is */
    uint64_t stream;     /* a hash, under MAX_STREAM_HASH */
    uint64_t marks;
    /* The least that a pair of events around nothing measures. It has a record of its own. */
    uint64_t gap;
};

enum { MAX_STREAM_HASH = 1 << 14 };

enum sample_mark {
    SAMPLE_CHANGES_ENGINE = 1, /* a copy follows other work on its stream, or the reverse */
    SAMPLE_IS_RARITY = 2,      /* it took far longer than its short class usually does */
    SAMPLE_IS_WATCHED = 4,     /* had it not been timed, a rarity would have shown as an excess */
};

/* Time that the untimed work issued between two moments took beyond what is usual for it */
struct excess {
    uint64_t from;
    uint64_t until;
    uint64_t time;
    uint64_t error;
    uint64_t work_class;    /* that it was all of, if the device itself showed it; else 0 */
    uint64_t has_suspect;   /* some of it is of a class that was known to have rarities */
    uint64_t was_preempted; /* only a late return from a wait showed it, which that may explain */
};

uint8_t *put_sample(uint8_t *out, const struct sample *sample);
struct sample take_sample(struct span *in);

/* When the work ended, on the host's clock; 0 if that is not known. */
static inline uint64_t sample_end(const struct sample *sample)
{
    return sample->anchor
               ? sample->issued + (uint64_t)sample->queued + sample->elapsed - sample->gap
               : 0;
}

/* A smaller copy takes less time than the round trip to the device varies by. */
enum { NOTICEABLE_COPY_MAGNITUDE = 17 };

struct duration {
    uint64_t time; /* that the device spent on the work; never 0 */
    bool is_bound; /* the second event came too late to say more than that it took no longer */
};

struct duration sample_duration(const struct sample *sample);

/* The places from which one process reads clocks, and each pair of them that could be a timer. */
#pragma once

#include "report/model/spans.h"
#include "report/model/trails.h"

enum { MAX_CLOCK_PLACES = 4096 };

struct clock_place {
    const struct trail *trail;
    enum clock_source source;
    uint64_t count;
    bool is_date;          /* a value from here was formatted as one */
    struct moment *latest; /* NULL only for a date */
    GPtrArray *pairs;      /* in which it is the stop */
    uint64_t visit;
};

/* Each read from `stop`, with the latest one from `start` that its thread made since the last */
struct clock_pair {
    struct clock_place *start, *stop; /* the same place for laps */
    int parting;
    struct spans spans;
    GPtrArray *between;    /* the places that were read between the two every time */
    uint64_t last_between; /* a hash of those read between them the last time */
};

struct clock_places *clock_places_new(void);
void clock_places_free(struct clock_places *places);

/* Takes `moment`, which is NULL if `read` only marks a date. False if there are too many places. */
bool clock_places_add(struct clock_places *places, const struct trail *trail,
                      const struct clock_read *read, struct moment *moment);

/* In the order in which they were first read */
const GPtrArray *clock_places_all(const struct clock_places *places);

/* NULL if there is none. */
struct clock_pair *clock_pair_of(const struct clock_place *start, const struct clock_place *stop);

/* What the clock says of the time between two reads; for the processor's counter, in ticks */
static inline double clock_difference(const struct moment *start, const struct moment *stop)
{
    return (double)(int64_t)(stop->value - start->value);
}

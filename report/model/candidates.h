/* What the ways of pairing reads share. */
#pragma once

#include "report/model/clock_places.h"
#include "report/model/clues.h"
#include "report/model/timer.h"

/* A place that may start or stop a timer */
struct candidate {
    const struct clock_place *place;
    int level; /* the step of its trail at which it parts from its nearest partner */
    struct clues clues;
    size_t starts, stops; /* how many of the chosen pairs */
};

struct choice {
    struct candidate *start, *stop;
    const struct clock_pair *pair;
    enum doubt doubt;
    bool is_guess; /* from the order of the reads alone */
};

/* Adds the two to `choices`, an array of struct choice, if they were ever a pair. */
static inline struct choice *choose_pair(GArray *choices, struct candidate *start,
                                         struct candidate *stop)
{
    const struct choice choice = {start, stop, clock_pair_of(start->place, stop->place), DOUBT_NONE,
                                  false};
    if (!choice.pair)
        return NULL;
    start->starts++;
    stop->stops++;
    g_array_append_val(choices, choice);
    return &g_array_index(choices, struct choice, choices->len - 1);
}

static inline bool is_between(const struct clock_pair *pair, const struct candidate *candidate)
{
    return g_ptr_array_find(pair->between, candidate->place, NULL);
}

/* Each takes a group: the candidates of one clock in one function, in the order of first use. */
void pair_by_source(const GPtrArray *group, GArray *choices);
void settle_roles(const GPtrArray *group);
void pair_by_line(const GPtrArray *group, GArray *choices);
void pair_by_names(const GPtrArray *group, GArray *choices);
void pair_by_order(const GPtrArray *group, GArray *choices);

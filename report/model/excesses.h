/* Gives the time that showed between two samples to the untimed work that must have taken it. */
#pragma once

#include "report/model/work_class.h"
#include "report/read/trace.h"

struct excesses {
    struct records records;
    struct excess current;
    bool is_claimed;
    GHashTable *doubted; /* the classes whose error includes it */
    double unclaimed;
};

void excesses_start(struct excesses *excesses, const struct trace *trace);
void excesses_clear(struct excesses *excesses);

/* After the last piece: the time that no work could be named for. */
double excesses_unclaimed(struct excesses *excesses);

struct share {
    double time;
    double error;
};

struct share excesses_share_out(struct excesses *excesses, uint64_t entered, uint32_t number,
                                const struct work_class *class);

/* Call it for each untimed piece, in order. */
static inline struct share excesses_share(struct excesses *excesses, uint64_t entered,
                                          uint32_t number, const struct work_class *class)
{
    return entered > excesses->current.from ? excesses_share_out(excesses, entered, number, class)
                                            : (struct share){0};
}

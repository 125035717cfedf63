/* Stacks as the user knows them: their own frames only, with the inlined ones. */
#pragma once

#include "report/model/sites.h"

/* Equal trails are the same object. */
struct trail {
    /* The same for trails that differ only in addresses, as the copies of an unrolled loop do */
    const struct trail *lines;
    const char *entry; /* the library's function that the innermost step called, or NULL */
    size_t count;
    struct trail_step {
        const struct site *site;
        uint64_t address;
    } steps[]; /* the outermost first */
};

struct trails *trails_new(struct sites *sites);
void trails_free(struct trails *trails);

/* It may have no steps. */
const struct trail *trail_of_call(struct trails *trails, struct origin origin, const char *kernel);

/* NULL if a library read the clock for itself. */
const struct trail *trail_of_clock_read(struct trails *trails, const struct clock_read *read);

enum { NO_PARTING = -1 };

/* The step in whose function the two part: the innermost that they have in common, though perhaps
 * on different lines. For equal trails it is the last. */
int trails_parting(const struct trail *a, const struct trail *b);

/* The step at which a finding points, given where the trail parts from another; NULL without any.
 */
const struct site *trail_site(const struct trail *trail, int parting);

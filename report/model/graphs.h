/* One process's graphs: which calls went into each, and so what a launch replays. */
#pragma once

#include "report/model/activities.h"
#include "report/model/meaning.h"
#include "report/model/origin.h"

enum { MAX_GRAPH_DEPTH = MAX_STATIC_ROUTINES + MAX_CALL_DEPTH };

/* A call that was captured, or that added a node */
struct graph_call {
    const char *name;
    const char *kernel; /* or NULL */
    enum library library;
    enum role role;
    bool is_work;
    bool lacks_arguments;
    size_t depth;
    uint64_t start;
    struct origin origin;
    struct shape shape;
};

struct graphs *graphs_new(void);
void graphs_free(struct graphs *graphs);

/* Takes in a driver call that succeeded. Gives the graph that it is now part of, or NULL. */
struct graph *graphs_learn(struct graphs *graphs, const struct node *node, struct capture capture,
                           uint64_t result);

/* `chain` is such a call with those around it, the outermost first. */
void graph_add(struct graph *graph, const struct graph_call *chain, size_t count);

struct replayed {
    const struct graph_call *call;     /* NULL for work that no known call explains */
    const struct named_activity *part; /* NULL unless CUPTI timed it */
};

/* An array of struct replayed, each before those beneath it. It lasts until `graphs` is next used.
 * `parts` may be NULL. */
const GArray *graphs_replay(struct graphs *graphs, const struct node *launch, const GArray *parts);

const char *replayed_name(const struct replayed *replayed);

/* Its kernel's symbol, or NULL. */
const char *replayed_kernel(const struct replayed *replayed);

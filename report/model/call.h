/* One call of the program's, and what it cost. */
#pragma once

#include "report/model/meaning.h"
#include "report/model/streams.h"

enum { WORK_KINDS = ROLE_GRAPH_LAUNCH - ROLE_KERNEL + 1 };

struct device_cost {
    double time;
    double typical_time;
    double error;
    double bound_time;         /* of work whose time is only an upper bound */
    uint32_t work[WORK_KINDS]; /* kernels, copies, memsets and graph launches that ran */
    uint32_t timed;
    uint32_t estimated; /* among the timed */
    uint32_t untimed;
    uint32_t captured; /* went into a graph instead */
};

static inline void device_cost_add(struct device_cost *sum, const struct device_cost *cost)
{
    sum->time += cost->time;
    sum->typical_time += cost->typical_time;
    sum->error += cost->error;
    sum->bound_time += cost->bound_time;
    for (size_t kind = 0; kind < WORK_KINDS; kind++)
        sum->work[kind] += cost->work[kind];
    sum->timed += cost->timed;
    sum->estimated += cost->estimated;
    sum->untimed += cost->untimed;
    sum->captured += cost->captured;
}

struct call {
    struct call *parent;
    const char *name;
    enum library library;
    enum role role;
    /* Both are NULL for a statically linked routine, of which only the name is known. */
    struct node *node;
    struct meaning *meaning;
    struct origin origin;
    const struct shape *shape; /* that of a copy or a launch may be whole only once it has ended */
    uint64_t start;
    bool is_work;
    bool is_folded; /* into its parent, being only how that library does its work */
    bool lacks_arguments;
    bool is_replayed; /* by the graph launch above it; it has no node, and no host time */
    struct capture capture;
    void *tag; /* the visitor's */

    /* The billing sets the rest. Most of it is known only once the call has ended. */
    const char *kernel;    /* the symbol of its longest piece of work, if that is a kernel */
    struct stream *stream; /* and where that ran; NULL without any work */
    enum step_kind ending;
    bool has_failed;
    bool is_after_shutdown;
    uint64_t host_time; /* 0 unless it ended by STEP_LEAVE */
    uint64_t nested_host_time;
    uint64_t first_use_time;   /* of its host time: loading code and making a context */
    struct device_cost device; /* with its nested calls' */
    struct device_cost own_device;

    /* Unless it is folded */
    struct amounts amounts;
    struct amounts time_at_peak;
    double rate_time; /* that `amounts` took; 0 if unknown */
    double cost; /* the wall time that it accounts for, apart from first use and earlier work */

    /* The billing's own */
    uint64_t active_start;
    uint64_t device_free_at; /* when it was entered */
    struct interval work;    /* from its first piece to its last */
    uint64_t queue_delay;    /* of its first work */
    double longest_work;
    struct shape own_shape;
};

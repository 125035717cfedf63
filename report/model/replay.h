/* Every recorded call of a run, the driver's included, in the order in which they began. */
#pragma once

#include "report/model/device_times.h"
#include "report/model/graphs.h"
#include "report/read/run.h"

struct replayed_call {
    const struct process *process;
    uint64_t thread;
    size_t depth;
    uint64_t since_start; /* of the run */
    struct step entry;
    struct step exit;
    struct capture capture;
    struct device_time device_time; /* of device work that ran */
    const GArray *replayed;         /* by a graph's launch: struct replayed; otherwise NULL */
};

/* Stops early when `visit` returns false. */
void replay(struct run *run, bool (*visit)(void *data, const struct replayed_call *call),
            void *data);

/* A trace's samples, found by the work that they timed. */
#pragma once

#include "report/model/work_class.h"
#include "report/read/trace.h"

struct measurement {
    uint64_t ordinal;
    struct duration duration;
    uint64_t end; /* on the host's clock, or 0 */
    uint64_t device;
    bool waited_for_engine;
    bool is_overlapped;
    bool was_slow_to_issue; /* as a first launch is; when in that call its work began is unsure */
};

struct measurements *measurements_new(const struct trace *trace);
void measurements_free(struct measurements *measurements);

/* NULL for a class without samples. */
struct work_class *measurements_class(const struct measurements *measurements, uint32_t number);

/* The largest of the devices' gaps */
double measurements_gap(const struct measurements *measurements);

/* NULL if it was not timed. Ask for each writer's work in order. */
const struct measurement *measurements_find(struct measurements *measurements, size_t writer,
                                            uint64_t ordinal, uint64_t entered);

#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A kernel, copy, memset or graph that is about to be issued */
struct work {
    void *stream; /* never 0, whose meaning depends on the function */
    uint32_t work_class;
    uint32_t writer;
    uint64_t ordinal;
    uint32_t role;
    uint32_t magnitude;
};

struct capture {
    uint64_t graph;
    uint64_t id;
};

/* A thread's stay in the driver */
struct stay {
    uint64_t entered;
    uint64_t returned;
    bool succeeded;
};

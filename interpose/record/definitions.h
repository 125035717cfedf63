/* What a writer's calls refer to: functions, modules, frames, kernels and nodes. Each is written
 * to the trace on first use. */
#pragma once

#include <limits.h>

#include "interpose/record/arguments.h"
#include "interpose/record/intern.h"
#include "interpose/record/python.h"
#include "interpose/record/stack_cache.h"
#include "interpose/record/writer.h"

struct definitions {
    struct writer *writer;
    uint64_t generation;
    struct intern_table table;
    struct stack_cache stacks;
    /* Working space, kept off the program's stack, which may be small. */
    struct unwound unwound;
    char path[PATH_MAX];
};

/* Whether another call's definitions can be added. If not, make room first. */
bool definitions_have_room(const struct definitions *definitions);

/* Forgets the stacks; and everything else if it has to, or if `forgets_all`. */
void definitions_make_room(struct definitions *definitions, bool forgets_all);

/* For a stack that is not in the cache. `boundary` is as for unwind(). `cached` is set to how the
 * stack can be known again, or NULL. */
struct site define_site(struct definitions *definitions, const struct call_frame *frame,
                        uintptr_t return_address, uintptr_t boundary,
                        const struct cached_stack **cached);

uint32_t define_python_stack(struct definitions *definitions, const struct python_stack *stack);

/* What a node has besides a function and a shape. Each may be 0. */
struct node_setting {
    uint32_t frame;
    uint32_t work_class;
    const struct python_stack *python;
    void *kernel;
};

/* The node's own words are its last call's varying arguments. */
struct interned *define_node(struct definitions *definitions, const struct binding *binding,
                             struct arguments *arguments, const struct node_setting *setting);

/* Call it when code has been unloaded, since its addresses and handles may be used again. */
void definitions_expire_all(void);

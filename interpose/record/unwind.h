/* Walks the stack above a traced call, and notes which words decided the walk. */
#pragma once

#include <stdbool.h>

#include "schema/calls/frame.h"
#include "schema/trace/format.h"

/* A word of the stack: a return address, or a frame pointer that the walk went by. */
struct witness {
    uint32_t offset; /* from the call's frame */
    uintptr_t value;
} __attribute__((packed));

struct unwound {
    size_t frame_count;
    uintptr_t addresses[MAX_STACK_FRAMES]; /* return addresses, innermost first */
    /* Between the call and here, the stack holds no other traced call's `link`. */
    uintptr_t reach;
    /* While the witnesses, read in order, hold these values, the stack is the same. */
    bool is_repeatable;
    size_t witness_count;
    struct witness witnesses[2 * MAX_STACK_FRAMES + 2];
};

/* Stops at `boundary`, the return address in a forwarder: the enclosing call has the rest. */
void unwind(const struct call_frame *frame, uintptr_t boundary, struct unwound *stack);

/* Keeps only the witnesses of that many frames. */
void unwound_keep_innermost(struct unwound *stack, size_t count);

/* Where the function starts that has this return address; 0 if it has no unwind data. */
uintptr_t function_around(uintptr_t return_address);

/* It never looks at the interrupted code, whose stack may be in any state. */
bool is_in_signal_handler(void);

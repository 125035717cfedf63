/* What the assembly in forward.S offers to C, and what it calls. */
#pragma once

#include "schema/calls/frame.h"

#define EXPORTED __attribute__((visibility("default")))

/* Returned in two registers. */
struct route {
    void *target;
    intptr_t stack_bytes; /* to copy for the call, or UNRECORDED to jump there and not come back */
};

enum { UNRECORDED = -1 };

struct route call_enter(struct call_frame *frame, uint32_t slot);
void call_leave(struct call_frame *frame);

struct lookup {
    void *stub;       /* what dlsym returns, unless NULL */
    void *next_dlsym; /* otherwise, where it jumps */
};

struct lookup lookup_symbol(void *handle, const char *name, uintptr_t caller);

/* Where a real function returns to in the forwarder. */
extern const char forwarder_return[];

/* HANDED_OUT_SLOTS stubs, STUB_SIZE bytes apart. */
extern const char handed_out_stubs[];

/* Which real function a slot stands for. Finding one takes no lock. */
#pragma once

#include <stdatomic.h>

#include "interpose/real/argument_plan.h"
#include "interpose/real/slots.h"

struct binding {
    struct binding *next;
    uintptr_t callers_start; /* it holds for return addresses in this range */
    uintptr_t callers_size;
    _Atomic uint64_t epoch; /* and until binding_epoch passes this */
    void *target;
    /* These four are the function's, copied so that a call touches less memory. */
    uint16_t stack_bytes;
    uint8_t library;
    uint8_t role;
    bool has_status;
    struct argument_plan plan;
    const struct catalogue_function *function;
    const struct catalogue_variant *variant; /* NULL if the target only reports a missing library */
    uint32_t magma_version;
};

extern _Atomic(struct binding *) binding_slots[EXPORTED_SLOTS + HANDED_OUT_SLOTS];
extern _Atomic uint64_t binding_epoch;

/* For an exported slot. It may fill and return `spare`, which is then good for this call only. */
const struct binding *binding_resolve(uint32_t slot, uintptr_t caller, struct binding *spare);

static inline const struct binding *binding_find(uint32_t slot, uintptr_t caller)
{
    uint64_t epoch = atomic_load_explicit(&binding_epoch, memory_order_relaxed);
    const struct binding *binding =
        atomic_load_explicit(&binding_slots[slot], memory_order_acquire);
    for (; binding; binding = binding->next)
        if (caller - binding->callers_start < binding->callers_size &&
            atomic_load_explicit(&binding->epoch, memory_order_relaxed) >= epoch)
            break;
    return binding;
}

/* The index of a handed-out slot that leads to `target`, or -1 if none is left. */
int binding_hand_out(const struct catalogue_function *function, void *target);

/* Call it when a module has been unloaded, since targets may have gone with it. */
void binding_forget_all(void);

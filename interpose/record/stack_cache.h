/* Remembers stacks, so that a call from a known place needs only a few reads and no unwinding. */
#pragma once

#include "interpose/record/unwind.h"
#include "schema/hash.h"

enum { STACK_CACHE_BUCKETS = 2048, STACK_CACHE_WORDS = 48 * 1024 };

struct site {
    uint32_t frame; /* the definition of its innermost frame, or 0 */
    uint64_t hash;  /* the same in every thread */
    uintptr_t reach;
};

struct cached_stack {
    struct cached_stack *next;
    const struct call_frame *frame;
    struct site site;
    size_t witness_count;
    struct witness witnesses[];
};

/* All zeros is an empty cache. */
struct stack_cache {
    size_t used;
    struct cached_stack *buckets[STACK_CACHE_BUCKETS];
    uint64_t words[STACK_CACHE_WORDS];
};

/* In order, since only the witnesses before one prove that its address is still on this stack. */
static inline bool stack_still_holds(const struct cached_stack *cached,
                                     const struct call_frame *frame)
{
    if (cached->frame != frame)
        return false;
    const struct witness *witness = cached->witnesses;
    for (const struct witness *end = witness + cached->witness_count; witness < end; witness++)
        if (*(const uintptr_t *)((const char *)frame + witness->offset) != witness->value)
            return false;
    return true;
}

static inline bool stack_cache_has_room(const struct stack_cache *cache)
{
    return (STACK_CACHE_WORDS - cache->used) * sizeof *cache->words >
           sizeof(struct cached_stack) + sizeof(struct unwound);
}

const struct cached_stack *stack_cache_find(struct stack_cache *cache,
                                            const struct call_frame *frame,
                                            uintptr_t return_address);

/* NULL for a stack that cannot be known again. The caller has made sure of room. */
const struct cached_stack *stack_cache_add(struct stack_cache *cache,
                                           const struct call_frame *frame, uintptr_t return_address,
                                           const struct unwound *stack, const struct site *site);
void stack_cache_clear(struct stack_cache *cache);

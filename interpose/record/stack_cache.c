#include "interpose/record/stack_cache.h"

#include <string.h>
#include <sys/param.h>

/* Stacks that end alike share a bucket. Past this many, unwinding is the quicker way. */
enum { MAX_CANDIDATES = 128 };

static struct cached_stack **bucket_of(struct stack_cache *cache, const struct call_frame *frame,
                                       uintptr_t return_address)
{
    return &cache->buckets[hash_add((uintptr_t)frame, return_address << 16) % STACK_CACHE_BUCKETS];
}

const struct cached_stack *stack_cache_find(struct stack_cache *cache,
                                            const struct call_frame *frame,
                                            uintptr_t return_address)
{
    struct cached_stack **bucket = bucket_of(cache, frame, return_address), **link = bucket;
    for (int tried = 0; *link && tried < MAX_CANDIDATES; tried++, link = &(*link)->next) {
        struct cached_stack *cached = *link;
        if (!stack_still_holds(cached, frame))
            continue;
        if (tried) {
            *link = cached->next;
            cached->next = *bucket;
            *bucket = cached;
        }
        return cached;
    }
    return NULL;
}

const struct cached_stack *stack_cache_add(struct stack_cache *cache,
                                           const struct call_frame *frame, uintptr_t return_address,
                                           const struct unwound *stack, const struct site *site)
{
    if (!stack->is_repeatable || !stack->witness_count)
        return NULL;
    size_t witness_bytes = stack->witness_count * sizeof *stack->witnesses;
    size_t words = howmany(sizeof(struct cached_stack) + witness_bytes, sizeof *cache->words);
    struct cached_stack **bucket = bucket_of(cache, frame, return_address);
    struct cached_stack *cached = (struct cached_stack *)&cache->words[cache->used];
    cache->used += words;
    *cached = (struct cached_stack){*bucket, frame, *site, stack->witness_count};
    memcpy(cached->witnesses, stack->witnesses, witness_bytes);
    return *bucket = cached;
}

void stack_cache_clear(struct stack_cache *cache)
{
    cache->used = 0;
    memset(cache->buckets, 0, sizeof cache->buckets);
}

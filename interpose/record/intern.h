/* Numbers the things that a writer has defined, so that it writes each of them once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "schema/hash.h"
#include "schema/trace/format.h"

enum { INTERN_SLOTS = 2 * MAX_DEFINITIONS, INTERN_WORDS = 48 * 1024 };

struct interned {
    uint32_t id; /* from 1; 0 until the caller has defined it and called intern_number */
    uint32_t key_size;
    uint64_t words[]; /* the key, then the caller's own words, which start as zeros */
};

/* All zeros is an empty table. */
struct intern_table {
    uint32_t count;
    uint32_t used;
    uint16_t slots[INTERN_SLOTS]; /* 1 + where in `words` the entry starts */
    uint64_t words[INTERN_WORDS];
};

_Static_assert(INTERN_WORDS < UINT16_MAX, "a slot must reach every word");

struct interned *intern_add(struct intern_table *table, size_t slot, const uint64_t *key,
                            size_t key_size, size_t own_words);
void intern_clear(struct intern_table *table);

static inline bool intern_has_room(const struct intern_table *table, size_t entries, size_t words)
{
    return table->count + entries <= MAX_DEFINITIONS &&
           table->used + entries + words <= INTERN_WORDS;
}

static inline uint32_t intern_number(struct intern_table *table, struct interned *entry)
{
    return entry->id = ++table->count;
}

static inline bool words_equal(const uint64_t *a, const uint64_t *b, size_t count)
{
    uint64_t difference = 0;
    for (size_t i = 0; i < count; i++)
        difference |= a[i] ^ b[i];
    return !difference;
}

/* Finds or adds `key`. The caller has made sure of room. */
static inline struct interned *intern(struct intern_table *table, const uint64_t *key,
                                      size_t key_size, size_t own_words)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < key_size; i++)
        hash = (hash << 23 | hash >> 41) + key[i] * 0x9e3779b97f4a7c15;
    size_t slot = hash_add(hash, key_size) % INTERN_SLOTS;
    for (; table->slots[slot]; slot = (slot + 1) % INTERN_SLOTS) {
        struct interned *entry = (struct interned *)&table->words[table->slots[slot] - 1];
        if (entry->key_size == key_size && words_equal(entry->words, key, key_size))
            return entry;
    }
    return intern_add(table, slot, key, key_size, own_words);
}

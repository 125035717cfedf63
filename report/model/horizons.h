/* Results arrive out of order. A first pass notes each batch's least key, so that the second can
 * tell how far to read for a key without keeping every result. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* All zeros to begin with */
struct horizons {
    GArray *least;
    size_t batches_read;
    uint64_t next; /* the least key that is still unread */
};

static inline void horizons_add_batch(struct horizons *horizons, uint64_t least_key)
{
    if (!horizons->least)
        horizons->least = g_array_new(false, false, sizeof least_key);
    g_array_append_val(horizons->least, least_key);
}

static inline void horizons_close(struct horizons *horizons)
{
    horizons_add_batch(horizons, UINT64_MAX);
    uint64_t *least = &g_array_index(horizons->least, uint64_t, 0);
    for (size_t i = horizons->least->len - 1; i--;)
        least[i] = MIN(least[i], least[i + 1]);
    horizons->next = least[0];
}

/* Whether the next batch has to be read for `key`. If so, it counts as read. */
static inline bool horizons_advance(struct horizons *horizons, uint64_t key)
{
    if (key < horizons->next || horizons->batches_read + 1 == horizons->least->len)
        return false;
    horizons->next = g_array_index(horizons->least, uint64_t, ++horizons->batches_read);
    return true;
}

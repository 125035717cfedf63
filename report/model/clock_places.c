#include "report/model/clock_places.h"

/* Of the places that a thread has read a clock from, this many can be a timer's start. */
enum { REMEMBERED = 48 };

struct recent_read {
    struct clock_place *place;
    struct moment *moment;
};

struct clock_places {
    GPtrArray *all;
    GHashTable *by_trail[SOURCE_COUNT];
    GHashTable *recent[SOURCE_COUNT]; /* by thread: each place's latest read, the newest last */
    uint64_t visit;
};

static void free_pair(void *data)
{
    struct clock_pair *pair = data;
    spans_clear(&pair->spans);
    g_ptr_array_unref(pair->between);
    g_free(pair);
}

static void free_place(void *data)
{
    struct clock_place *place = data;
    g_clear_pointer(&place->latest, moment_release);
    g_ptr_array_unref(place->pairs);
    g_free(place);
}

static void clear_recent(void *read)
{
    moment_release(((struct recent_read *)read)->moment);
}

struct clock_places *clock_places_new(void)
{
    struct clock_places *places = g_new0(struct clock_places, 1);
    places->all = g_ptr_array_new_with_free_func(free_place);
    for (size_t source = 0; source < SOURCE_COUNT; source++) {
        places->by_trail[source] = g_hash_table_new(NULL, NULL);
        places->recent[source] =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    }
    return places;
}

void clock_places_free(struct clock_places *places)
{
    for (size_t source = 0; source < SOURCE_COUNT; source++) {
        g_hash_table_unref(places->by_trail[source]);
        g_hash_table_unref(places->recent[source]);
    }
    g_ptr_array_unref(places->all);
    g_free(places);
}

const GPtrArray *clock_places_all(const struct clock_places *places)
{
    return places->all;
}

/* A loop meets its pairs in the order in which they were added, so the search starts at `likely`.
 */
static struct clock_pair *find_pair(const struct clock_place *start, const struct clock_place *stop,
                                    size_t likely)
{
    for (size_t i = 0; i < stop->pairs->len; i++, likely++) {
        likely = likely < stop->pairs->len ? likely : 0;
        struct clock_pair *pair = stop->pairs->pdata[likely];
        if (pair->start == start)
            return pair;
    }
    return NULL;
}

struct clock_pair *clock_pair_of(const struct clock_place *start, const struct clock_place *stop)
{
    return find_pair(start, stop, 0);
}

static struct clock_place *place_of(struct clock_places *places, const struct trail *trail,
                                    enum clock_source source)
{
    struct clock_place *place = g_hash_table_lookup(places->by_trail[source], trail);
    if (!place && places->all->len < MAX_CLOCK_PLACES) {
        const struct clock_place fresh = {
            .trail = trail, .source = source, .pairs = g_ptr_array_new_with_free_func(free_pair)};
        place = g_memdup2(&fresh, sizeof fresh);
        g_ptr_array_add(places->all, place);
        g_hash_table_insert(places->by_trail[source], (void *)trail, place);
    }
    return place;
}

static GArray *recent_of(struct clock_places *places, enum clock_source source, uint64_t thread)
{
    GArray *recent = g_hash_table_lookup(places->recent[source], GSIZE_TO_POINTER(thread));
    if (!recent) {
        recent = g_array_new(false, false, sizeof(struct recent_read));
        g_array_set_clear_func(recent, clear_recent);
        g_hash_table_insert(places->recent[source], GSIZE_TO_POINTER(thread), recent);
    }
    return recent;
}

static struct clock_pair *add_pair(struct clock_place *stop, const GArray *recent, size_t index)
{
    struct clock_place *start = g_array_index(recent, struct recent_read, index).place;
    int parting = trails_parting(start->trail, stop->trail);
    if (parting == NO_PARTING || stop->pairs->len > 2 * REMEMBERED)
        return NULL;
    struct clock_pair *pair = g_new(struct clock_pair, 1);
    *pair = (struct clock_pair){start, stop, parting, .between = g_ptr_array_new()};
    while (++index < recent->len)
        g_ptr_array_add(pair->between, g_array_index(recent, struct recent_read, index).place);
    g_ptr_array_add(stop->pairs, pair);
    return pair;
}

static void keep_visited(GPtrArray *between, uint64_t visit)
{
    for (guint i = between->len; i--;)
        if (((struct clock_place *)between->pdata[i])->visit != visit)
            g_ptr_array_remove_index_fast(between, i);
}

/* The start of an outer timer is old too, but its stack is short. */
static guint least_likely_start(const GArray *recent)
{
    const struct recent_read *reads = &g_array_index(recent, struct recent_read, 0);
    guint chosen = REMEMBERED / 8;
    for (guint i = chosen; i < recent->len / 2; i++)
        if (reads[i].place->trail->count > reads[chosen].place->trail->count)
            chosen = i;
    return chosen;
}

bool clock_places_add(struct clock_places *places, const struct trail *trail,
                      const struct clock_read *read, struct moment *moment)
{
    struct clock_place *stop = place_of(places, trail, read->source);
    if (!stop || !moment) {
        if (stop)
            stop->is_date = true;
        g_clear_pointer(&moment, moment_release);
        return stop;
    }
    GArray *recent = recent_of(places, read->source, moment->thread);
    uint64_t visit = ++places->visit, between = 0;
    for (guint i = recent->len, back = 0; i--; back++) {
        const struct recent_read *start = &g_array_index(recent, struct recent_read, i);
        struct clock_pair *pair = find_pair(start->place, stop, back);
        if (pair || (pair = add_pair(stop, recent, i))) {
            if (pair->last_between != between || !between)
                keep_visited(pair->between, visit);
            pair->last_between = between;
            spans_add(&pair->spans, start->moment, moment, clock_difference(start->moment, moment));
        }
        start->place->visit = visit;
        between = hash_add(between, (uintptr_t)start->place);
        if (start->place == stop) {
            g_array_remove_index(recent, i);
            break;
        }
    }
    if (recent->len == REMEMBERED)
        g_array_remove_index(recent, least_likely_start(recent));
    g_array_append_vals(recent, &(struct recent_read){stop, moment}, 1);
    g_clear_pointer(&stop->latest, moment_release);
    stop->latest = g_rc_box_acquire(moment);
    stop->count += read->count;
    return true;
}

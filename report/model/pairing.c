#include "report/model/pairing.h"

#include "report/model/candidates.h"

/* Fortran's clock with milliseconds makes a date of every value. */
static bool is_date(const struct clock_place *place)
{
    const char *entry = place->trail->entry;
    return place->is_date &&
           !(entry && (strstr(entry, "date_and_time") || strstr(entry, "secnds")));
}

static bool can_time(const struct clock_place *place)
{
    return place->latest && !is_date(place) &&
           (!source_is_cpu_time(place->source) || clues_allow_cpu_time(place->trail));
}

static void raise_levels(GHashTable *candidates, const struct clock_place *stop,
                         bool counts_trifles)
{
    for (size_t i = 0; i < stop->pairs->len; i++) {
        const struct clock_pair *pair = stop->pairs->pdata[i];
        struct candidate *ends[] = {g_hash_table_lookup(candidates, pair->start),
                                    g_hash_table_lookup(candidates, stop)};
        if (!ends[0] || !ends[1] || ends[0] == ends[1])
            continue;
        /* Two reads in a row within a helper, as for a lap, say nothing of where the timer is. */
        bool is_trifle = spans_are_trifling(&pair->spans);
        for (size_t end = 0; end < 2; end++)
            if (counts_trifles ? ends[end]->level == NO_PARTING : !is_trifle)
                ends[end]->level = MAX(ends[end]->level, pair->parting);
    }
}

/* A lone read is taken to be in a helper if its function is named like a clock. */
static int lone_level(const struct trail *trail)
{
    const char *function = trail->steps[trail->count - 1].site->location.function;
    bool is_helper =
        trail->count > 1 && function &&
        g_regex_match_simple("time|now|clock|second|lap", function, G_REGEX_CASELESS, 0);
    return (int)trail->count - 1 - is_helper;
}

/* Each time round a loop it adds to a list, whose neighbours are then subtracted. */
static bool is_its_own_partner(const struct clock_place *place, int level)
{
    const struct clock_pair *lap = clock_pair_of(place, place);
    return lap && !lap->between->len && clues_of(place->trail, level).is_listed;
}

static GBytes *group_key(const struct candidate *candidate)
{
    const struct trail *trail = candidate->place->trail;
    GPtrArray *key = g_ptr_array_new();
    g_ptr_array_add(key, GUINT_TO_POINTER(candidate->place->source));
    for (int i = 0; i < candidate->level; i++)
        g_ptr_array_add(key, (void *)trail->steps[i].site);
    g_ptr_array_add(key, (void *)candidate->clues.location->function);
    g_ptr_array_add(key, (void *)candidate->clues.location->file);
    size_t size = key->len * sizeof(void *);
    return g_bytes_new_take(g_ptr_array_free(key, false), size);
}

/* An array of arrays of struct candidate */
static GPtrArray *make_groups(const GPtrArray *places)
{
    g_autoptr(GHashTable) candidates = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < places->len; i++) {
        const struct candidate candidate = {.place = places->pdata[i], .level = NO_PARTING};
        if (can_time(candidate.place))
            g_hash_table_insert(candidates, places->pdata[i],
                                g_memdup2(&candidate, sizeof candidate));
    }
    for (size_t i = 0; i < 2 * (size_t)places->len; i++)
        raise_levels(candidates, places->pdata[i % places->len], i >= places->len);

    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (size_t i = 0; i < places->len; i++) {
        struct candidate *candidate = g_hash_table_lookup(candidates, places->pdata[i]);
        if (!candidate)
            continue;
        int lone = lone_level(candidate->place->trail);
        if (candidate->level == NO_PARTING ||
            (lone > candidate->level && is_its_own_partner(candidate->place, lone)))
            candidate->level = lone;
        candidate->clues = clues_of(candidate->place->trail, candidate->level);
        g_autoptr(GBytes) key = group_key(candidate);
        GPtrArray *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            g_ptr_array_add(groups, group = g_ptr_array_new_with_free_func(g_free));
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
        }
        g_ptr_array_add(group, candidate);
    }
    return groups;
}

/* Its stop is read again and again, and nothing starts it anew. */
static bool is_running(const struct choice *choice, const GArray *choices)
{
    const struct clock_pair *lap = clock_pair_of(choice->stop->place, choice->stop->place);
    for (size_t i = 0; lap && i < choices->len; i++) {
        const struct choice *other = &g_array_index(choices, struct choice, i);
        if (other->stop == choice->stop && (other->pair == lap || is_between(lap, other->start)))
            return false;
    }
    return lap || choice->stop->clues.is_condition;
}

/* The program also has a timer that goes on through the wait, and through nothing else. */
static bool times_its_wait_too(const struct choice *choice, const GArray *choices)
{
    for (size_t i = 0; i < choices->len; i++) {
        const struct choice *other = &g_array_index(choices, struct choice, i);
        const struct clock_pair *rest = clock_pair_of(choice->stop->place, other->stop->place);
        if ((other->start == choice->start || other->start == choice->stop) &&
            other->stop != choice->stop && rest && spans_only_wait(&rest->spans) &&
            !spans_flaw(&other->pair->spans, FLAW_MISSED))
            return true;
    }
    return false;
}

static void add_timer(const struct choice *choice, const GArray *choices, bool is_whole,
                      GPtrArray *timers)
{
    const struct clock_place *start = choice->start->place, *stop = choice->stop->place;
    bool runs = is_running(choice, choices);
    /* It only says when to stop or to report, if another read ends the timing. */
    if (runs && choice->start->starts > 1)
        return;
    /* A lap's helper may stop with one read, and start with a second. */
    if (start != stop && choice->start->clues.location == choice->stop->clues.location &&
        choice->start->clues.role == READ_LAPS && spans_are_trifling(&choice->pair->spans))
        return;
    struct timer *timer = timers_add(timers, &(struct timer){.source = stop->source,
                                                             .start = start->trail,
                                                             .stop = stop->trail,
                                                             .parting = choice->stop->level,
                                                             .doubt = choice->doubt,
                                                             .is_guess = choice->is_guess,
                                                             .is_running = runs,
                                                             .spans = choice->pair->spans});
    if (runs && start->latest->thread == stop->latest->thread &&
        start->latest->time < stop->latest->time) {
        spans_clear(&timer->spans);
        spans_add(&timer->spans, start->latest, stop->latest,
                  clock_difference(start->latest, stop->latest));
    }
    timer->count = timer->spans.count;
    if (!runs && !timer->spans.totals[TOTAL_CALLS] && choice->stop->stops == 1)
        timer->count = MAX(timer->count, MIN(start->count, stop->count) - (start == stop));
    if (!timer->doubt && spans_flaw(&timer->spans, FLAW_MISSED) &&
        times_its_wait_too(choice, choices))
        timer->doubt = DOUBT_PURPOSE;
    /* Later reads could have paired otherwise, unless a loop has been round them all. */
    if (!is_whole && (runs || (choice->is_guess && (start == stop || timer->spans.count < 2))))
        timer->doubt = DOUBT_CUT;
}

size_t pair_clock_reads(const struct clock_places *places, bool is_whole, GPtrArray *timers)
{
    g_autoptr(GPtrArray) groups = make_groups(clock_places_all(places));
    size_t unpaired = 0;
    for (size_t i = 0; i < groups->len; i++) {
        const GPtrArray *group = groups->pdata[i];
        g_autoptr(GArray) choices = g_array_new(false, false, sizeof(struct choice));
        settle_roles(group);
        pair_by_line(group, choices);
        pair_by_source(group, choices);
        pair_by_names(group, choices);
        pair_by_order(group, choices);
        for (size_t j = 0; j < choices->len; j++)
            add_timer(&g_array_index(choices, struct choice, j), choices, is_whole, timers);
        for (size_t j = 0; j < group->len; j++) {
            const struct candidate *candidate = group->pdata[j];
            unpaired += !candidate->starts && !candidate->stops;
        }
    }
    return unpaired;
}

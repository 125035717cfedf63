/* Pairs reads by what their source and their helpers' names say. */
#include "report/model/candidates.h"
#include "report/read/source_text.h"

static bool holds(const struct candidate *candidate, const char *variable)
{
    return variable && (candidate->clues.variable == variable || candidate->clues.copy == variable);
}

static bool is_overwritten(const GPtrArray *group, const struct clock_pair *pair,
                           const char *variable)
{
    for (size_t i = 0; i < group->len; i++)
        if (holds(group->pdata[i], variable) && is_between(pair, group->pdata[i]))
            return true;
    return false;
}

/* The next line that reads a clock into either of the two variables */
static uint64_t line_of_reuse(const GPtrArray *group, const struct clues *stop,
                              const char *variable)
{
    uint64_t limit = UINT64_MAX;
    for (size_t i = 0; i < group->len; i++) {
        const struct clues *other = &((const struct candidate *)group->pdata[i])->clues;
        if (other->variable && (other->variable == variable || other->variable == stop->variable) &&
            other->location->line > stop->location->line)
            limit = MIN(limit, other->location->line);
    }
    return limit;
}

static bool subtracts(const GPtrArray *group, const struct clock_pair *pair,
                      const struct candidate *stop, const char *variable)
{
    return variable && !is_overwritten(group, pair, variable) &&
           clues_show_subtraction(&stop->clues, variable,
                                  line_of_reuse(group, &stop->clues, variable));
}

void pair_by_source(const GPtrArray *group, GArray *choices)
{
    for (size_t i = 0; i < group->len; i++) {
        struct candidate *stop = group->pdata[i];
        for (size_t j = 0; j < group->len && stop->clues.role != READ_STARTS; j++) {
            struct candidate *start = group->pdata[j];
            const struct clock_pair *pair = clock_pair_of(start->place, stop->place);
            if (pair && (subtracts(group, pair, stop, start->clues.variable) ||
                         subtracts(group, pair, stop, start->clues.copy)))
                choose_pair(choices, start, stop);
        }
    }
}

/* An array of struct clues */
static GArray *helpers_of(const struct candidate *candidate)
{
    const struct trail *trail = candidate->place->trail;
    GArray *helpers = g_array_new(false, false, sizeof(struct clues));
    for (int level = candidate->level + 1; level < (int)trail->count; level++) {
        const struct clues clues = clues_of(trail, level);
        g_array_append_val(helpers, clues);
    }
    return helpers;
}

static bool subtracts_from_any(const struct clues *helper, const GArray *others)
{
    for (size_t i = 0; i < others->len; i++) {
        const struct clues *other = &g_array_index(others, struct clues, i);
        if (other->location != helper->location &&
            clues_show_subtraction(helper, other->variable, UINT64_MAX))
            return true;
    }
    return false;
}

/* A helper may subtract a value that it has kept from the last time, or that another has kept. */
static void find_role_in_helper(const GPtrArray *group, const GPtrArray *helpers,
                                struct candidate *stop, const struct clues *helper)
{
    if (clues_show_subtraction(helper, helper->copy, UINT64_MAX))
        stop->clues.role = READ_LAPS;
    for (size_t i = 0; i < group->len && stop->clues.role != READ_LAPS; i++) {
        struct candidate *start = group->pdata[i];
        if (start->clues.role <= READ_STARTS && subtracts_from_any(helper, helpers->pdata[i])) {
            start->clues.role = READ_STARTS;
            stop->clues.role = READ_STOPS;
        }
    }
}

void settle_roles(const GPtrArray *group)
{
    g_autoptr(GPtrArray) helpers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < group->len; i++)
        g_ptr_array_add(helpers, helpers_of(group->pdata[i]));
    unsigned roles = 0;
    for (size_t i = 0; i < group->len; i++) {
        struct candidate *candidate = group->pdata[i];
        const GArray *own = helpers->pdata[i];
        for (size_t j = 0; j < own->len && !candidate->clues.role; j++)
            find_role_in_helper(group, helpers, candidate, &g_array_index(own, struct clues, j));
        roles |= 1U << candidate->clues.role;
    }
    for (size_t i = 0; i < group->len; i++) {
        struct clues *clues = &((struct candidate *)group->pdata[i])->clues;
        /* Where every read is a tick() or an elapsed(), that is just the clock's name. */
        if (roles == 1U << READ_STARTS || roles == 1U << READ_STOPS)
            clues->role = READ_UNKNOWN;
        if (clues->role >= READ_STOPS)
            clues->variable = clues->copy = NULL;
    }
}

static size_t count_on_line(const GPtrArray *group, const struct location *line)
{
    size_t count = 0;
    for (size_t i = 0; i < group->len; i++)
        count += ((const struct candidate *)group->pdata[i])->clues.location == line;
    return count;
}

/* A macro or a package makes both reads from one line. So do the copies of an unrolled loop. */
void pair_by_line(const GPtrArray *group, GArray *choices)
{
    for (size_t i = 1; i < group->len; i++) {
        struct candidate *start = group->pdata[i - 1], *stop = group->pdata[i];
        const struct location *line = stop->clues.location;
        if (start->clues.location == line && !start->stops && !start->clues.role &&
            start->place->count == stop->place->count &&
            (source_has_macro(line) || (!stop->clues.variable && count_on_line(group, line) == 2)))
            choose_pair(choices, start, stop);
    }
}

/* The same object's start comes first, then one that is still open, then the latest. */
static long fitness(const struct candidate *start, const struct candidate *stop,
                    const struct clock_pair *pair)
{
    const struct clues *a = &start->clues, *b = &stop->clues;
    long rank = 4 * (a->object && a->object == b->object) +
                2 * (a->argument && a->argument == b->argument) + !start->starts;
    return rank * MAX_CLOCK_PLACES - (long)pair->between->len;
}

void pair_by_names(const GPtrArray *group, GArray *choices)
{
    for (size_t i = 0; i < group->len; i++) {
        struct candidate *stop = group->pdata[i], *best = NULL;
        long best_fitness = LONG_MIN;
        if (stop->stops || stop->clues.role < READ_STOPS)
            continue;
        for (size_t j = 0; j < i; j++) {
            struct candidate *start = group->pdata[j];
            const struct clock_pair *pair = clock_pair_of(start->place, stop->place);
            if (pair && (start->clues.role == READ_STARTS || start->clues.role == READ_LAPS) &&
                fitness(start, stop, pair) > best_fitness) {
                best = start;
                best_fitness = fitness(start, stop, pair);
            }
        }
        if (best)
            choose_pair(choices, best, stop);
        const struct clock_pair *lap = clock_pair_of(stop->place, stop->place);
        if (lap && stop->clues.role == READ_LAPS && !(best && is_between(lap, best)))
            choose_pair(choices, stop, stop);
    }
}

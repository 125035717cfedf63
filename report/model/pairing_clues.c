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

/* One helper may keep a value that another subtracts. */
void find_roles_in_helpers(const GPtrArray *group)
{
    g_autofree struct clues *helpers = g_new0(struct clues, group->len);
    for (size_t i = 0; i < group->len; i++) {
        const struct candidate *candidate = group->pdata[i];
        if (!candidate->clues.role && (size_t)candidate->level + 1 < candidate->place->trail->count)
            helpers[i] = clues_of(candidate->place->trail, candidate->level + 1);
    }
    for (size_t i = 0; i < group->len; i++) {
        struct candidate *stop = group->pdata[i];
        for (size_t j = 0; j < group->len && helpers[i].location; j++) {
            struct candidate *start = group->pdata[j];
            if (helpers[j].variable && helpers[j].location != helpers[i].location &&
                clues_show_subtraction(&helpers[i], helpers[j].variable, UINT64_MAX)) {
                start->clues.role = READ_STARTS;
                stop->clues.role = READ_STOPS;
            }
        }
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

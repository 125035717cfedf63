/* Pairs the reads that no clue explains, by their order and by what lay between them. */
#include "report/model/candidates.h"

static bool has_any_between(const struct clock_pair *pair, const GPtrArray *candidates)
{
    for (size_t i = 0; i < candidates->len; i++)
        if (is_between(pair, candidates->pdata[i]))
            return true;
    return false;
}

/* One that goes back in the source is the way round a loop. */
static const struct clock_pair *forward_pair(const struct candidate *start,
                                             const struct candidate *stop)
{
    bool fits = start->clues.role != READ_STOPS && stop->clues.role != READ_STARTS &&
                start->clues.location->line <= stop->clues.location->line;
    return fits ? clock_pair_of(start->place, stop->place) : NULL;
}

/* Unrelated functions read clocks too, for seeds and stamps. A timer's two reads go the same way.
 */
static bool have_like_helpers(const struct candidate *a, const struct candidate *b)
{
    const struct trail *first = a->place->trail, *second = b->place->trail;
    for (size_t i = first->count - 1, j = second->count - 1; (int)MIN(i, j) > a->level; i--, j--)
        if (first->steps[i].site->location.function != second->steps[j].site->location.function)
            return a->clues.role || b->clues.role;
    return true;
}

/* Of a library without lines, nothing says that it is the user's. */
static bool may_be_a_stamp(const struct candidate *candidate)
{
    const struct site *site = trail_site(candidate->place->trail, candidate->level);
    return candidate->clues.is_for_a_log || candidate->clues.is_a_mere_mark ||
           (site->lacks_lines && strstr(basename(site->module->path), ".so"));
}

static void guess(GArray *choices, struct candidate *start, struct candidate *stop,
                  bool is_doubtful)
{
    struct choice *choice = choose_pair(choices, start, stop);
    if (!choice)
        return;
    choice->is_guess = true;
    if (is_doubtful || may_be_a_stamp(start) || may_be_a_stamp(stop) ||
        !have_like_helpers(start, stop))
        choice->doubt = DOUBT_PAIRING;
}

/* A read, with the one before it in its chain */
struct link {
    struct candidate *start, *stop;
    const struct spans *spans; /* NULL if there is none */
    bool is_doubtful;
};

static struct link link_to(const GPtrArray *chain, size_t index)
{
    struct candidate *stop = chain->pdata[index];
    while (index--) {
        const struct clock_pair *pair = forward_pair(chain->pdata[index], stop);
        if (pair && !has_any_between(pair, chain))
            return (struct link){chain->pdata[index], stop, &pair->spans, false};
    }
    return (struct link){.stop = stop};
}

static bool misses(const struct link *link)
{
    return link->spans && spans_flaw(link->spans, FLAW_MISSED);
}

/* It would be a right timer of something else, while the work that came before it runs on. */
static bool overlaps_on_purpose(const struct link *link)
{
    return link->spans && !spans_are_trifling(link->spans) && !misses(link) &&
           !spans_flaw(link->spans, FLAW_EARLIER) &&
           (link->spans->totals[TOTAL_WORK] || !link->spans->totals[TOTAL_WAITING]);
}

static void pair_chain(const GPtrArray *chain, GArray *choices)
{
    g_autofree struct link *links = g_new(struct link, chain->len);
    for (size_t i = 0; i < chain->len; i++)
        links[i] = link_to(chain, i);

    /* Nobody times nothing, so two reads in a row start an outer timer and an inner one. */
    size_t first = 0, last = chain->len - 1;
    bool is_even = chain->len % 2 == 0;
    for (; is_even && last - first >= 3 && links[first + 1].spans &&
           spans_are_trifling(links[first + 1].spans);
         first++, last--)
        guess(choices, links[first].stop, links[last].stop, false);

    for (size_t i = first + 1; i <= last; i++) {
        struct link *link = &links[i];
        bool may_be_gap = is_even && (i - first) % 2 == 0;
        if (!link->spans || (chain->len > 2 && spans_are_trifling(link->spans)) ||
            (may_be_gap && spans_only_wait(link->spans)))
            continue;
        if (misses(link) && i < last && overlaps_on_purpose(link + 1)) {
            bool may_be_nested = i + 2 <= last;
            link->is_doubtful |= may_be_gap || may_be_nested;
            if (may_be_nested && !may_be_gap) {
                link[2].is_doubtful = true;
                guess(choices, link->start, link[2].stop, true);
            }
        }
        guess(choices, link->start, link->stop,
              link->is_doubtful || (may_be_gap && !link->spans->flaws));
    }
    /* A stop, and at once the start of the next time round */
    if (chain->len == 2 && links[1].spans && spans_are_trifling(links[1].spans))
        guess(choices, links[1].stop, links[1].start, true);
}

static int compare_counts(const void *left, const void *right)
{
    uint64_t a = (*(struct candidate *const *)left)->place->count,
             b = (*(struct candidate *const *)right)->place->count;
    return (a > b) - (a < b);
}

/* A timer's two reads are made equally often, unless there is a branch between them. */
static void pair_equal_counts(const GPtrArray *candidates, GArray *choices)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)candidates, NULL, NULL);
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    g_ptr_array_sort(sorted, compare_counts);
    for (size_t i = 0; i < sorted->len; i++) {
        g_ptr_array_add(chain, sorted->pdata[i]);
        if (i + 1 < sorted->len && compare_counts(&sorted->pdata[i], &sorted->pdata[i + 1]) == 0)
            continue;
        if (chain->len > 1)
            pair_chain(chain, choices);
        g_ptr_array_set_size(chain, 0);
    }
}

/* It is read again and again, with no other read of its group between. */
static bool is_polled(const struct candidate *candidate, const GPtrArray *group)
{
    const struct clock_pair *lap = clock_pair_of(candidate->place, candidate->place);
    return lap && !has_any_between(lap, group);
}

static GPtrArray *unexplained(const GPtrArray *group)
{
    GPtrArray *rest = g_ptr_array_new();
    for (size_t i = 0; i < group->len; i++) {
        struct candidate *candidate = group->pdata[i];
        if (!candidate->starts && !candidate->stops && !is_polled(candidate, group))
            g_ptr_array_add(rest, candidate);
    }
    return rest;
}

static void pair_leftover(const GPtrArray *group, size_t index, GArray *choices)
{
    struct link link = link_to(group, index);
    if (link.stop->starts || link.stop->stops)
        return;
    bool has_own_start = link.spans && !link.start->starts && !link.start->stops;
    if (!is_polled(link.stop, group)) {
        if (link.spans && link.spans->totals[TOTAL_WORK])
            guess(choices, link.start, link.stop, !link.start->clues.is_listed);
    } else if (has_own_start && !link.stop->clues.is_listed) {
        guess(choices, link.start, link.stop, false);
    } else if (!link.stop->clues.is_condition) {
        guess(choices, link.stop, link.stop, !link.stop->clues.is_listed);
    }
}

void pair_by_order(const GPtrArray *group, GArray *choices)
{
    g_autoptr(GPtrArray) open = unexplained(group);
    pair_equal_counts(open, choices);
    g_autoptr(GPtrArray) rest = unexplained(group);
    if (rest->len > 1)
        pair_chain(rest, choices);
    for (size_t i = 0; i < group->len; i++)
        pair_leftover(group, i, choices);
}

#include "report/model/event_timers.h"

#include <math.h>

enum { CUDA_NOT_READY = 600 };

struct event_record {
    struct origin origin;
    struct moment *moment;
};

struct event_timer {
    struct timer timer;
    uint64_t awaited; /* the serial of the stop that was last found not ready */
    bool is_polled;
};

struct event_timers {
    struct trails *trails;
    GPtrArray *all;
    GHashTable *by_trails;
    GHashTable *timed_queues;
    uint64_t unchecked;
};

void *event_record_new(const struct call *call, struct moment *moment)
{
    return g_memdup2(&(struct event_record){call->origin, moment}, sizeof(struct event_record));
}

void event_record_free(void *record)
{
    moment_release(((struct event_record *)record)->moment);
    g_free(record);
}

struct event_timers *event_timers_new(struct trails *trails)
{
    const struct event_timers empty = {
        trails, timers_new(),
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        g_hash_table_new(NULL, NULL), 0};
    return g_memdup2(&empty, sizeof empty);
}

static struct event_timer *timer_of(struct event_timers *timers,
                                    const struct trail *const trails[3])
{
    g_autoptr(GBytes) key = g_bytes_new((const void *)trails, 3 * sizeof(void *));
    struct event_timer *timer = g_hash_table_lookup(timers->by_trails, key);
    if (timer)
        return timer;
    const struct trail *start = trails[0], *stop = trails[1], *reading = trails[2];
    const struct trail *other = start ? start : stop;
    timer = g_new0(struct event_timer, 1);
    timer->timer = (struct timer){
        .start = start,
        .stop = stop,
        .reading = reading,
        .parting = other ? trails_parting(other, start && stop ? stop : reading) : NO_PARTING};
    g_ptr_array_add(timers->all, timer);
    g_hash_table_insert(timers->by_trails, g_steal_pointer(&key), timer);
    return timer;
}

static double nanoseconds_in(const struct call *call, const struct step *exit)
{
    float milliseconds;
    memcpy(&milliseconds, &exit->result, sizeof milliseconds);
    bool is_given = !exit->status && call->node->function->fields->use == USE_RESULT;
    return is_given && isfinite(milliseconds) ? 1e6 * milliseconds : NAN;
}

static enum flaw_kind judge(const struct event *start, const struct event *stop, int64_t status)
{
    if (start->lacks_timing || stop->lacks_timing)
        return FLAW_UNTIMED;
    if (start->state == EVENT_UNRECORDED || stop->state == EVENT_UNRECORDED)
        return status ? FLAW_UNRECORDED : FLAW_KINDS;
    if (status == CUDA_NOT_READY)
        return FLAW_UNFINISHED;
    const struct event_record *first = start->memo, *second = stop->memo;
    if (status || !first || !second)
        return FLAW_KINDS;
    if (start->queue == stop->queue && first->moment->serial > second->moment->serial)
        return FLAW_REVERSED;
    enum certainty certainty = frontier_certainty(stop->frontier);
    return certainty == PROMISED ? FLAW_KINDS
           : certainty           ? FLAW_FINISHED_IN_PRACTICE
                                 : FLAW_FINISHED_BY_LUCK;
}

void event_timers_add(struct event_timers *event_timers, struct synchronisation *synchronisation,
                      const struct call *call, const struct step *exit)
{
    const struct event *events[2];
    const struct moment *moments[2];
    const struct trail *trails[3] = {[2] = trail_of_call(event_timers->trails, call->origin, NULL)};
    for (size_t i = 0; i < 2; i++) {
        events[i] = synchronisation_event(synchronisation,
                                          node_argument(call->node, PARAMETER_EVENT + (int)i));
        const struct event_record *record = events[i]->memo;
        moments[i] = record ? record->moment : NULL;
        trails[i] = record ? trail_of_call(event_timers->trails, record->origin, NULL) : NULL;
    }
    /* In a library's thread, or within one call of the program's, as when it chooses an algorithm
     */
    if (!trails[2]->count || (trails[0] && !trails[0]->count) || (trails[1] && !trails[1]->count) ||
        (trails[0] == trails[2] && trails[1] == trails[2]))
        return;
    enum flaw_kind flaw = judge(events[0], events[1], exit->status);
    if (flaw == FLAW_KINDS && (!moments[0] || !moments[1] || exit->status)) {
        event_timers->unchecked++;
        return;
    }
    struct event_timer *timer = timer_of(event_timers, trails);
    /* Asking again until the answer comes is a way to wait. */
    timer->is_polled |= moments[1] && timer->awaited == moments[1]->serial;
    if (flaw == FLAW_UNFINISHED && moments[1])
        timer->awaited = moments[1]->serial;
    if (timer->is_polled && flaw == FLAW_UNFINISHED)
        return;
    if (timer->is_polled && spans_flaw(&timer->timer.spans, FLAW_UNFINISHED))
        spans_clear(&timer->timer.spans);
    spans_add_events(&timer->timer.spans, moments[0], moments[1], nanoseconds_in(call, exit),
                     timer->is_polled && flaw == FLAW_FINISHED_BY_LUCK ? FLAW_KINDS : flaw);
    g_hash_table_add(event_timers->timed_queues, events[1]->queue);
    /* The answer proves as much as a query would. */
    if (!exit->status && events[1]->frontier)
        frontier_finish(events[1]->frontier, PROMISED);
}

uint64_t event_timers_finish(struct event_timers *event_timers, bool is_whole, GPtrArray *timers)
{
    for (size_t i = 0; i < event_timers->all->len; i++) {
        struct timer *timer = event_timers->all->pdata[i];
        /* Streams that run side by side may each have a timer. */
        for (enum flaw_kind kind = FLAW_ENCLOSES_PART; kind <= FLAW_ENCLOSES_OTHER_KIND; kind++) {
            const struct flaw *flaw = spans_flaw(&timer->spans, kind);
            if (flaw &&
                (!is_whole || g_hash_table_contains(event_timers->timed_queues, flaw->queue)))
                spans_forgive(&timer->spans, kind);
        }
        timer->count = timer->spans.count;
        timers_add(timers, timer);
    }
    uint64_t unchecked = event_timers->unchecked;
    g_ptr_array_unref(event_timers->all);
    g_hash_table_unref(event_timers->by_trails);
    g_hash_table_unref(event_timers->timed_queues);
    g_free(event_timers);
    return unchecked;
}

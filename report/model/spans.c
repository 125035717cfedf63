#include "report/model/spans.h"

#include <math.h>

/* Printing a line takes less. */
static const double trifle = 100e3;

static double after(uint64_t start, uint64_t end)
{
    return end > start ? (double)(end - start) : 0;
}

const struct flaw *spans_flaw(const struct spans *spans, enum flaw_kind kind)
{
    return spans->flaws && spans->flaws[kind].count ? &spans->flaws[kind] : NULL;
}

static void add_flaw(struct spans *spans, enum flaw_kind kind, const struct flaw *flaw)
{
    if (!spans->flaws)
        spans->flaws = g_new0(struct flaw, FLAW_KINDS);
    struct flaw *sum = &spans->flaws[kind];
    if (!sum->count) {
        *sum = *flaw;
        sum->work = flaw->work ? g_rc_box_acquire(flaw->work) : NULL;
        return;
    }
    sum->count += flaw->count;
    sum->measured += flaw->measured;
    sum->actual += flaw->actual;
    sum->excess += flaw->excess;
}

void spans_forgive(struct spans *spans, enum flaw_kind kind)
{
    if (spans->flaws) {
        g_clear_pointer(&spans->flaws[kind].work, g_rc_box_release);
        spans->flaws[kind].count = 0;
    }
}

void spans_clear(struct spans *spans)
{
    for (enum flaw_kind kind = 0; kind < FLAW_KINDS; kind++)
        spans_forgive(spans, kind);
    g_free(spans->flaws);
    *spans = (struct spans){0};
}

void spans_merge(struct spans *sum, const struct spans *spans)
{
    sum->first_serial =
        sum->count ? MIN(sum->first_serial, spans->first_serial) : spans->first_serial;
    sum->last_serial = MAX(sum->last_serial, spans->last_serial);
    sum->count += spans->count;
    sum->measured += spans->measured;
    sum->wall += spans->wall;
    sum->actual += spans->actual;
    for (enum total total = 0; total < TOTAL_COUNT; total++)
        sum->totals[total] += spans->totals[total];
    for (enum flaw_kind kind = 0; spans->flaws && kind < FLAW_KINDS; kind++)
        if (spans_flaw(spans, kind))
            add_flaw(sum, kind, &spans->flaws[kind]);
}

static struct spans one_span(const struct moment *start, const struct moment *stop, double measured)
{
    struct spans span = {.count = 1,
                         .measured = measured,
                         .wall = after(start->time, stop->time),
                         .first_serial = start->serial,
                         .last_serial = stop->serial};
    for (enum total total = 0; total < TOTAL_COUNT; total++)
        span.totals[total] = fmax(stop->totals[total] - start->totals[total], 0);
    return span;
}

static uint64_t end_of(const struct backlog *backlog, const struct moment *moment)
{
    return backlog->certainty ? MIN(backlog->latest.end, moment->time) : backlog->latest.end;
}

static bool is_inside(const struct backlog *backlog, const struct moment *start)
{
    return backlog->latest.serial > start->serial &&
           (!backlog->helper_since || backlog->helper_since > start->time);
}

/* The work that is least sure to be finished, and of that the last to end */
static const struct backlog *find_missed(const struct moment *start, const struct moment *stop)
{
    const struct backlog *worst = NULL;
    for (const struct backlog *at = stop->backlogs; at < stop->backlogs + stop->count; at++) {
        /* The program may have heard from a host function. The work's end is often an estimate. */
        bool was_signalled =
            at->is_signalled &&
            after(stop->time, at->latest.end) < trifle / 2 + after(start->time, stop->time) / 20;
        if (is_inside(at, start) && !was_signalled &&
            (!worst || at->certainty < worst->certainty ||
             (at->certainty == worst->certainty && at->latest.end > worst->latest.end)))
            worst = at;
    }
    return worst;
}

/* Until when the timer waited for that earlier work; 0 if it did not. */
static uint64_t awaited_until(const struct backlog *earlier, const struct moment *stop)
{
    uint64_t end = MIN(earlier->latest.end, stop->time);
    for (const struct backlog *at = stop->backlogs; at < stop->backlogs + stop->count; at++)
        if (at->latest.queue == earlier->latest.queue && !at->helper_since && !at->certainty)
            return at->finished.serial > earlier->finished.serial ? MIN(end, at->finished.end) : 0;
    return end;
}

static const struct backlog *find_earlier(const struct moment *start, const struct moment *stop,
                                          uint64_t *until)
{
    const struct backlog *latest = NULL;
    *until = start->time;
    for (const struct backlog *at = start->backlogs; at < start->backlogs + start->count; at++) {
        uint64_t end = at->helper_since || at->certainty ? 0 : awaited_until(at, stop);
        if (end > *until) {
            *until = end;
            latest = at;
        }
    }
    return latest;
}

static uint64_t last_end(const struct moment *moment)
{
    uint64_t end = 0;
    for (size_t i = 0; i < moment->count; i++)
        if (!moment->backlogs[i].helper_since)
            end = MAX(end, end_of(&moment->backlogs[i], moment));
    return end;
}

/* What a wall clock would read with a wait for the device before each of its two reads */
static double mended(const struct moment *start, const struct spans *span, uint64_t held_until,
                     uint64_t end)
{
    if (held_until <= start->time)
        return after(start->time, end);
    double lead = after(start->time, MIN(start->next_step, held_until));
    double host = span->wall - span->totals[TOTAL_WAITING];
    /* A full queue holds launches up, as a wait would. */
    if (start->next_start > start->time + (uint64_t)span->wall)
        host -= span->totals[TOTAL_IN_CALLS] - span->totals[TOTAL_WAITING];
    return fmax(host, lead + after(held_until, end));
}

static struct flaw flaw_about(const struct backlog *backlog, const struct spans *span,
                              double excess)
{
    return (struct flaw){.count = 1,
                         .measured = span->measured,
                         .actual = span->actual,
                         .excess = excess,
                         .work = backlog ? backlog->note : NULL,
                         .queue = backlog ? backlog->latest.queue : NULL};
}

double spans_without(const struct spans *spans, double host_time)
{
    double device_time = spans->totals[TOTAL_TRANSFERS] + spans->totals[TOTAL_COMPUTE];
    return isnan(spans->actual) ? NAN
                                : fmax(spans->actual - host_time, fmin(spans->actual, device_time));
}

void spans_add(struct spans *spans, const struct moment *start, const struct moment *stop,
               double measured)
{
    struct spans span = one_span(start, stop, measured);
    uint64_t held_until;
    const struct backlog *missed = find_missed(start, stop),
                         *earlier = find_earlier(start, stop, &held_until);
    uint64_t end = missed ? MAX(end_of(missed, stop), stop->time) : stop->time;
    /* Work that queued behind earlier work is held until the device has gone over to it. */
    if (span.totals[TOTAL_WORK])
        held_until =
            MAX(held_until,
                MIN(start->next_start, last_end(start) > start->next_step ? end : last_end(start)));
    bool is_unknown = missed && !missed->certainty && span.totals[TOTAL_UNTIMED_WORK];
    span.actual = is_unknown ? NAN : mended(start, &span, held_until, end);
    double with_own_time = span.actual;
    span.actual = spans_without(&span, span.totals[TOTAL_OWN]);
    spans_merge(spans, &span);

    if (missed) {
        double beyond = fmin(after(stop->time, end), span.actual);
        struct flaw flaw = flaw_about(missed, &span, is_unknown ? NAN : beyond);
        if (stop->wait.time > start->time)
            flaw.wait = stop->wait;
        add_flaw(spans, missed->certainty ? FLAW_SAVED : FLAW_MISSED, &flaw);
    }
    if (earlier) {
        struct flaw flaw = flaw_about(earlier, &span, after(start->time, end) - with_own_time);
        flaw.wait = stop->wait;
        add_flaw(spans, FLAW_EARLIER, &flaw);
    }
}

static unsigned kinds_since(const struct backlog *backlog, const struct moment *start)
{
    unsigned kinds = 0;
    for (unsigned kind = 0; kind < KINDS_OF_WORK; kind++)
        kinds |= (unsigned)(backlog->serials[kind] > start->serial) << kind;
    return kinds;
}

/* Sets `left_out` to the last work to end of that which the second event does not follow. */
static enum flaw_kind judge_enclosure(const struct moment *start, const struct moment *stop,
                                      const struct backlog **left_out)
{
    unsigned enclosed = 0, omitted = 0;
    for (const struct backlog *at = stop->backlogs; at < stop->backlogs + stop->count; at++) {
        unsigned kinds = kinds_since(at, start);
        bool is_enclosed = at->is_enclosed || at->certainty;
        *(is_enclosed ? &enclosed : &omitted) |= kinds;
        if (kinds && !is_enclosed && (!*left_out || at->latest.end > (*left_out)->latest.end))
            *left_out = at;
    }
    if (!omitted)
        return FLAW_KINDS;
    return !enclosed            ? FLAW_ENCLOSES_NOTHING
           : enclosed & omitted ? FLAW_ENCLOSES_PART
                                : FLAW_ENCLOSES_OTHER_KIND;
}

void spans_add_events(struct spans *spans, const struct moment *start, const struct moment *stop,
                      double measured, enum flaw_kind flaw)
{
    bool is_pair = start && stop && start->thread == stop->thread && start->serial <= stop->serial;
    struct spans span = is_pair ? one_span(start, stop, measured)
                                : (struct spans){.count = 1, .measured = measured};
    const struct backlog *left_out = NULL;
    enum flaw_kind enclosure = is_pair ? judge_enclosure(start, stop, &left_out) : FLAW_KINDS;
    span.actual = left_out ? NAN : measured;
    if (isnan(span.actual) && is_pair && !span.totals[TOTAL_UNTIMED_WORK])
        span.actual = after(MAX(start->time, last_end(start)), MAX(stop->time, last_end(stop)));
    spans_merge(spans, &span);

    const struct flaw found = flaw_about(left_out, &span, NAN);
    if (flaw != FLAW_KINDS)
        add_flaw(spans, flaw, &found);
    if (enclosure != FLAW_KINDS)
        add_flaw(spans, enclosure, &found);
}

double spans_covered(const struct spans *spans, enum covered part)
{
    const double *totals = spans->totals;
    const double sums[COVERED_PARTS] = {totals[TOTAL_TRANSFERS], totals[TOTAL_COMPUTE],
                                        totals[TOTAL_SETUP],
                                        fmax(spans->wall - totals[TOTAL_IN_CALLS], 0)};
    return part <= COVERED_COMPUTE && totals[TOTAL_UNTIMED_WORK]
               ? NAN
               : sums[part] / (double)spans->count;
}

bool spans_are_trifling(const struct spans *spans)
{
    return !spans->totals[TOTAL_WORK] && spans->wall < trifle * (double)spans->count;
}

bool spans_only_wait(const struct spans *spans)
{
    return !spans->totals[TOTAL_WORK] && spans->totals[TOTAL_WAITING] &&
           spans_covered(spans, COVERED_HOST) < trifle;
}

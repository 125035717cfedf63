#include "report/model/audit.h"

#include <math.h>

#include "report/model/event_timers.h"
#include "report/model/pairing.h"
#include "report/model/walk.h"
#include "report/read/source_text.h"

/* The reading of one trace */
struct hearing {
    struct audit *audit;
    const struct trace *trace;
    struct synchronisation *synchronisation;
    struct moments *moments;
    struct clock_places *places;
    struct event_timers *event_timers;
    bool is_blind; /* a thread's record has ended early, so its later waits are not known */
    bool has_package_reads;
    double ticks_a_second;
};

static void leave_unchecked(struct audit *audit, const char *sentence)
{
    const char *name = safe_name(sentence, strlen(sentence));
    if (!g_ptr_array_find(audit->unchecked, name, NULL))
        g_ptr_array_add(audit->unchecked, (void *)name);
}

static bool can_judge(struct hearing *hearing)
{
    if (hearing->is_blind)
        leave_unchecked(hearing->audit, "Timers after the end of a thread's record: the trace is "
                                        "incomplete, and that thread may have waited since.");
    return !hearing->is_blind;
}

static void hear_clock(struct hearing *hearing, const struct lane *lane)
{
    const struct clock_read *read = &lane->reader.clock_read;
    const struct trail *trail =
        read->source ? trail_of_clock_read(hearing->audit->trails, read) : NULL;
    if (!trail && read->python_frame && !hearing->has_package_reads) {
        hearing->has_package_reads = true;
        leave_unchecked(hearing->audit, "Reads of clocks within installed Python packages.");
    }
    if (!trail || !can_judge(hearing))
        return;
    const struct counter_watch *watch = &hearing->trace->process.counter_watch;
    if (read->source == SOURCE_COUNTER && read->count)
        hearing->ticks_a_second =
            1e9 * (double)(read->value - watch->ticks) / (double)(lane->step.time - watch->time);
    if (!clock_places_add(hearing->places, trail, read,
                          read->count ? moments_take(hearing->moments, lane, NULL) : NULL))
        leave_unchecked(hearing->audit,
                        "Reads of clocks from more than 4,096 different stacks in a process.");
}

static void hear_exit(struct hearing *hearing, const struct lane *lane, const struct call *call,
                      const struct device_time *time)
{
    bool is_driver = call->node->function->library == LIBRARY_DRIVER;
    struct effect effect = {0};
    if (is_driver)
        effect = synchronisation_leave(hearing->synchronisation, lane, call, time);
    moments_leave(hearing->moments, lane, call, &effect);
    if (effect.event && !effect.event->lacks_timing)
        effect.event->memo =
            event_record_new(call, moments_take(hearing->moments, lane, effect.event->frontier));
    if (effect.is_unordered)
        leave_unchecked(hearing->audit,
                        "Ordering through stream memory operations, such as cuStreamWaitValue32.");
    if (is_driver && call->role == ROLE_ELAPSED_TIME && call->ending == STEP_LEAVE &&
        can_judge(hearing))
        event_timers_add(hearing->event_timers, hearing->synchronisation, call, &lane->step);
}

static void hear(void *data, const struct lane *lane, const struct call *call,
                 const struct device_time *time)
{
    struct hearing *hearing = data;
    switch (lane->step.kind) {
    case STEP_ENTER:
        moments_enter(hearing->moments, lane, call);
        if (call->node->function->library == LIBRARY_DRIVER)
            synchronisation_enter(hearing->synchronisation, lane, call);
        break;
    case STEP_LEAVE:
    case STEP_ABANDON: hear_exit(hearing, lane, call, time); break;
    case STEP_CLOCK: hear_clock(hearing, lane); break;
    case STEP_END: hearing->is_blind |= lane->reader.time && !trace_is_whole(hearing->trace); break;
    case STEP_CAPTURED: break;
    }
}

static bool go_on(void *data, const struct call *call)
{
    (void)data, (void)call;
    return true;
}

static void scale_to_nanoseconds(struct timer *timer, double ticks_a_second)
{
    timer->ticks_a_second = ticks_a_second;
    timer->spans.measured *= 1e9 / ticks_a_second;
    for (enum flaw_kind kind = 0; timer->spans.flaws && kind < FLAW_KINDS; kind++)
        timer->spans.flaws[kind].measured *= 1e9 / ticks_a_second;
}

static enum cover cover_of(const struct spans *cpu, const GPtrArray *timers)
{
    enum cover cover = COVER_NONE;
    for (size_t i = 0; i < timers->len; i++) {
        const struct timer *other = timers->pdata[i];
        const struct spans *wall = &other->spans;
        /* An event's record is an operation itself. */
        uint64_t slack = other->source ? 0 : 1;
        if (!source_is_cpu_time(other->source) && wall->first_serial <= cpu->first_serial + slack &&
            wall->last_serial + slack >= cpu->last_serial &&
            wall->totals[TOTAL_WORK] >= cpu->totals[TOTAL_WORK])
            cover = MAX(cover, wall->totals[TOTAL_WORK] == cpu->totals[TOTAL_WORK] ? COVER_SAME
                                                                                   : COVER_WIDER);
    }
    return cover;
}

static void note_what_is_unseen(struct audit *audit, const struct process *process)
{
    if (!process->has_clock_reads)
        leave_unchecked(audit,
                        "Host timers: this trace was recorded without the program's clocks.");
    else if (!process->counter_watch.ticks)
        leave_unchecked(audit,
                        "Timers that use RDTSC or RDTSCP: a plain recording cannot see them. "
                        "On x86-64, gputrace check -- PROGRAM and " SETTING_CHECK "=1 do.");
    else if (process->counter_watch.missed)
        leave_unchecked(audit, "Some of the program's RDTSC or RDTSCP instructions: they could not "
                               "be watched safely.");
    if (process->clock == DEVICE_CLOCK_NONE)
        leave_unchecked(audit, "How much a timer misses, and earlier work that it includes: device "
                               "times were not recorded.");
}

static GPtrArray *find_timers(struct hearing *hearing)
{
    struct audit *audit = hearing->audit;
    bool is_whole = trace_is_whole(hearing->trace);
    GPtrArray *timers = timers_new();
    if (pair_clock_reads(hearing->places, is_whole, timers))
        leave_unchecked(audit, "Reads of a clock for which no second read was found in the same "
                               "thread and function.");
    if (event_timers_finish(hearing->event_timers, is_whole, timers))
        leave_unchecked(audit, "Elapsed times of events that a graph or another process records.");
    for (size_t i = 0; i < timers->len; i++) {
        struct timer *timer = timers->pdata[i];
        if (timer->source == SOURCE_COUNTER) {
            scale_to_nanoseconds(timer, hearing->ticks_a_second);
            leave_unchecked(audit, "The program's own conversion of RDTSC ticks to seconds.");
        }
        if (source_is_cpu_time(timer->source)) {
            bool may_be_cut_off = !is_whole && timer->count < 2;
            timer->cover = may_be_cut_off ? COVER_SAME : cover_of(&timer->spans, timers);
        }
        if (timer->doubt == DOUBT_CUT)
            leave_unchecked(audit, "Timers whose reads might pair otherwise in the whole trace.");
    }
    return timers;
}

static GPtrArray *hear_trace(struct audit *audit, struct trace *trace)
{
    struct hearing hearing = {.audit = audit,
                              .trace = trace,
                              .synchronisation = synchronisation_new(event_record_free),
                              .places = clock_places_new(),
                              .event_timers = event_timers_new(audit->trails),
                              .ticks_a_second = NAN};
    hearing.moments =
        moments_new(synchronisation_ordering(hearing.synchronisation), trace->process.pid);
    g_autoptr(GPtrArray) streams = g_ptr_array_new_with_free_func(g_free);
    struct device_times *times = device_times_read(trace);
    struct billing *billing =
        billing_new(trace, device_times_devices(times), streams_new(streams, ""));
    walk_calls(trace, audit->run->dictionary, times, billing,
               &(struct call_visitor){.leave = go_on, .follow = hear, .data = &hearing});
    billing_finish(billing, (double[WALL_PARTS]){0});
    device_times_free(times);
    mapping_rest(trace->mapping);

    note_what_is_unseen(audit, &trace->process);
    GPtrArray *timers = find_timers(&hearing);
    clock_places_free(hearing.places);
    moments_free(hearing.moments);
    synchronisation_free(hearing.synchronisation);
    return timers;
}

static const void *lines_of(const struct trail *trail)
{
    return trail ? trail->lines : NULL;
}

/* Processes and the copies of an unrolled loop have their timers in common. */
static void merge_timers(GPtrArray *all, GHashTable *by_lines, const GPtrArray *timers)
{
    for (size_t i = 0; i < timers->len; i++) {
        const struct timer *timer = timers->pdata[i];
        const void *lines[] = {lines_of(timer->start), lines_of(timer->stop),
                               lines_of(timer->reading), GUINT_TO_POINTER(timer->source),
                               GUINT_TO_POINTER(timer->doubt == DOUBT_CUT)};
        g_autoptr(GBytes) key = g_bytes_new((const void *)lines, sizeof lines);
        struct timer *known = g_hash_table_lookup(by_lines, key);
        if (!known) {
            g_hash_table_insert(by_lines, g_steal_pointer(&key), timers_add(all, timer));
            continue;
        }
        spans_merge(&known->spans, &timer->spans);
        known->count += timer->count;
        known->doubt = MIN(known->doubt, timer->doubt);
    }
}

static const struct site *first_site(const struct timer *timer)
{
    return trail_site(timer->start ? timer->start : timer->reading, timer->parting);
}

static int compare_lines(const void *left, const void *right)
{
    return sites_compare(first_site(*(struct timer *const *)left),
                         first_site(*(struct timer *const *)right));
}

static void note_missing_lines(struct run *run, const GPtrArray *timers)
{
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < timers->len; i++) {
        const struct timer *timer = timers->pdata[i];
        const struct site *site = trail_site(timer->stop, timer->parting);
        if (site && site->lacks_lines && g_hash_table_add(told, site->module))
            run_note_module(run, site->module);
        const char *file = site ? site->location.file : NULL;
        if (file && g_hash_table_add(told, (void *)file) && source_has_changed(file))
            run_note(run, "%s has changed since the run, so its text was not used.", file);
    }
}

struct audit *audit_run(struct run *run, char *const *skipped_frames)
{
    struct audit *audit = g_new(struct audit, 1);
    *audit = (struct audit){.run = run,
                            .timers = timers_new(),
                            .unchecked = g_ptr_array_new(),
                            .sites = sites_new(skipped_frames)};
    audit->trails = trails_new(audit->sites);
    g_autoptr(GHashTable) by_lines =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    uint64_t last_start = 0;
    for (size_t i = 0; i < run->traces->len; i++)
        last_start = MAX(last_start, ((struct trace *)run->traces->pdata[i])->process.started_date);
    sources_date_from(last_start);
    for (size_t i = 0; i < run->traces->len; i++) {
        g_autoptr(GPtrArray) timers = hear_trace(audit, run->traces->pdata[i]);
        merge_timers(audit->timers, by_lines, timers);
    }
    g_ptr_array_sort(audit->timers, compare_lines);
    audit->is_complete = run_assess(run);
    note_missing_lines(run, audit->timers);
    return audit;
}

void audit_free(struct audit *audit)
{
    g_ptr_array_unref(audit->timers);
    g_ptr_array_unref(audit->unchecked);
    trails_free(audit->trails);
    sites_free(audit->sites);
    g_free(audit);
}

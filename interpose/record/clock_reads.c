#include "interpose/record/clock_reads.h"

#include <errno.h>
#include <sys/param.h>

#include "interpose/record/clock_callers.h"
#include "interpose/record/host_clock.h"

/* A run that goes round more places than are remembered writes only its latest reads after these.
 */
enum { MOST_WRITTEN_IN_A_RUN = 256 };

_Atomic uint64_t clock_reads_process_run;
_Atomic clockid_t clock_reads_collector_clock;

/* A library reads clocks for itself, all but magma_sync_wtime. */
static bool is_inside_library(const struct recorder *recorder, const struct call_frame *frame)
{
    const struct open_call *outermost = recorder->open;
    if (!recorder->depth || outermost->position < (uintptr_t)(frame + 1))
        return false;
    return outermost->binding->library != LIBRARY_MAGMA || outermost->binding->role != ROLE_WAIT;
}

static struct clock_site *find_known(struct recorder *recorder, const struct clock_read *read)
{
    struct clock_sites *sites = &recorder->clock_sites;
    uint64_t glance = read->is_python ? python_glance() : 0;
    for (size_t i = 0; i < MIN(sites->added, CLOCK_SITES); i++)
        if (sites->all[i].python_glance == glance &&
            clock_site_matches(&sites->all[i], read->source, read->frame))
            return &sites->all[i];
    return NULL;
}

static struct clock_site *remember(struct recorder *recorder, const struct clock_site *found)
{
    struct clock_sites *sites = &recorder->clock_sites;
    for (struct clock_site *site = sites->all; site < sites->all + CLOCK_SITES; site++) {
        if (site->source == found->source && site->frame == found->frame &&
            site->python_frame == found->python_frame) {
            site->stack = found->stack;
            site->python_glance = found->python_glance;
            return site;
        }
    }
    if (sites->written < MOST_WRITTEN_IN_A_RUN)
        recorder_write_reads(recorder);
    return memcpy(&sites->all[sites->added++ % CLOCK_SITES], found, sizeof *found);
}

/* The interpreter reads clocks for its locks and sleeps too. Its innermost frames tell which it is,
 * so only they are cached; the site's hash says whether the script asked. */
static const struct cached_stack *unwind_interpreter(struct definitions *definitions,
                                                     const struct clock_read *read)
{
    enum { FRAMES = 5 };
    struct unwound *stack = &definitions->unwound;
    struct site site = {0};
    unwind(read->frame, 0, stack);
    size_t count = 0;
    while (count < MIN(stack->frame_count, FRAMES) && !site.hash)
        site.hash = python_is_clock_function(function_around(stack->addresses[count++]));
    unwound_keep_innermost(stack, count);
    return stack_cache_add(&definitions->stacks, read->frame, read->return_address, stack, &site);
}

/* A search that checks its deadline as it recurses has no end of stacks. The timers around it are
 * nearer the top. */
static void count_new_stack(struct clock_sites *sites, const struct clock_read *read)
{
    enum { MANY = 512 };
    if (++sites->unwound % MANY > MANY / 2)
        sites->shallowest = MAX(sites->shallowest, (uintptr_t)read->frame);
    else if (sites->unwound % MANY == 0)
        sites->horizon = sites->shallowest;
}

static struct clock_site *define(struct recorder *recorder, const struct clock_read *read)
{
    struct definitions *definitions = &recorder->definitions;
    recorder_prepare(recorder);
    struct clock_site site = {
        .source = read->source,
        .stack = stack_cache_find(&definitions->stacks, read->frame, read->return_address)};
    if (!site.stack && is_in_signal_handler())
        return NULL;
    if (!read->is_python) {
        if (!site.stack)
            count_new_stack(&recorder->clock_sites, read);
        site.frame =
            site.stack
                ? site.stack->site.frame
                : define_site(definitions, read->frame, read->return_address, 0, &site.stack).frame;
        return site.frame ? remember(recorder, &site) : NULL;
    }
    if (!site.stack)
        site.stack = unwind_interpreter(definitions, read);
    if (!site.stack || !site.stack->site.hash || !python_read_stack(&recorder->python))
        return NULL;
    site.python_glance = python_glance();
    site.python_frame = define_python_stack(definitions, &recorder->python);
    return remember(recorder, &site);
}

static struct clock_site *locate(const struct clock_read *read)
{
    struct recorder *recorder = thread_recorder;
    if (recorder && !read->is_python && (uintptr_t)read->frame <= recorder->clock_sites.horizon)
        return NULL;
    struct clock_site *site = recorder ? find_known(recorder, read) : NULL;
    if (site)
        return site;
    int saved_errno = errno;
    if (recorder || (!is_in_signal_handler() && (recorder = recorder_take_for_reads()))) {
        recorder_set_busy(recorder, read->frame);
        uint64_t start = thread_clock_now(&recorder->clock);
        site = define(recorder, read);
        /* After the read, the writing counts all the time since. */
        if (!site || !recorder->clock_sites.follows_calls)
            recorder->own_time += thread_clock_now(&recorder->clock) - start;
        recorder_set_busy(recorder, NULL);
    }
    errno = saved_errno;
    return site;
}

static void disown(struct recorder *recorder, struct clock_read *read)
{
    if (recorder)
        recorder->clock_sites.other_dates += source_tells_date(read->source);
    read->source = SOURCE_NONE;
}

void clock_read_prepare(struct clock_read *read)
{
    struct recorder *recorder = thread_recorder;
    enum clock_caller caller = CALLER_LIBRARY;
    if (read->source &&
        !(recorder && (recorder->busy_with || is_inside_library(recorder, read->frame))))
        caller = clock_caller_at(read->return_address);
    read->is_python = caller == CALLER_PYTHON;
    /* Our own time should stay outside the program's timers: before a read that may start one, and
     * after one that may stop one. */
    bool may_stop = recorder && recorder->clock_sites.follows_calls;
    if (caller < CALLER_PROGRAM || (!may_stop && !(read->site = locate(read))))
        disown(recorder, read);
}

/* Writes a site's first read of a run, after those that came before it. */
static void write_first(struct recorder *recorder, struct clock_site *site,
                        const struct clock_site *read)
{
    struct clock_sites *sites = &recorder->clock_sites;
    int saved_errno = errno;
    recorder_set_busy(recorder, read);
    recorder_join_trace(recorder);
    if (sites->process_run != clock_reads_process_run)
        recorder_end_run(recorder);
    bool may_write = sites->written < MOST_WRITTEN_IN_A_RUN;
    if (may_write)
        recorder_write_reads(recorder);
    if (source_is_process_time(site->source) && clock_reads_collector_clock)
        site->own_cpu_time = MAX(site->own_cpu_time, nanoseconds_on(clock_reads_collector_clock));
    clock_site_take(recorder, site, read->time, read->value, read->destination);
    if (may_write)
        recorder_write_reads(recorder);
    site->run = sites->run + 1;
    sites->process_run = clock_reads_process_run;
    if (!(sites->process_run & 1))
        sites->process_run = atomic_fetch_or(&clock_reads_process_run, 1) | 1;
    recorder->own_time += thread_clock_now(&recorder->clock) - read->time;
    recorder_set_busy(recorder, NULL);
    errno = saved_errno;
}

void clock_read_record(struct clock_read *read, uint64_t value, const void *destination)
{
    struct recorder *recorder = thread_recorder;
    uint64_t time = thread_clock_now(&recorder->clock);
    struct clock_sites *sites = &recorder->clock_sites;
    struct clock_site *site = read->site ? read->site : locate(read);
    if (!site) {
        disown(recorder, read);
        return;
    }
    if (site->run == sites->run + 1 &&
        (site == sites->latest ||
         sites->process_run ==
             atomic_load_explicit(&clock_reads_process_run, memory_order_relaxed)))
        clock_site_take(recorder, site, time, value, destination);
    else
        write_first(recorder, site,
                    &(struct clock_site){.time = time, .value = value, .destination = destination});
    sites->latest = site;
    sites->follows_calls = false;
}

/* The read into that very variable, or else the latest of that second, if no library has read the
 * date since */
static struct clock_site *source_of_date(struct clock_sites *sites, const time_t *seconds)
{
    struct clock_site *best = NULL;
    for (struct clock_site *site = sites->all; site < sites->all + CLOCK_SITES; site++) {
        if (!source_tells_date(site->source) || site->value / SECOND != (uint64_t)*seconds ||
            (site->destination != seconds && site->other_dates != sites->other_dates))
            continue;
        int order = best ? (site->destination == seconds) - (best->destination == seconds) : 1;
        if (order > 0 || (order == 0 && site->time > best->time))
            best = site;
    }
    return best;
}

void clock_reads_note_date(const time_t *seconds)
{
    struct recorder *recorder = thread_recorder;
    if (!recorder || recorder->busy_with || recorder->depth)
        return;
    struct clock_site *site = source_of_date(&recorder->clock_sites, seconds);
    if (!site || site->is_date)
        return;
    int saved_errno = errno;
    recorder_set_busy(recorder, &saved_errno);
    site->is_date = true;
    recorder_write_date(recorder, site);
    recorder_set_busy(recorder, NULL);
    errno = saved_errno;
}

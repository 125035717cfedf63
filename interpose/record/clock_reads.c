#include "interpose/record/clock_reads.h"

#include <errno.h>
#include <sys/param.h>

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
    uint64_t glance = read->caller == CALLER_PYTHON ? python_glance() : 0;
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

/* The interpreter reads clocks for its locks and sleeps too, and a runtime for libraries. Gives how
 * many frames tell whom a read is for, and sets `is_programs`. */
static size_t find_client(const struct unwound *stack, enum clock_caller caller, bool *is_programs)
{
    enum { INTERPRETER_FRAMES = 5 };
    size_t count = 0;
    if (caller == CALLER_PYTHON) {
        while (count < MIN(stack->frame_count, INTERPRETER_FRAMES) && !*is_programs)
            *is_programs = python_is_clock_function(function_around(stack->addresses[count++]));
    } else {
        while (count < stack->frame_count && caller == CALLER_RUNTIME)
            caller = clock_caller_at(stack->addresses[count++]);
        *is_programs = caller == CALLER_PROGRAM;
    }
    return count;
}

/* Caches those frames alone, without a definition, unless the whole stack is wanted. The site's
 * hash says whether the read is the program's. */
static const struct cached_stack *screen(struct definitions *definitions,
                                         const struct clock_read *read)
{
    struct unwound *stack = &definitions->unwound;
    bool is_programs = false;
    unwind(read->frame, 0, stack);
    unwound_keep_innermost(stack, find_client(stack, read->caller, &is_programs));
    if (is_programs && read->caller == CALLER_RUNTIME)
        return NULL;
    return stack_cache_add(&definitions->stacks, read->frame, read->return_address, stack,
                           &(struct site){.hash = is_programs});
}

/* A search that checks its deadline as it recurses has no end of stacks. The timers around it are
 * nearer the top. */
static void count_new_stack(struct novelty *novelty, uintptr_t height)
{
    enum { MANY = 512 };
    if (++novelty->count % MANY > MANY / 2)
        novelty->highest = MAX(novelty->highest, height);
    else if (novelty->count % MANY == 0)
        novelty->horizon = novelty->highest;
}

static bool define_native(struct recorder *recorder, const struct clock_read *read,
                          struct clock_site *site)
{
    if (site->stack)
        return (site->frame = site->stack->site.frame);
    count_new_stack(&recorder->clock_sites.native, (uintptr_t)read->frame);
    site->frame =
        define_site(&recorder->definitions, read->frame, read->return_address, 0, &site->stack)
            .frame;
    return site->frame;
}

static bool define_python(struct recorder *recorder, struct clock_site *site)
{
    if (!site->stack || !site->stack->site.hash || !python_read_stack(&recorder->python))
        return false;
    uintptr_t height = MAX_PYTHON_FRAMES + 1 - recorder->python.count;
    if (height <= recorder->clock_sites.python.horizon)
        return false;
    uint32_t known = recorder->definitions.table.count;
    site->python_glance = python_glance();
    site->python_frame = define_python_stack(&recorder->definitions, &recorder->python);
    if (site->python_frame > known)
        count_new_stack(&recorder->clock_sites.python, height);
    return true;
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
    /* Within magma_sync_wtime, it is known who asked. */
    bool is_python = read->caller == CALLER_PYTHON;
    if (!site.stack && (is_python || (read->caller == CALLER_RUNTIME && !recorder->depth)))
        site.stack = screen(definitions, read);
    bool is_programs =
        is_python ? define_python(recorder, &site) : define_native(recorder, read, &site);
    return is_programs ? remember(recorder, &site) : NULL;
}

static struct clock_site *locate(const struct clock_read *read)
{
    struct recorder *recorder = thread_recorder;
    if (recorder && read->caller != CALLER_PYTHON &&
        (uintptr_t)read->frame <= recorder->clock_sites.native.horizon)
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
    read->caller = caller;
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

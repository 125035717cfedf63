/* Records the program's reads of clocks. It may be entered from a signal handler or an allocator,
 * so it never calls malloc. */
#pragma once

#include <stdatomic.h>
#include <time.h>

#include "interpose/record/clock_callers.h"
#include "interpose/record/clock_records.h"

/* A read that is under way */
struct clock_read {
    enum clock_source source; /* SOURCE_NONE once it is known to be no timer's */
    const struct call_frame
        *frame; /* of which only the end is real: the caller's stack starts there */
    uintptr_t return_address;
    struct clock_site *site;
    enum clock_caller caller;
    bool is_repeat; /* of the thread's latest read */
};

/* These two are for a read that is no repeat. */
void clock_read_prepare(struct clock_read *read);
void clock_read_record(struct clock_read *read, uint64_t value, const void *destination);

static inline bool clock_site_matches(const struct clock_site *site, enum clock_source source,
                                      const struct call_frame *frame)
{
    return site->source == source && site->stack && stack_still_holds(site->stack, frame);
}

static inline __attribute__((always_inline)) struct clock_read
clock_read_begin(enum clock_source source, const struct call_frame *frame, uintptr_t return_address)
{
    struct clock_read read = {source, frame, return_address, NULL, CALLER_UNKNOWN, false};
    struct recorder *recorder = thread_recorder;
    struct clock_site *latest = recorder ? recorder->clock_sites.latest : NULL;
    if (latest && clock_site_matches(latest, source, frame) &&
        (!latest->python_frame || python_glance() == latest->python_glance)) {
        read.site = latest;
        read.is_repeat = true;
    } else {
        clock_read_prepare(&read);
    }
    return read;
}

static inline void clock_site_take(const struct recorder *recorder, struct clock_site *site,
                                   uint64_t time, uint64_t value, const void *destination)
{
    site->unwritten++;
    site->time = time;
    site->value = value;
    site->destination = destination;
    site->own_time = recorder->own_time;
    site->other_dates = recorder->clock_sites.other_dates;
}

/* `destination` is where the program had the value put, or NULL. */
static inline __attribute__((always_inline)) void
clock_read_end(struct clock_read *read, uint64_t value, const void *destination)
{
    if (read->is_repeat)
        clock_site_take(thread_recorder, read->site, thread_clock_now(&thread_recorder->clock),
                        value, destination);
    else if (read->source)
        clock_read_record(read, value, destination);
}

/* Somebody has made a date of that value. */
void clock_reads_note_date(const time_t *seconds);

/* The processor time of our own thread, which is taken off the process's; 0 without one */
extern _Atomic clockid_t clock_reads_collector_clock;

/* Odd from when any thread has written a read until any makes a call. So a thread that only times
 * the others' calls sees its runs end, and a call need not write to shared memory. */
extern _Atomic uint64_t clock_reads_process_run;

/* Call it before recording a call. */
static inline void clock_reads_note_call(struct recorder *recorder)
{
    uint64_t run = atomic_load_explicit(&clock_reads_process_run, memory_order_relaxed);
    if (run & 1)
        atomic_compare_exchange_strong(&clock_reads_process_run, &run, run + 1);
    if (recorder->clock_sites.latest) {
        recorder_end_run(recorder);
        recorder->clock_sites.follows_calls = true;
    }
}

/* The trace's beginning and end, and what it says about the process as a whole. */
#pragma once

#include "interpose/record/trace_file.h"
#include "schema/trace/clock_read.h"

/* The run's wall time counts from here, or from a call that comes sooner. */
void process_note_start(void);

/* Opens the trace on first use. False if calls cannot be recorded. */
bool process_open_trace(void);

bool process_has_trace(void);

/* Tells the user and the trace, once, that trace_file_problem has ended the recording. */
void process_admit_stop(void);

/* Tells the user and the trace why events time the device, and not CUPTI. */
void process_admit_other_clock(const char *reason);

static inline bool process_is_recording(void)
{
    if (!atomic_load_explicit(&trace_file_problem, memory_order_relaxed))
        return true;
    process_admit_stop();
    return false;
}

/* False without a trace, and in the child of a vfork. */
bool process_owns_trace(void);

/* Goes into the trace when that opens, and again whenever this is called. */
void process_note_counter_watch(const struct counter_watch *watch);

/* Marks the end. Calls from later destructors are still recorded. */
void process_end_trace(bool is_normal);

/* Takes that mark back, after an exec that failed. */
void process_resume_trace(void);

void process_restart_in_child(void);

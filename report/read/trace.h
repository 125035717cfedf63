/* One trace: its process, and each writer's chunks as far as they are intact. */
#pragma once

#include "report/read/records.h"
#include "schema/settings.h"
#include "schema/trace/clock_read.h"

struct process {
    uint64_t pid;
    uint64_t started;      /* on the trace's clock */
    uint64_t started_date; /* nanoseconds since 1970 */
    uint64_t clock;        /* an enum device_clock */
    const char *run;
    const char *program;
    const char *host;
    const char *rank;
    const char *version;
    uint64_t ended;            /* 0 unless it ended normally */
    const char *stop_reason;   /* NULL unless recording stopped early */
    const char *why_not_cupti; /* NULL unless it was wanted, and events served instead */
    bool has_clock_reads;      /* it was recorded by a release that sees them */
    struct counter_watch counter_watch;
};

struct trace {
    char *path;
    struct mapping *mapping;
    struct span bytes;
    struct span sealed_frames; /* empty unless it is the first trace of a sealed file */
    struct process process;
    GPtrArray *writers; /* by number: an array of spans, or NULL */
    bool is_cut;
    bool is_damaged;
};

/* Reads only what says whose trace it is. `bytes` lie in `mapping`. */
struct trace *trace_open(const char *path, struct mapping *mapping, struct span bytes,
                         GError **error);

/* Finds and verifies all its chunks. */
void trace_load(struct trace *trace);

static inline bool trace_is_whole(const struct trace *trace)
{
    return trace->process.ended && !trace->process.stop_reason && !trace->is_cut &&
           !trace->is_damaged;
}

struct records trace_records(const struct trace *trace, size_t writer);
void trace_close(struct trace *trace);

/* Adds calls up into the figures of one row. */
#pragma once

#include "report/model/call.h"
#include "report/model/histogram.h"

enum statistic { STAT_TOTAL, STAT_MEAN, STAT_MEDIAN, STAT_P99, STAT_MAX, STAT_COUNT };

enum figure {
    FIGURE_CALLS,
    FIGURE_FAILED,
    FIGURE_UNFINISHED,
    FIGURE_CAPTURED,
    FIGURE_REPLAYED,
    /* Each of these four is followed by its other statistics. */
    FIGURE_HOST,
    FIGURE_OWN_HOST = FIGURE_HOST + STAT_COUNT,
    FIGURE_DEVICE = FIGURE_OWN_HOST + STAT_COUNT,
    FIGURE_OWN_DEVICE = FIGURE_DEVICE + STAT_COUNT,
    FIGURE_DEVICE_ERROR = FIGURE_OWN_DEVICE + STAT_COUNT,
    FIGURE_UPPER_BOUND,
    FIGURE_FIRST_USE,
    FIGURE_STEADY_HOST,
    FIGURE_SAMPLED,
    FIGURE_KERNELS,
    FIGURE_COPIES,
    FIGURE_MEMSETS,
    FIGURE_GRAPH_LAUNCHES,
    FIGURE_UNTIMED,
    FIGURE_FLOPS,
    FIGURE_BYTES,
    FIGURE_GFLOP_RATE,
    FIGURE_GB_RATE,
    FIGURE_FLOP_PEAK_SHARE,
    FIGURE_BYTE_PEAK_SHARE,
    FIGURE_PEAK_SHARE,
    FIGURE_WALL_SHARE,
    FIGURE_COUNT
};

struct durations {
    double total; /* a call inside another of the same row counts once */
    double sum;   /* every call counts */
    struct histogram histogram;
};

struct times {
    struct durations all;  /* with nested calls */
    struct durations *own; /* NULL while it would be the same */
};

struct throughput {
    bool is_known;
    double amount;
    /* Of the calls whose time is known; the second is for those that first-use cost slows. */
    struct timed_amount {
        double amount;
        double time;
        double time_at_peak;
    } timed[2];
};

/* What little is needed to rank calls and give their rate. All zeros is an empty one. */
struct effort {
    double cost;
    struct throughput flops, bytes;
};

void effort_add(struct effort *effort, const struct call *call);

void effort_merge(struct effort *sum, const struct effort *effort);

/* Whether first-use cost is part of its rate of flops */
bool effort_is_cold(const struct effort *effort);

/* Sets the figures from FIGURE_FLOPS on. Each unit of cost is `share_of_cost` of the wall time. */
void effort_figures(const struct effort *effort, double share_of_cost,
                    double figures[FIGURE_COUNT]);

/* All zeros is an empty one. */
struct tally {
    uint64_t calls, with_status, failed, unfinished, captured, replayed;
    struct times host, device;
    double device_error, upper_bound;
    bool is_sampled;
    uint64_t untimed, own_work[WORK_KINDS];
    uint64_t steady_calls;
    double steady_host, first_use;
    struct effort effort;
};

void tally_add(struct tally *tally, const struct call *call, bool is_inside_same_row);

/* What is unknown is NAN. */
void tally_figures(const struct tally *tally, double share_of_cost, double figures[FIGURE_COUNT]);

void tally_clear(struct tally *tally);

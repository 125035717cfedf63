/* The device time of each piece of work in a trace: measured, or estimated from its class. */
#pragma once

#include "report/model/activities.h"
#include "report/read/calls.h"

struct device {
    uint64_t ordinal;
    const char *name;
    uint64_t driver_version;
    uint64_t major, minor; /* its compute capability */
    uint64_t multiprocessors;
    uint64_t clock_khz, memory_clock_khz, memory_bus_bits;
};

enum device_time_source { TIME_UNKNOWN, TIME_ESTIMATED, TIME_MEASURED, TIME_EXACT };

struct device_time {
    enum device_time_source source;
    double expected;     /* for totals */
    double typical;      /* for quantiles: one of the times that its class was seen to take */
    double error;        /* of `expected` */
    double bound_share;  /* of it, which is known to be only an upper bound */
    uint64_t start, end; /* on the host's clock; 0 if unknown, as for an estimate */
    uint64_t device;
    const GArray *parts; /* if it is exact: struct named_activity, until its writer's next work */
};

struct device_times *device_times_read(const struct trace *trace);
void device_times_free(struct device_times *times);

/* An array of struct device. */
const GArray *device_times_devices(const struct device_times *times);

/* After the last piece: time that showed between samples, and that no work could be named for. */
double device_times_unclaimed(struct device_times *times);

/* Goes through one writer's work. */
struct work_cursor {
    struct device_times *times;
    size_t writer;
    uint64_t ordinal; /* from 0 */
    GArray *parts;    /* to free, unless NULL */
};

/* Call it for each piece of that writer's device work, in order. */
void work_cursor_next(struct work_cursor *cursor, const struct call_reader *reader,
                      const struct step *entry, struct device_time *time);

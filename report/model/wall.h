/* Divides one process's wall time by what was going on. Time is looked at in some four million even
 * instants, so that memory is bounded and intervals may overlap and come in any order. */
#pragma once

#include <stdint.h>

enum wall_activity {
    ACTIVITY_KERNEL,
    ACTIVITY_DEVICE_COPY,
    ACTIVITY_SETUP,
    ACTIVITY_FIRST_USE,
    ACTIVITY_HOST_COPY,
    ACTIVITY_WAIT,
    ACTIVITY_CALL, /* the host in a call that earlier work does not hold up */
    ACTIVITY_COUNT
};

enum wall_part {
    /* An instant belongs to just one of the first five. */
    WALL_SETUP,
    WALL_TRANSFERS,
    WALL_COMPUTE,
    WALL_WAITING,
    WALL_IDLE,
    WALL_TOTAL,
    WALL_WAITING_FOR_DEVICE, /* the host, during transfers and compute */
    WALL_IN_CALLS,           /* a call or its work was under way, first use apart */
    WALL_PARTS
};

struct wall *wall_new(uint64_t start);
void wall_mark(struct wall *wall, enum wall_activity activity, uint64_t start, uint64_t end);

/* Adds the time until `end` to `parts`, and frees `wall`. */
void wall_finish(struct wall *wall, uint64_t end, double parts[WALL_PARTS]);

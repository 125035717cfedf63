/* What the user should know beside a summary's figures. */
#pragma once

#include "report/model/summary.h"

/* Of all calls, whatever the query */
struct gaps {
    uint64_t untimed;
    double device_time, unclaimed_time;
    GHashTable *in_flight; /* counts, by a description that is a safe name */
};

/* Takes in a call that had not returned when its trace ends. */
void gaps_add_open_call(struct gaps *gaps, const struct call *call, struct sites *sites);

/* Adds to the run's notes, and sets whether the summary is complete. */
void remark_on_gaps(struct summary *summary, struct run *run, const struct gaps *gaps);

void list_devices(struct summary *summary, const GArray *devices);
void list_libraries(struct summary *summary);

bool run_has_device_clock(const struct run *run);

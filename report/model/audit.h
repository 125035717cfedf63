/* A run's timers, and what could not be checked. */
#pragma once

#include "report/model/timer.h"
#include "report/read/run.h"

typedef struct audit {
    const struct run *run;
    bool is_complete;
    GPtrArray *timers;    /* in the order of their lines */
    GPtrArray *unchecked; /* sentences, as safe names */

    /* What the timers refer to */
    struct sites *sites;
    struct trails *trails;
} Audit;

/* `skipped_frames` is as for sites_new. Adds to the run's notes what its traces lack. */
struct audit *audit_run(struct run *run, char *const *skipped_frames);

void audit_free(struct audit *audit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Audit, audit_free)

/* Times device work between two CUDA events, placed right beside the driver call that issues it. */
#pragma once

#include "interpose/device/work.h"
#include "schema/calls/vocabulary.h"

/* NULL if this work is not timed. Otherwise `now` moves on to when the first event was in place. */
struct timing *event_clock_start(const struct work *work, bool may_skip, uint64_t *now);
void event_clock_stop(struct timing *timing, struct stay stay);

/* Takes in a driver call that was not timed. */
void event_clock_note(enum role role, struct stay stay);

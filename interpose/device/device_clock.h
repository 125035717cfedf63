/* What the hooks tell and ask whichever clock times the device. */
#pragma once

#include "interpose/device/work.h"
#include "schema/calls/vocabulary.h"

/* The class of the work that `key` stands for; 0 if it is not sampled. */
uint32_t device_clock_class(uint64_t key);

/* Whether work on this stream goes into a graph instead of running, and into which. */
bool device_clock_is_capturing(void *stream, struct capture *capture);
void device_clock_expect_capture(void);

/* NULL unless events time this work. Then `now` moves on to when the first was in place. */
struct timing *device_clock_start(const struct work *work, uint64_t *now);

/* For every driver call. Gives the number under which CUPTI will report its work, or 0. */
uint64_t device_clock_stop(enum role role, struct timing *timing, struct stay stay);

void device_clock_restart_in_child(void);

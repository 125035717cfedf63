/* Decides which pairs of reads are timers. docs/timers.md gives the reasoning. */
#pragma once

#include "report/model/clock_places.h"
#include "report/model/timer.h"

/* Adds them to `timers`. Gives how many places are in no timer, dates apart. */
size_t pair_clock_reads(const struct clock_places *places, bool is_whole, GPtrArray *timers);

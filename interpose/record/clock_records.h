/* Writes what a recorder holds of its thread's reads of clocks. */
#pragma once

#include "interpose/record/recorder.h"

/* Writes the reads of clocks that are still unwritten. The second also starts a new run. */
void recorder_write_reads(struct recorder *recorder);
void recorder_end_run(struct recorder *recorder);
void recorder_write_date(struct recorder *recorder, const struct clock_site *site);

/* Writes all that this thread has held back. */
void recorder_settle(void);

/* One process's timers that are made of two events and a call for their elapsed time. */
#pragma once

#include "report/model/timer.h"

struct event_timers *event_timers_new(struct trails *trails);

/* Adds them to `timers`, and frees `event_timers`. Gives how many readings could not be checked. */
uint64_t event_timers_finish(struct event_timers *event_timers, bool is_whole, GPtrArray *timers);

/* Takes `moment`. Gives the memo for an event that `call` has just recorded. */
void *event_record_new(const struct call *call, struct moment *moment);
void event_record_free(void *record);

/* Takes in a call of the driver for an elapsed time, which has returned. */
void event_timers_add(struct event_timers *event_timers, struct synchronisation *synchronisation,
                      const struct call *call, const struct step *exit);

/* Writes the collector's records. For the collector thread alone. */
#pragma once

#include "interpose/real/driver.h"
#include "schema/trace/activity.h"
#include "schema/trace/sample.h"

/* Once for each device, however often it is called. */
void results_describe_device(const struct driver *driver, int device);

void results_put_gap(int device, uint64_t gap, uint64_t round_trip);
void results_put_sample(const struct sample *sample);
void results_put_excess(const struct excess *excess);

/* `kernel` may be NULL. */
void results_put_activity(struct activity *activity, const char *kernel);

void results_restart_in_child(void);

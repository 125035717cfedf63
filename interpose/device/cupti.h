/* The exact clock: CUPTI's records of every kernel, copy and memset. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "schema/trace/activity.h"

/* NULL, or why it cannot be used. */
const char *cupti_start(void);
void cupti_forget(void);

/* The number of the work that this thread has issued since it last asked, or 0. */
uint32_t cupti_take_correlation(void);

enum cupti_urgency { CUPTI_WHAT_IS_FULL, CUPTI_WHAT_IS_FINISHED, CUPTI_EVERYTHING };

/* For the collector thread alone. Says whether CUPTI still holds records. `kernel` is the symbol of
 * a graph's kernel, or NULL. */
bool cupti_collect(enum cupti_urgency urgency,
                   void (*visit)(struct activity *activity, const char *kernel));

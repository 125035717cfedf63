/* The environment variables that steer a recording, and the syntax of their values. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SETTING_OUTPUT "GPUTRACE_OUTPUT"
#define SETTING_CLOCK "GPUTRACE_CLOCK"
#define SETTING_MAX_SIZE "GPUTRACE_MAX_SIZE"
#define SETTING_CHECK "GPUTRACE_CHECK"
#define SETTING_QUIET "GPUTRACE_QUIET"
#define SETTING_RUN "GPUTRACE_RUN"

#define PRELOAD_NAME "libgputrace.so"

#define CLOCK_SYNTAX "auto, events, cupti or none"
#define SIZE_SYNTAX "a size of 1M or more, such as 500M or 20G"

/* Traces hold these numbers: only append. */
enum device_clock { DEVICE_CLOCK_AUTO, DEVICE_CLOCK_EVENTS, DEVICE_CLOCK_NONE, DEVICE_CLOCK_CUPTI };

/* Each leaves its result alone when it refuses the text. */
bool parse_device_clock(const char *text, enum device_clock *clock);
bool parse_size(const char *text, uint64_t *bytes);

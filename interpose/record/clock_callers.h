/* Whether a read of a clock can be the program's own, going by the module that makes it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum clock_caller { CALLER_UNKNOWN, CALLER_LIBRARY, CALLER_PROGRAM, CALLER_RUNTIME, CALLER_PYTHON };

/* Until this is called, every caller counts as a library. */
void clock_callers_start(void);

/* CALLER_UNKNOWN only in a signal handler, which cannot ask the loader. */
enum clock_caller clock_caller_at(uintptr_t return_address);

/* Call it when a module has been unloaded. */
void clock_callers_forget(void);

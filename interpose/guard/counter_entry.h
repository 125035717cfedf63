/* What runs in place of RDTSC and RDTSCP. x86-64 only. */
#pragma once

#include "interpose/guard/counter_site.h"

/* Beneath the stack pointer, this much is the interrupted function's. */
enum { RED_ZONE = 128 };

/* A trampoline skips the red zone, pushes its struct counter_site *, and calls this. */
void counter_entry(void);

/* False if this processor cannot run it. */
bool counter_entry_start(void);

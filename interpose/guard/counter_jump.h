/* Replaces an RDTSC or RDTSCP, and no byte of another instruction, with a jump. x86-64 only. */
#pragma once

#include "interpose/guard/counter_site.h"

enum { MAX_COUNTER_SITES = 4096 };

/* False if it had to stay as it was. `site` must last. A jump may borrow the bytes after it, so
 * examine all of a module's sites first, and then go from the last to the first. */
bool counter_redirect(const struct counter_site *site);

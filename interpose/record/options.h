/* The settings and the directory that the process started with; it may change both later. */
#pragma once

#include "schema/settings.h"

struct options {
    const char *directory; /* NULL if unknown */
    const char *output;    /* NULL if not set, like the next three */
    const char *run;
    const char *bad_clock;
    const char *bad_size;
    enum device_clock clock;
    uint64_t max_size;
    bool quiet;
    bool check;
};

const struct options *options_get(void);

/* Says which settings were ignored. Only a process that uses the GPU should speak. */
void options_complain(void);

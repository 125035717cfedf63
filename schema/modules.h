/* Tells the program's own modules from libraries, by their paths. */
#pragma once

#include <stdbool.h>

enum module_kind {
    MODULE_OWN,
    MODULE_SYSTEM,  /* an unknown library of the system's: its calls count, but not its timers */
    MODULE_RUNTIME, /* it has functions that read a clock for their caller */
    MODULE_LIBRARY,
};

enum module_kind module_kind_of(const char *path);

/* Whether a program at this path came with the system */
bool is_system_program(const char *path);

/* Whether the path or its last part fits one of the shell patterns, which a space ends each of. */
bool path_is_among(const char *path, const char *patterns);
bool text_is_among(const char *text, const char *patterns);

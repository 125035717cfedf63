/* Tells the user's frames from those of libraries, runtimes and shims. */
#pragma once

#include "report/read/lines.h"

/* Each takes `more`, the user's own patterns of what to skip, which end with NULL. */
bool is_foreign_module(const struct module *module, char *const *more);
bool is_foreign_location(const struct location *location, char *const *more);
bool is_foreign_python(const struct python_code *code, char *const *more);

/* The frames of Python itself, beyond which the Python stack says more. */
bool is_interpreter(const struct module *module);

/* Whether a framework's own threads work for this Python stack while it waits. */
bool hands_work_to_threads(const struct python_frame *frame);

/* Code of a runtime or a package that reads a clock for its caller, and not for itself */
bool is_clock_function(const char *function);
bool is_python_clock(const struct python_code *code);

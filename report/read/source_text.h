/* The program's source files, where they are still to be found. */
#pragma once

#include <glib.h>

#include "report/read/lines.h"

/* From now on, a file that was changed after `date` counts as gone: its lines may have moved. The
 * date is in nanoseconds since 1970. */
void sources_date_from(uint64_t date);
bool source_has_changed(const char *path);

/* A file's lines, which last as long as the program. None if it cannot be read. */
const GPtrArray *source_lines(const char *path);

/* Without its end; NULL if there is no such line. */
const char *source_line(const struct location *location);

bool is_fortran_file(const char *path);

/* Whether the line starts with what looks like a macro's call */
bool source_has_macro(const struct location *location);

#pragma once

#include <stdio.h>

#include "report/model/summary.h"

enum { SCREEN_WIDTH = 100 };

/* One that looks the same on a terminal and in a file */
struct libscols_table *plain_table_new(FILE *out);

void write_table(FILE *out, const struct summary *summary, bool is_wide);

bool any_row_has(const GPtrArray *rows, enum figure figure);

/* Whether enough of a row's device time is only an upper bound to matter */
bool is_upper_bound(const double figures[FIGURE_COUNT]);

/* A row's name in at most `width` characters, if it is a kernel's. The caller frees it. */
char *short_name(const struct row_label *label, size_t width);

/* The figures' names and syntax in JSON and CSV. */
#pragma once

#include "report/model/tally.h"
#include "report/model/units.h"

extern const char *const figure_keys[FIGURE_COUNT];

bool figure_is_time(enum figure figure);

/* Empty for what is unknown. */
struct label figure_literal(enum figure figure, double value);

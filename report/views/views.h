/* The outputs. None of them computes a statistic. */
#pragma once

#include <stdio.h>

#include "report/model/summary.h"
#include "report/rules/rules.h"

/* It fits 100 columns, or with `is_wide` has more statistics and whole names. */
void write_text(FILE *out, const struct summary *summary, bool is_wide);
void write_json(FILE *out, const struct summary *summary);
void write_csv(FILE *out, const struct summary *summary);

void write_check_text(FILE *out, const struct diagnosis *diagnosis, bool has_colour);
void write_check_json(FILE *out, const struct diagnosis *diagnosis);
void write_check_csv(FILE *out, const struct diagnosis *diagnosis);
void write_sarif(FILE *out, const struct diagnosis *diagnosis);
void write_suppressions(FILE *out, const struct diagnosis *diagnosis);

void write_dump(FILE *out, struct run *run, bool with_stacks);
void write_sealed(FILE *out, struct run *run);

/* For outputs that have no place for them. */
void write_notes(FILE *out, const struct run *run, const char *prefix);

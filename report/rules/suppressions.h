/* Findings that the user does not want to hear of. A line is a rule and a function or file. */
#pragma once

#include "report/rules/finding.h"

/* Both are shell patterns, in any letter case. */
struct suppression {
    const char *rule;
    const char *place;
};

/* Adds the file's to `suppressions`. An error names the line. */
bool suppressions_read(GArray *suppressions, const char *path, GError **error);

bool is_suppressed(const GArray *suppressions, const struct finding *finding);

/* The line that suppresses it, and as little else as can be */
const char *suppression_for(const struct finding *finding);

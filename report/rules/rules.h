/* Applies the rules to an audit. */
#pragma once

#include "report/rules/finding.h"

extern const struct rule event_misuse, timer_misses_work, timer_includes_earlier_work,
    timer_cpu_clock, timer_includes_warmup;

/* It ends with NULL. */
extern const struct rule *const all_rules[];

struct verdict {
    const struct timer *timer;
    const struct rule *rule; /* of its gravest finding, suppressed or not; NULL without any */
    enum severity severity;
};

/* "right", "unchecked", or the rule's name */
const char *verdict_name(const struct verdict *verdict);

typedef struct diagnosis {
    const struct audit *audit;
    GArray *verdicts; /* one for each timer */
    GArray *findings; /* one for each rule and site; the gravest first */
    size_t suppressed;
} Diagnosis;

/* `suppressions` is an array of struct suppression, or NULL. */
struct diagnosis *diagnose(const struct audit *audit, const GArray *suppressions);

void diagnosis_free(struct diagnosis *diagnosis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnosis, diagnosis_free)

size_t diagnosis_count(const struct diagnosis *diagnosis, enum severity severity);

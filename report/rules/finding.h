/* What a rule has found. */
#pragma once

#include "report/model/audit.h"

enum severity { SEVERITY_ADVICE, SEVERITY_WARNING, SEVERITY_ERROR, SEVERITY_COUNT };

/* These end with NULL. */
extern const char *const severity_names[];

struct finding;

struct rule {
    const char *name;
    const char *description;

    /* Fills `finding` in, and says whether there is one. */
    bool (*judge)(const struct audit *audit, const struct timer *timer, struct finding *finding);
};

/* A line of the program, and the stack that led there */
struct place {
    const char *role; /* of a related one */
    const struct trail *trail;
    const struct site *site;
};

enum { MAX_DETAILS = 6, MAX_RELATED = 4 };

/* All zeros is an empty one. Its texts are safe names. */
struct finding {
    const struct rule *rule;
    enum severity severity;
    uint64_t count;
    struct place place;
    const char *summary;
    const char *details[MAX_DETAILS + 1]; /* ends with NULL */
    const char *fix;
    struct place related[MAX_RELATED + 1]; /* ends with one that has no role */
    double measured, actual;               /* means, in nanoseconds; NAN if unknown */
};

G_GNUC_PRINTF(1, 2) const char *phrase(const char *format, ...);
void finding_add_detail(struct finding *finding, const char *detail);

/* Gives it as text, such as bench.c:22. A place without a site is left out. */
const char *finding_relate(struct finding *finding, const char *role, struct place place);

/* The summary and the details as one sentence */
const char *finding_message(const struct finding *finding);

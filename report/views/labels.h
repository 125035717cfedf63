/* What names a row, a site or a finding, as JSON and CSV give it. */
#pragma once

#include "report/model/summary.h"
#include "report/rules/finding.h"

struct label_cell {
    const char *key;
    const char *text; /* NULL if it is unknown */
    bool is_literal;  /* a number or a truth value */
};

/* Visits the same keys for each row of a query, and for a row of zeros. */
void visit_labels(const struct query *query, const struct row *row,
                  void (*visit)(void *data, struct label_cell cell), void *data);

void visit_site(const struct site *site, void (*visit)(void *data, struct label_cell cell),
                void *data);

/* Visits the same keys for each finding, and for one of zeros. */
void visit_finding(const struct finding *finding, void (*visit)(void *data, struct label_cell cell),
                   void *data);

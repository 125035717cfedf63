/* Finds the samples that ran beside a sample on another stream of their device. */
#pragma once

#include "report/model/work_class.h"

struct overlaps *overlaps_new(void);
void overlaps_free(struct overlaps *overlaps);

/* Takes in the trace's next sample, and tells the classes of those that overlap. */
void overlaps_add(struct overlaps *overlaps, const struct sample *sample, struct work_class *class);

/* `index` counts the samples that were added. */
bool overlaps_include(const struct overlaps *overlaps, size_t index);

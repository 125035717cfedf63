/* A function's fields, sorted once so that reading them at each call takes no decisions. */
#pragma once

#include "schema/calls/catalogue.h"

enum width { WIDTH_8, WIDTH_16, WIDTH_32, WIDTH_SIGNED_32, WIDTH_64, WIDTH_COUNT };

struct planned_read {
    uint16_t offset; /* in the frame; for one that is not direct, the index of its field */
    uint8_t place;   /* among the values: the shape first, then the varying ones */
    uint8_t width;
};

struct argument_plan {
    const struct catalogue_field *result;
    uint8_t shape_count;
    uint8_t value_count;
    uint8_t direct_count;     /* these come first, and lie in the frame itself */
    uint8_t descriptor_place; /* 1 + that of the descriptor which holds its sizes, or 0 */
    struct planned_read reads[CATALOGUE_MAX_FIELDS];
};

void plan_arguments(const struct catalogue_variant *variant, struct argument_plan *plan);

#include "interpose/real/argument_plan.h"

static enum width width_of(const struct catalogue_field *field)
{
    if (field->member != FIELD_IN_FRAME)
        return WIDTH_COUNT;
    switch (field->size) {
    case 1: return WIDTH_8;
    case 2: return WIDTH_16;
    case 4: return kind_is_signed(field->kind) ? WIDTH_SIGNED_32 : WIDTH_32;
    case 8: return WIDTH_64;
    default: return WIDTH_COUNT;
    }
}

void plan_arguments(const struct catalogue_variant *variant, struct argument_plan *plan)
{
    const struct catalogue_field *fields = &catalogue_fields[variant->first_field];
    *plan = (struct argument_plan){0};
    for (size_t i = 0; i < variant->field_count; i++) {
        plan->shape_count += fields[i].use == USE_SHAPE;
        plan->value_count += fields[i].use != USE_RESULT;
    }
    uint8_t places[USE_COUNT] = {[USE_VARYING] = plan->shape_count};
    struct planned_read *indirect = plan->reads + plan->value_count;
    for (size_t i = 0; i < variant->field_count; i++) {
        const struct catalogue_field *field = &fields[i];
        uint8_t place = places[field->use]++, width = (uint8_t)width_of(field);
        if (field->use == USE_RESULT)
            plan->result = field;
        else if (width == WIDTH_COUNT)
            *--indirect = (struct planned_read){(uint16_t)i, place, width};
        else
            plan->reads[plan->direct_count++] = (struct planned_read){field->offset, place, width};
        if (field->use == USE_VARYING && field->is_size)
            plan->descriptor_place = place + 1;
    }
}

/* Reads a call's arguments out of its frame, where the catalogue says that they are. */
#pragma once

#include <string.h>

#include "interpose/real/binding.h"
#include "schema/calls/frame.h"

/* The words of a node's key that come before its shape. */
enum { NODE_KEY_HEAD = 2 };

struct arguments {
    uint64_t key[NODE_KEY_HEAD + CATALOGUE_MAX_FIELDS]; /* the head, the shape, the varying ones */
};

/* What a call's shape says about it */
struct outline {
    uint64_t volume; /* the product of its sizes; a float would raise the program's flags */
    void *stream;
    void *kernel;
};

enum { SIZE_STEP_BITS = 3, SIZE_STEPS_PER_OCTAVE = 1 << SIZE_STEP_BITS };

/* About SIZE_STEPS_PER_OCTAVE times the base-2 logarithm of a volume */
static inline uint32_t size_step(uint64_t volume)
{
    int zeros = __builtin_clzll(volume);
    uint32_t fraction = (uint32_t)(volume << zeros << 1 >> (64 - SIZE_STEP_BITS));
    return (uint32_t)(63 - zeros) * SIZE_STEPS_PER_OCTAVE + fraction;
}

static inline uint64_t times_size(uint64_t volume, int64_t size)
{
    return size > 1 && __builtin_mul_overflow(volume, (uint64_t)size, &volume) ? UINT64_MAX
                                                                               : volume;
}

static inline uint64_t field_value(const struct catalogue_field *field,
                                   const struct call_frame *frame)
{
    const char *at = (const char *)frame + field->offset;
    if (field->member != FIELD_IN_FRAME) {
        at = *(const char *const *)(const void *)at;
        if (!at)
            return 0;
        at += field->member;
    }
    union {
        uint64_t u64;
        uint32_t u32;
    } value;
    if (field->size == sizeof value.u32) {
        memcpy(&value, at, sizeof value.u32);
        return kind_is_signed(field->kind) ? (uint64_t)(int32_t)value.u32 : value.u32;
    }
    if (field->size == sizeof value.u64) {
        memcpy(&value, at, sizeof value.u64);
        return value.u64;
    }
    uint64_t size = field->size;
    if (size == FIELD_SIZE_IN_NEXT)
        memcpy(&size, (const char *)frame + field->offset + sizeof(void *), sizeof size);
    value.u64 = 0;
    memcpy(&value, at, size < sizeof value ? size : sizeof value);
    return value.u64;
}

static inline void read_arguments(const struct binding *binding, const struct call_frame *frame,
                                  uint64_t *restrict values)
{
    static const uint64_t masks[] = {UINT8_MAX, UINT16_MAX, UINT32_MAX, UINT32_MAX, UINT64_MAX};
    static const uint64_t signs[WIDTH_COUNT] = {[WIDTH_SIGNED_32] = UINT64_C(1) << 31};
    const struct argument_plan *plan = &binding->plan;
    const struct planned_read *read = plan->reads;
    for (const struct planned_read *end = read + plan->direct_count; read < end; read++) {
        /* A whole word is always there: the caller's own frame comes after the arguments. */
        uint64_t word, sign = signs[read->width];
        memcpy(&word, (const char *)frame + read->offset, sizeof word);
        values[read->place] = ((word & masks[read->width]) ^ sign) - sign;
    }
    for (; read < plan->reads + plan->value_count; read++)
        values[read->place] =
            field_value(&catalogue_fields[binding->variant->first_field + read->offset], frame);
}

static inline struct outline outline_of(const struct catalogue_variant *variant,
                                        const uint64_t *shape)
{
    struct outline outline = {.volume = 1};
    const struct catalogue_field *field = &catalogue_fields[variant->first_field];
    for (const struct catalogue_field *end = field + variant->field_count; field < end; field++) {
        if (field->use != USE_SHAPE)
            continue;
        uint64_t value = *shape++;
        if (field->is_size)
            outline.volume = times_size(outline.volume, (int64_t)value);
        else if (field->kind == KIND_STREAM)
            outline.stream = (void *)value;
        else if (field->kind == KIND_KERNEL)
            outline.kernel = (void *)value;
    }
    return outline;
}

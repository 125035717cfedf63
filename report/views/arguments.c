#include "report/views/arguments.h"

#include <inttypes.h>

#include "report/model/units.h"
#include "report/read/demangle.h"
#include "schema/calls/constants.h"

/* A value that has no name is shown as its number and family, never guessed. */
static void append_constant(GString *text, const char *type, int64_t value)
{
    const char *name = constant_name(type, value);
    if (name)
        g_string_append(text, name);
    else
        g_string_append_printf(text, "%" PRId64 " (%s)", value, type);
}

static double float_from(uint64_t bits, size_t size)
{
    const union {
        uint64_t bits;
        float narrow;
        double wide;
    } value = {bits};
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

static void append_address(GString *text, uint64_t value)
{
    g_string_append_printf(text, value ? "0x%" PRIx64 : "NULL", value);
}

static void append_stream(GString *text, const struct function *function, uint64_t value)
{
    if (value > 2)
        append_address(text, value);
    else
        g_string_append(text,
                        value == 2 || (!value && function->per_thread) ? "per-thread" : "default");
}

void append_argument(GString *text, const struct node *node, size_t index, uint64_t value)
{
    const struct field *field = &node->function->fields[index];
    switch (field->kind) {
    case KIND_SIGNED: g_string_append(text, label_integer((int64_t)value).text); break;
    case KIND_UNSIGNED: g_string_append_printf(text, "%" PRIu64, value); break;
    case KIND_ENUM: append_constant(text, field->enum_type, (int64_t)value); break;
    case KIND_FLOAT: g_string_append_printf(text, "%g", float_from(value, field->size)); break;
    case KIND_STREAM: append_stream(text, node->function, value); break;
    case KIND_CHAR:
        g_string_append_printf(text, g_ascii_isprint(value) ? "'%c'" : "'\\x%02x'", (uint8_t)value);
        break;
    default:
        if (field->kind == KIND_KERNEL && node->kernel && *node->kernel)
            g_string_append(text, readable_name(node->kernel));
        else
            append_address(text, value);
    }
}

void append_status(GString *text, const struct function *function, int64_t status)
{
    /* MAGMA's other values are LAPACK's `info`. */
    if (library_is_magma(function->library) && !constant_name(function->status_type, status))
        g_string_append_printf(text, "%" PRId64, status);
    else
        append_constant(text, function->status_type, status);
}

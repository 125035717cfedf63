#include "interpose/record/python.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

#include "interpose/real/loader.h"
#include "schema/modules.h"
#include "schema/trace/codec.h"

enum { MAX_NAME_LENGTH = 2048 };
enum {
    MODULE_METHODS = 64,
    OBJECT_TYPE = 8,
    OBJECT_LENGTH = 16,
    BYTES_DATA = 32,
    STRING_STATE = 32,
    STRING_IS_COMPACT = 32
};

/* CPython has no call that gives a frame without allocating, so these are its members' offsets. */
static const struct layout {
    char version[6];
    uint8_t thread_frame;
    int8_t c_frame_frame; /* where the thread points to a _PyCFrame; otherwise -1 */
    uint8_t frame_caller, frame_code, frame_instruction;
    uint8_t index_unit; /* 0 where the instruction is a pointer into the code object */
    uint8_t code_instructions, code_file, code_name, code_lines, code_first_line;
    uint8_t string_text;
} layouts[] = {
    {"3.9.", 24, -1, 24, 32, 104, 1, 0, 104, 112, 120, 40, 48},
    {"3.10.", 24, -1, 24, 32, 96, 2, 0, 104, 112, 120, 40, 48},
    {"3.11.", 56, 8, 48, 32, 56, 0, 184, 112, 120, 136, 72, 48},
    {"3.12.", 56, 0, 8, 0, 56, 0, 192, 112, 120, 136, 68, 40},
    {"3.13.", 72, -1, 8, 0, 56, 0, 200, 112, 120, 136, 68, 40},
    {"3.14.", 72, -1, 8, 0, 56, 0, 208, 112, 120, 136, 68, 40},
};

struct interpreter {
    const struct layout *layout;
    const void *PyCode_Type;
    const struct built_in_module {
        const char *name;
        const void *(*definition)(void);
    } *const *PyImport_Inittab;
    const char *(*Py_GetVersion)(void);
    int (*Py_IsInitialized)(void);
    const void *(*PyGILState_GetThisThreadState)(void);
    int (*PyCode_Addr2Line)(const void *code, int offset);
    ptrdiff_t (*PyUnicode_GetLength)(const void *text);
    uint32_t (*PyUnicode_ReadChar)(const void *text, ptrdiff_t index);
};

static _Atomic(const struct interpreter *) interpreter;

#define LOAD(name) (python->name = (__typeof__(python->name))loader_find_in("", #name, NULL))

static bool load(struct interpreter *python)
{
    if (!(LOAD(PyCode_Type) && LOAD(PyImport_Inittab) && LOAD(Py_GetVersion) &&
          LOAD(Py_IsInitialized) && LOAD(PyGILState_GetThisThreadState) && LOAD(PyCode_Addr2Line) &&
          LOAD(PyUnicode_GetLength) && LOAD(PyUnicode_ReadChar)))
        return false;
    /* Free-threaded builds, and those that trace references, lay their objects out otherwise. */
    const char *version = python->Py_GetVersion();
    if (strstr(version, "free-threading") || loader_find_in("", "PyModule_Create2TraceRefs", NULL))
        return false;
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        if (strncmp(version, layouts[i].version, strlen(layouts[i].version)) == 0)
            python->layout = &layouts[i];
    /* A program that embeds it may close it again. */
    struct module module;
    return python->layout && loader_module_at((uintptr_t)python->Py_GetVersion, &module) &&
           (!*module.path || dlopen(module.path, RTLD_LAZY | RTLD_NOLOAD));
}

bool python_detect(void)
{
    if (interpreter)
        return true;
    struct interpreter *found = calloc(1, sizeof *found);
    const struct interpreter *none = NULL;
    if (!found || !load(found) || !atomic_compare_exchange_strong(&interpreter, &none, found))
        free(found);
    return interpreter;
}

static uint64_t word_in(const void *object, size_t offset)
{
    uint64_t word;
    memcpy(&word, (const char *)object + offset, sizeof word);
    return word;
}

static const void *pointer_in(const void *object, size_t offset)
{
    return (const void *)word_in(object, offset);
}

static int int_in(const void *object, size_t offset)
{
    return *(const int *)((uintptr_t)object + offset);
}

bool python_is_in(const struct module *module)
{
    const struct interpreter *python = interpreter;
    return python && (uintptr_t)python->Py_GetVersion - module->start < module->end - module->start;
}

/* Most interpreters have no symbols for them, but the module's table of methods has each address.
 */
bool python_is_clock_function(uintptr_t function)
{
    const struct interpreter *python = interpreter;
    const struct built_in_module *module = *python->PyImport_Inittab;
    while (module->name && strcmp(module->name, "time") != 0)
        module++;
    if (!module->name || !python->Py_IsInitialized())
        return false;
    for (const struct {
             const char *name;
             uintptr_t function, flags, help;
         } *method = pointer_in(module->definition(), MODULE_METHODS);
         method->name; method++)
        if (method->function == function)
            return text_is_among(method->name, "time time_ns monotonic* perf_counter* "
                                               "process_time* thread_time* clock_gettime* ");
    return false;
}

/* Code that exec or a notebook makes is freed, and its successor gets the very same addresses. The
 * end of the file's name and the start of the line table tell them apart. */
static uint64_t fingerprint(const struct layout *layout, const void *code)
{
    const void *file = pointer_in(code, layout->code_file),
               *lines = pointer_in(code, layout->code_lines);
    uint64_t length = word_in(file, OBJECT_LENGTH), table_size = word_in(lines, OBJECT_LENGTH);
    uint64_t file_end = int_in(file, STRING_STATE) & STRING_IS_COMPACT
                            ? word_in(file, layout->string_text + length - sizeof length)
                            : (uintptr_t)file;
    uint64_t table_start =
        table_size ? word_in(lines, BYTES_DATA + MIN(table_size, sizeof length) - sizeof length)
                   : 0;
    uint64_t hash = hash_add((uintptr_t)code + (length << 48), file_end);
    hash +=
        word_in(code, layout->code_name) + ((uint64_t)int_in(code, layout->code_first_line) << 40);
    return hash_add(hash, table_start + table_size);
}

static struct python_frame describe(const struct layout *layout, const void *frame,
                                    const void *code)
{
    int offset = layout->index_unit
                     ? int_in(frame, layout->frame_instruction) * layout->index_unit
                     : (int)((uintptr_t)pointer_in(frame, layout->frame_instruction) -
                             (uintptr_t)code - layout->code_instructions);
    return (struct python_frame){code, fingerprint(layout, code), offset};
}

static inline const void *innermost_frame(const struct interpreter *python)
{
    const void *thread = python->PyGILState_GetThisThreadState();
    const void *frame = thread ? pointer_in(thread, python->layout->thread_frame) : NULL;
    return frame && python->layout->c_frame_frame >= 0
               ? pointer_in(frame, (size_t)python->layout->c_frame_frame)
               : frame;
}

uint64_t python_glance(void)
{
    const struct interpreter *python = atomic_load_explicit(&interpreter, memory_order_acquire);
    const struct layout *layout = python->layout;
    uint64_t hash = 1, mask = layout->index_unit ? UINT32_MAX : UINT64_MAX;
    size_t count = 0;
    for (const void *frame = innermost_frame(python); frame && count < MAX_PYTHON_FRAMES;
         frame = pointer_in(frame, layout->frame_caller), count++)
        hash = (hash << 19 | hash >> 45) + word_in(frame, layout->frame_code) +
               ((word_in(frame, layout->frame_instruction) & mask) << 24);
    return hash;
}

bool python_read_stack(struct python_stack *stack)
{
    const struct interpreter *python = atomic_load_explicit(&interpreter, memory_order_acquire);
    if (!python || !python->Py_IsInitialized())
        return false;
    const struct layout *layout = python->layout;
    const void *frame = innermost_frame(python);
    size_t count = 0;
    for (; frame && count < MAX_PYTHON_FRAMES; frame = pointer_in(frame, layout->frame_caller)) {
        /* The lowest bit may be a tag, and the frames that C code enters by hold no code. */
        const void *code =
            (void *)((uintptr_t)pointer_in(frame, layout->frame_code) & ~UINT64_C(1));
        if (code && pointer_in(code, OBJECT_TYPE) == python->PyCode_Type)
            stack->frames[count++] = describe(layout, frame, code);
    }
    uint64_t hash = 0;
    for (size_t i = count; i--;)
        hash = python_hash_add(hash, &stack->frames[i]);
    stack->hash = hash;
    return (stack->count = count);
}

int python_line(const struct python_frame *frame)
{
    return MAX(interpreter->PyCode_Addr2Line(frame->code, frame->offset), 0);
}

static uint8_t *put_string(uint8_t *out, const void *text)
{
    const struct interpreter *python = interpreter;
    ptrdiff_t length = python->PyUnicode_GetLength(text);
    length = MIN(MAX(length, 0), MAX_NAME_LENGTH);
    out = put_number(out, (uint64_t)length);
    for (ptrdiff_t i = 0; i < length; i++)
        out = put_number(out, python->PyUnicode_ReadChar(text, i));
    return out;
}

uint8_t *python_put_names(uint8_t *out, const void *code)
{
    const struct layout *layout = interpreter->layout;
    out = put_string(out, pointer_in(code, layout->code_file));
    return put_string(out, pointer_in(code, layout->code_name));
}

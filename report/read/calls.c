#include "report/read/calls.h"

#include <obstack.h>

struct definition {
    enum record_type type;
    void *object;
};

/* Holds the nodes from one RECORD_FORGET to the next. Calls that are still open keep it alive. */
struct arena {
    struct obstack memory;
    size_t references;
};

static struct arena *arena_new(void)
{
    enum { BLOCK_SIZE = 32 * 1024 };
    struct arena *arena = g_new(struct arena, 1);
    obstack_specify_allocation(&arena->memory, BLOCK_SIZE, 0, g_malloc, g_free);
    arena->references = 1;
    return arena;
}

static void release(struct arena *arena)
{
    if (--arena->references)
        return;
    obstack_free(&arena->memory, NULL);
    g_free(arena);
}

/* glibc's macro aligns by adding to a null pointer. */
__attribute__((no_sanitize("pointer-overflow"))) static void *allocate(struct arena *arena,
                                                                       size_t size)
{
    return obstack_alloc(&arena->memory, (int)size);
}

void *node_add_memo(struct node *node, size_t size)
{
    return node->memo = allocate(node->arena, size);
}

void call_reader_start(struct call_reader *reader, struct trace *trace, size_t writer,
                       struct dictionary *dictionary)
{
    *reader = (struct call_reader){
        .trace = trace,
        .dictionary = dictionary,
        .records = trace_records(trace, writer),
        .definitions = g_array_new(false, false, sizeof(struct definition)),
        .arena = arena_new(),
    };
}

void call_reader_finish(struct call_reader *reader)
{
    g_clear_pointer(&reader->ended, release);
    while (reader->depth)
        release(reader->open[--reader->depth]);
    release(reader->arena);
    g_array_unref(reader->definitions);
}

/* Takes a reference to a definition, where 0 is none. Clears `is_valid` if there is no such one. */
static inline void *take_reference(const struct call_reader *reader, struct span *in,
                                   enum record_type type, bool *is_valid)
{
    uint64_t id = take_number(in);
    if (!id)
        return NULL;
    const struct definition *all = (const void *)reader->definitions->data;
    if (id <= reader->definitions->len && all[id - 1].type == type)
        return all[id - 1].object;
    *is_valid = false;
    return NULL;
}

static const struct frame *read_frame(const struct call_reader *reader, struct span in)
{
    bool is_valid = true;
    struct frame frame = {0};
    frame.caller = take_reference(reader, &in, RECORD_FRAME, &is_valid);
    frame.module = take_reference(reader, &in, RECORD_MODULE, &is_valid);
    frame.address = take_number(&in);
    return is_valid ? dictionary_frame(reader->dictionary, frame) : NULL;
}

static const struct python_frame *read_python_frame(const struct call_reader *reader,
                                                    struct span in)
{
    bool is_valid = true;
    struct python_frame frame = {0};
    frame.caller = take_reference(reader, &in, RECORD_PYTHON_FRAME, &is_valid);
    frame.code = take_reference(reader, &in, RECORD_PYTHON_CODE, &is_valid);
    frame.line = take_number(&in);
    return is_valid && frame.code ? dictionary_python_frame(reader->dictionary, frame) : NULL;
}

static struct node *new_node(const struct call_reader *reader, const struct function *function)
{
    return allocate(reader->arena, sizeof(struct node) + function->field_count * sizeof(uint64_t));
}

static uint64_t take_if_shape(struct span *in, const struct field *field)
{
    return field->use == USE_SHAPE ? (uint64_t)take_signed(in) : 0;
}

static struct node *read_node(const struct call_reader *reader, struct span in)
{
    bool is_valid = true;
    struct function *function = take_reference(reader, &in, RECORD_FUNCTION, &is_valid);
    struct frame *frame = take_reference(reader, &in, RECORD_FRAME, &is_valid);
    struct python_frame *python = take_reference(reader, &in, RECORD_PYTHON_FRAME, &is_valid);
    const char *kernel = take_reference(reader, &in, RECORD_KERNEL, &is_valid);
    uint64_t work_class = take_number(&in);
    if (!is_valid || !function || work_class >= MAX_WORK_CLASSES)
        return NULL;
    struct node *node = new_node(reader, function);
    *node =
        (struct node){function, frame, python, kernel, (uint32_t)work_class, reader->arena, NULL};
    for (size_t i = 0; i < function->field_count; i++)
        node->values[i] = take_if_shape(&in, &function->fields[i]);
    return node;
}

static struct node *read_sibling(const struct call_reader *reader, struct span in)
{
    uint64_t back = take_number(&in), work_class = take_number(&in);
    size_t count = reader->definitions->len;
    const struct definition *all = (const void *)reader->definitions->data;
    if (back >= count || all[count - 1 - back].type != RECORD_NODE ||
        work_class >= MAX_WORK_CLASSES)
        return NULL;
    const struct node *elder = all[count - 1 - back].object;
    const struct function *function = elder->function;
    struct node *node = new_node(reader, function);
    *node = *elder;
    node->work_class = (uint32_t)work_class;
    node->memo = NULL;
    for (size_t i = 0; i < function->field_count; i++)
        node->values[i] = elder->values[i] + take_if_shape(&in, &function->fields[i]);
    return node;
}

/* Out of line, so that the far commoner steps keep their record in registers */
__attribute__((noinline)) static bool define(struct call_reader *reader, uint64_t type,
                                             struct span body)
{
    const void *object;
    if (reader->definitions->len == MAX_DEFINITIONS)
        return false;
    switch (type) {
    case RECORD_FUNCTION: object = dictionary_function(reader->dictionary, body); break;
    case RECORD_MODULE: object = dictionary_module(reader->dictionary, body); break;
    case RECORD_FRAME: object = read_frame(reader, body); break;
    case RECORD_KERNEL: object = take_name(&body); break;
    case RECORD_PYTHON_CODE: object = dictionary_python_code(reader->dictionary, body); break;
    case RECORD_PYTHON_FRAME: object = read_python_frame(reader, body); break;
    case RECORD_SIBLING:
        object = read_sibling(reader, body);
        type = RECORD_NODE;
        break;
    default: object = read_node(reader, body); break;
    }
    const struct definition definition = {(enum record_type)type, (void *)object};
    if (object)
        g_array_append_val(reader->definitions, definition);
    return object;
}

static inline bool read_enter(struct call_reader *reader, struct span in, struct step *step)
{
    bool is_valid = true;
    struct node *node = take_reference(reader, &in, RECORD_NODE, &is_valid);
    if (!node || reader->depth == MAX_CALL_DEPTH)
        return false;
    reader->time += take_number(&in);
    const struct function *function = node->function;
    for (size_t i = 0; in.next < in.end && i < function->varying_count; i++)
        node->values[function->varying[i]] += (uint64_t)take_signed(&in);
    node->arena->references++;
    reader->open[reader->depth++] = node->arena;
    *step = (struct step){.kind = STEP_ENTER, .time = reader->time, .node = node};
    return true;
}

static inline struct step read_leave(struct span in, uint64_t *time)
{
    struct step step = {.kind = STEP_LEAVE, .time = *time += take_number(&in)};
    step.status = take_signed(&in);
    step.result = take_number(&in);
    return step;
}

static struct capture read_capture(struct span in)
{
    uint64_t graph = take_number(&in);
    return (struct capture){true, graph, take_number(&in)};
}

/* False if it makes no sense. */
static inline bool read_step(struct call_reader *reader, const struct record *record,
                             struct step *step)
{
    if (record->class == CLASS_ENTER)
        return read_enter(reader, record->body, step);
    if (!reader->depth)
        return false;
    if (record->class == CLASS_LEAVE)
        *step = read_leave(record->body, &reader->time);
    else
        *step = (struct step){.kind = record->type == RECORD_ABANDON ? STEP_ABANDON : STEP_CAPTURED,
                              .time = reader->time};
    if (step->kind == STEP_CAPTURED)
        reader->capture = read_capture(record->body);
    else
        reader->ended = reader->open[--reader->depth];
    return true;
}

__attribute__((noinline)) static bool read_clock(struct call_reader *reader, uint64_t type,
                                                 struct span in, struct step *step)
{
    bool is_valid = true;
    struct clock_read *read = &reader->clock_read;
    read->frame = take_reference(reader, &in, RECORD_FRAME, &is_valid);
    read->python_frame = take_reference(reader, &in, RECORD_PYTHON_FRAME, &is_valid);
    uint64_t source = take_number(&in);
    read->source = source < SOURCE_COUNT ? (enum clock_source)source : SOURCE_NONE;
    *step = (struct step){.kind = STEP_CLOCK, .time = reader->time + (uint64_t)take_signed(&in)};
    read->value = take_number(&in);
    read->count = take_number(&in) + (type == RECORD_CLOCK_READ);
    read->own_time = take_number(&in);
    return is_valid;
}

static bool is_step(const struct record *record)
{
    return record->class <= CLASS_LEAVE || record->type == RECORD_ABANDON ||
           record->type == RECORD_CAPTURED;
}

void call_reader_next(struct call_reader *reader, struct step *step)
{
    bool is_valid = true;
    g_clear_pointer(&reader->ended, release);
    for (struct record record; is_valid && records_next(&reader->records, &record);) {
        if (is_step(&record)) {
            if ((is_valid = read_step(reader, &record, step)))
                return;
        } else if ((record.type >= RECORD_FUNCTION && record.type <= RECORD_NODE) ||
                   record.type == RECORD_SIBLING) {
            is_valid = define(reader, record.type, record.body);
        } else if (record.type == RECORD_FORGET) {
            g_array_set_size(reader->definitions, 0);
            release(reader->arena);
            reader->arena = arena_new();
        } else if (record.type == RECORD_CLOCK_READ || record.type == RECORD_DATE) {
            if ((is_valid = read_clock(reader, record.type, record.body, step)))
                return;
        } else if (record.type == RECORD_CONTEXT) {
            reader->context = take_number(&record.body);
        } else if (record.type == RECORD_THREAD) {
            reader->thread = take_number(&record.body);
        }
    }
    reader->trace->is_damaged |= !is_valid;
    reader->records = (struct records){0};
    *step = (struct step){.kind = STEP_END, .time = reader->time};
}

struct step call_reader_peek_exit(const struct call_reader *reader, struct capture *capture)
{
    struct records records = reader->records;
    uint64_t time = reader->time;
    size_t nested = 0;
    *capture = (struct capture){0};
    for (struct record record; records_next(&records, &record);) {
        if (record.class == CLASS_ENTER) {
            take_number(&record.body);
            time += take_number(&record.body);
            nested++;
        } else if (record.class == CLASS_LEAVE) {
            struct step step = read_leave(record.body, &time);
            if (!nested--)
                return step;
        } else if (record.type == RECORD_ABANDON && !nested--) {
            return (struct step){.kind = STEP_ABANDON, .time = time};
        } else if (record.type == RECORD_CAPTURED) {
            *capture = read_capture(record.body);
        }
    }
    return (struct step){.kind = STEP_END, .time = time};
}

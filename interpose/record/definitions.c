#include "interpose/record/definitions.h"

#include <stdlib.h>

#include "interpose/real/driver.h"
#include "interpose/real/loader.h"

enum {
    /* A call may bring a new frame and its code for each level, and four other entries. */
    MOST_NEW_ENTRIES = 2 * (MAX_STACK_FRAMES + MAX_PYTHON_FRAMES) + 4,
    MOST_NEW_WORDS = 2 * MOST_NEW_ENTRIES + 2 + NODE_KEY_HEAD + CATALOGUE_MAX_FIELDS,
};

static _Atomic uint64_t generation;

void definitions_expire_all(void)
{
    generation++;
}

static bool can_keep_table(const struct definitions *definitions)
{
    return definitions->generation == atomic_load_explicit(&generation, memory_order_relaxed) &&
           intern_has_room(&definitions->table, MOST_NEW_ENTRIES, MOST_NEW_WORDS);
}

bool definitions_have_room(const struct definitions *definitions)
{
    return can_keep_table(definitions) && stack_cache_has_room(&definitions->stacks);
}

void definitions_make_room(struct definitions *definitions, bool forgets_all)
{
    stack_cache_clear(&definitions->stacks);
    if (forgets_all || !can_keep_table(definitions)) {
        definitions->generation = generation;
        intern_clear(&definitions->table);
        writer_mark(definitions->writer, RECORD_FORGET);
    }
}

static struct interned *entry_for(struct definitions *definitions, enum record_type type,
                                  uint64_t qualifier, uint64_t value)
{
    const uint64_t key[] = {qualifier << 8 | type, value};
    return intern(&definitions->table, key, 2, 0);
}

static uint32_t finish(struct definitions *definitions, struct interned *entry, uint8_t *end)
{
    writer_finish(definitions->writer, CLASS_TYPED, end);
    return intern_number(&definitions->table, entry);
}

static const char *real_path(struct definitions *definitions, const struct module *module)
{
    const char *path = realpath(*module->path ? module->path : "/proc/self/exe", definitions->path);
    return path ? path : module->path;
}

static uint32_t define_module(struct definitions *definitions, const struct module *module)
{
    struct interned *entry = entry_for(definitions, RECORD_MODULE, 0, module->start);
    if (entry->id)
        return entry->id;
    size_t id_size;
    const void *id = module_build_id(module, &id_size);
    uint8_t *out = writer_start_typed(definitions->writer, RECORD_MODULE, MAX_RECORD_SIZE - 1);
    const char *path = real_path(definitions, module);
    out = put_text(out, path);
    if (id && id_size <= MAX_BUILD_ID_SIZE)
        return finish(definitions, entry, put_bytes(out, id, id_size));
    /* Without a build id, only the time of its last change tells a rebuilt file. */
    struct stat status = {0};
    stat(*module->path ? path : "/proc/self/exe", &status);
    return finish(definitions, entry, put_number(put_number(out, 0), modification_time(&status)));
}

static uint32_t define_frame(struct definitions *definitions, uint32_t caller, uintptr_t address)
{
    struct interned *entry = entry_for(definitions, RECORD_FRAME, caller, address);
    if (entry->id)
        return entry->id;
    struct module module;
    bool in_module = loader_module_at(address - 1, &module);
    uint32_t module_id = in_module ? define_module(definitions, &module) : 0;
    uint8_t *out =
        writer_start_typed(definitions->writer, RECORD_FRAME, 3 * (size_t)MAX_NUMBER_SIZE);
    out = put_number(put_number(out, caller), module_id);
    return finish(definitions, entry, put_number(out, address - module.base));
}

struct site define_site(struct definitions *definitions, const struct call_frame *frame,
                        uintptr_t return_address, uintptr_t boundary,
                        const struct cached_stack **cached)
{
    struct unwound *stack = &definitions->unwound;
    unwind(frame, boundary, stack);
    struct site site = {.reach = stack->reach};
    for (size_t i = stack->frame_count; i--;) {
        site.frame = define_frame(definitions, site.frame, stack->addresses[i]);
        site.hash = hash_add(site.hash, stack->addresses[i]);
    }
    *cached = stack_cache_add(&definitions->stacks, frame, return_address, stack, &site);
    return site;
}

static uint32_t define_python_code(struct definitions *definitions,
                                   const struct python_frame *frame)
{
    struct interned *entry = entry_for(definitions, RECORD_PYTHON_CODE, 0, frame->code_hash);
    if (entry->id)
        return entry->id;
    uint8_t *out = writer_start_typed(definitions->writer, RECORD_PYTHON_CODE, MAX_RECORD_SIZE - 1);
    return finish(definitions, entry, python_put_names(out, frame->code));
}

/* A frame's key is the hash of the stack down to it, so a known stack takes one lookup. */
uint32_t define_python_stack(struct definitions *definitions, const struct python_stack *stack)
{
    uint32_t caller = entry_for(definitions, RECORD_PYTHON_FRAME, 0, stack->hash)->id;
    if (caller)
        return caller;
    uint64_t hash = 0;
    for (size_t i = stack->count; i--;) {
        const struct python_frame *frame = &stack->frames[i];
        hash = python_hash_add(hash, frame);
        struct interned *entry = entry_for(definitions, RECORD_PYTHON_FRAME, 0, hash);
        if (!entry->id) {
            uint32_t code = define_python_code(definitions, frame);
            uint8_t *out = writer_start_typed(definitions->writer, RECORD_PYTHON_FRAME,
                                              3 * (size_t)MAX_NUMBER_SIZE);
            out = put_number(put_number(out, caller), code);
            finish(definitions, entry, put_number(out, (uint64_t)python_line(frame)));
        }
        caller = entry->id;
    }
    return caller;
}

static uint32_t define_function(struct definitions *definitions, const struct binding *binding)
{
    struct interned *entry =
        entry_for(definitions, RECORD_FUNCTION, 0, (uintptr_t)binding->variant);
    if (entry->id)
        return entry->id;
    const struct catalogue_function *function = binding->function;
    uint8_t *out = writer_start_typed(definitions->writer, RECORD_FUNCTION, MAX_RECORD_SIZE - 1);
    out = put_text(out, &catalogue_text[function->symbol]);
    out = put_text(out, &catalogue_text[function->name]);
    out = put_text(out, &catalogue_text[function->status_type]);
    out = put_number(out, function->library);
    out = put_number(out, function->role);
    out = put_number(out, function->per_thread);
    out = put_number(out, binding->variant->field_count);
    for (size_t i = 0; i < binding->variant->field_count; i++) {
        const struct catalogue_field *field = &catalogue_fields[binding->variant->first_field + i];
        out = put_text(out, &catalogue_text[field->name]);
        out = put_text(out, &catalogue_text[field->enum_type]);
        out = put_number(put_number(put_number(out, field->kind), field->use), field->size);
    }
    struct module library;
    loader_module_at((uintptr_t)binding->target, &library);
    out = put_clipped(out, basename(real_path(definitions, &library)), NAME_MAX);
    return finish(definitions, entry, put_number(out, binding->magma_version));
}

static uint32_t define_kernel(struct definitions *definitions, void *kernel)
{
    struct interned *entry = entry_for(definitions, RECORD_KERNEL, 0, (uintptr_t)kernel);
    if (entry->id)
        return entry->id;
    const char *name = driver_kernel_name(kernel);
    uint8_t *out = writer_start_typed(definitions->writer, RECORD_KERNEL, MAX_RECORD_SIZE - 1);
    return finish(definitions, entry, put_text(out, name ? name : ""));
}

static uint8_t *put_node(struct definitions *definitions, const struct binding *binding,
                         const struct node_setting *setting, uint32_t python,
                         const struct interned *node)
{
    uint32_t function = define_function(definitions, binding);
    uint32_t kernel = setting->kernel ? define_kernel(definitions, setting->kernel) : 0;
    uint8_t *out = writer_start_typed(definitions->writer, RECORD_NODE,
                                      (5 + (size_t)node->key_size) * MAX_NUMBER_SIZE);
    out = put_number(put_number(put_number(out, function), setting->frame), python);
    out = put_number(put_number(out, kernel), setting->work_class);
    for (size_t i = NODE_KEY_HEAD; i < node->key_size; i++)
        out = put_signed(out, (int64_t)node->words[i]);
    return out;
}

/* Where shapes keep changing, most of a new node is as in the last one from that place. */
static uint8_t *put_sibling(struct definitions *definitions, const struct interned *elder,
                            struct interned *node, uint32_t work_class, size_t varying_count)
{
    size_t size = node->key_size;
    uint8_t *out =
        writer_start_typed(definitions->writer, RECORD_SIBLING, (2 + size) * MAX_NUMBER_SIZE);
    out = put_number(put_number(out, definitions->table.count - elder->id), work_class);
    for (size_t i = NODE_KEY_HEAD; i < size; i++)
        out = put_signed(out, (int64_t)(node->words[i] - elder->words[i]));
    memcpy(node->words + size, elder->words + size, varying_count * sizeof *node->words);
    return out;
}

struct interned *define_node(struct definitions *definitions, const struct binding *binding,
                             struct arguments *arguments, const struct node_setting *setting)
{
    size_t shape_count = binding->plan.shape_count,
           varying_count = binding->plan.value_count - shape_count;
    uint32_t python = setting->python ? define_python_stack(definitions, setting->python) : 0;
    arguments->key[0] = (uint64_t)(binding->variant - catalogue_variants) << 8 | RECORD_NODE;
    arguments->key[1] = (uint64_t)setting->work_class << 32 | python << 16 | setting->frame;
    struct interned *node =
        intern(&definitions->table, arguments->key, NODE_KEY_HEAD + shape_count, varying_count);
    if (node->id)
        return node;

    const uint64_t place[] = {node->words[0] ^ RECORD_NODE ^ RECORD_SIBLING,
                              (uint32_t)node->words[1], (uintptr_t)setting->kernel};
    struct interned *family = intern(&definitions->table, place, 3, 1);
    const struct interned *elder = (const void *)family->words[3];
    family->words[3] = (uintptr_t)node;
    finish(definitions, node,
           elder ? put_sibling(definitions, elder, node, setting->work_class, varying_count)
                 : put_node(definitions, binding, setting, python, node));
    return node;
}

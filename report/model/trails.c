#include "report/model/trails.h"

#include "report/model/own_code.h"
#include "report/read/source_text.h"
#include "schema/modules.h"

struct trails {
    struct sites *sites;
    GHashTable *by_steps;
    GHashTable *by_origin; /* of calls, by the frame that decides it */
    GHashTable *by_read;
};

struct trails *trails_new(struct sites *sites)
{
    const struct trails empty = {
        sites,
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free),
        g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    return g_memdup2(&empty, sizeof empty);
}

void trails_free(struct trails *trails)
{
    g_hash_table_unref(trails->by_steps);
    g_hash_table_unref(trails->by_origin);
    g_hash_table_unref(trails->by_read);
    g_free(trails);
}

static struct trail *intern_steps(struct trails *trails, const GArray *steps)
{
    size_t size = steps->len * sizeof(struct trail_step);
    g_autoptr(GBytes) key = g_bytes_new(steps->data, size);
    struct trail *trail = g_hash_table_lookup(trails->by_steps, key);
    if (!trail) {
        trail = g_malloc0(sizeof *trail + size);
        for (; trail->count < steps->len; trail->count++)
            trail->steps[trail->count] = g_array_index(steps, struct trail_step, trail->count);
        g_hash_table_insert(trails->by_steps, g_steal_pointer(&key), trail);
    }
    return trail;
}

static struct trail *intern_trail(struct trails *trails, GArray *steps)
{
    struct trail *trail = intern_steps(trails, steps);
    for (size_t i = 0; i < steps->len; i++)
        g_array_index(steps, struct trail_step, i).address = 0;
    trail->lines = intern_steps(trails, steps);
    return trail;
}

static bool add_step(void *steps, const struct site *site, const struct frame *frame)
{
    g_array_prepend_vals(steps, &(struct trail_step){site, frame ? frame->address : 0}, 1);
    return true;
}

static struct trail *native_trail(struct trails *trails, const struct frame *frame,
                                  const char *kernel)
{
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(struct trail_step));
    sites_climb(trails->sites, frame, kernel, add_step, steps);
    /* A Fortran compiler makes a main that calls the program. */
    const struct location *first =
        steps->len > 1 ? &g_array_index(steps, struct trail_step, 0).site->location : NULL;
    if (first && is_fortran_file(first->file) && g_strcmp0(first->function, "main") == 0)
        g_array_remove_index(steps, 0);
    return intern_trail(trails, steps);
}

static struct trail *python_trail(struct trails *trails, const struct python_frame *frame)
{
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(struct trail_step));
    for (; frame; frame = frame->caller) {
        const struct site *site = sites_own_python(trails->sites, frame);
        if (site)
            add_step(steps, site, NULL);
    }
    return intern_trail(trails, steps);
}

const struct trail *trail_of_call(struct trails *trails, struct origin origin, const char *kernel)
{
    bool is_python = origin.python_frame && !sites_find(trails->sites, origin, kernel)->module;
    void *key = is_python ? (void *)origin.python_frame : (void *)origin.frame;
    struct trail *trail = g_hash_table_lookup(trails->by_origin, key);
    if (!trail) {
        trail = is_python ? python_trail(trails, key) : native_trail(trails, key, kernel);
        g_hash_table_insert(trails->by_origin, key, trail);
    }
    return trail;
}

static bool is_our_own(const struct frame *frame)
{
    return frame->module && strcmp(basename(frame->module->path), PRELOAD_NAME) == 0;
}

/* What lies between a clock and the user's code */
struct approach {
    const char *entry; /* the outermost function */
    const struct frame *entry_frame;
    size_t count;
};

static bool is_at(const struct trail_step *step, const struct frame *frame,
                  struct location location)
{
    return step->address == frame->address && step->site->location.function == location.function;
}

static struct approach find_approach(const struct frame *frame, const struct trail_step *innermost)
{
    struct approach approach = {0};
    for (; frame; frame = frame->caller) {
        /* Only within this traced call is a read recorded, and it may have left no frame. */
        if (is_our_own(frame)) {
            approach.entry = "magma_sync_wtime";
            continue;
        }
        g_autoptr(GArray) locations = frame_locations(frame);
        for (size_t i = 0; i < locations->len; i++) {
            struct location location = g_array_index(locations, struct location, i);
            if (is_at(innermost, frame, location))
                return approach;
            approach = (struct approach){location.function, frame, approach.count + 1};
        }
    }
    return approach;
}

/* A runtime that is linked statically looks like the user's code, but for its clocks' names. */
static size_t steps_outside_clock(const struct trail *trail)
{
    enum { DEEPEST = 3 };
    size_t count = trail->count;
    for (size_t i = trail->count; i-- && trail->count - i <= DEEPEST;) {
        const struct site *site = trail->steps[i].site;
        const char *function = site->location.function;
        if (is_clock_function(function) &&
            (site->lacks_lines || g_str_has_prefix(function, "magma")))
            count = i;
    }
    return count;
}

static const struct trail *native_read(struct trails *trails, const struct frame *frame)
{
    const struct trail *whole = native_trail(trails, frame, NULL);
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(struct trail_step));
    g_array_append_vals(steps, whole->steps, (guint)steps_outside_clock(whole));
    if (!steps->len ||
        module_kind_of(whole->steps[steps->len - 1].site->module->path) != MODULE_OWN)
        return NULL;
    struct approach approach = find_approach(frame, &whole->steps[steps->len - 1]);
    /* Another machine's runtime has no names here. Its clocks are shallow. */
    bool is_nameless_clock = approach.count && approach.count <= 2 && !approach.entry &&
                             approach.entry_frame->module &&
                             module_kind_of(approach.entry_frame->module->path) == MODULE_RUNTIME;
    if (approach.count && !is_clock_function(approach.entry) && !is_nameless_clock)
        return NULL;
    struct trail *trail = intern_trail(trails, steps);
    trail->entry = approach.entry;
    return trail;
}

static const struct trail *python_read(struct trails *trails, const struct python_frame *frame)
{
    if (sites_own_python(trails->sites, frame))
        return python_trail(trails, frame);
    const struct trail *trail = is_python_clock(frame->code) ? python_trail(trails, frame) : NULL;
    if (!trail || !trail->count)
        return NULL;
    /* Such a package's two reads may come from one line of the user's. */
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(struct trail_step));
    g_array_append_vals(steps, trail->steps, (guint)trail->count);
    g_array_index(steps, struct trail_step, steps->len - 1).address = frame->line;
    return intern_trail(trails, steps);
}

const struct trail *trail_of_clock_read(struct trails *trails, const struct clock_read *read)
{
    void *key = read->python_frame ? (void *)read->python_frame : (void *)read->frame, *trail;
    if (!g_hash_table_lookup_extended(trails->by_read, key, NULL, &trail)) {
        trail = (void *)(read->python_frame ? python_read(trails, key) : native_read(trails, key));
        g_hash_table_insert(trails->by_read, key, trail);
    }
    return trail;
}

static bool are_in_one_function(const struct site *a, const struct site *b)
{
    return a->location.function == b->location.function && a->location.file == b->location.file &&
           (a->location.file || a->module == b->module);
}

/* Inlined functions share an address, so only the source can say which of them has the macro. */
static int step_with_macro(const struct trail *trail, int outermost)
{
    for (int at = outermost;
         at < (int)trail->count && trail->steps[at].address == trail->steps[outermost].address;
         at++) {
        if (source_has_macro(&trail->steps[at].site->location))
            return at;
    }
    return outermost;
}

int trails_parting(const struct trail *a, const struct trail *b)
{
    int shared = (int)MIN(a->count, b->count), at = 0;
    while (at < shared && a->steps[at].site == b->steps[at].site)
        at++;
    if (at < shared)
        return are_in_one_function(a->steps[at].site, b->steps[at].site) ? at : at - 1;
    /* A macro puts both reads on one line. */
    for (at = 0; at < shared && a->count == b->count; at++)
        if (a->steps[at].address != b->steps[at].address)
            return step_with_macro(a, at);
    return shared - 1;
}

const struct site *trail_site(const struct trail *trail, int parting)
{
    if (!trail || !trail->count)
        return NULL;
    return trail->steps[(size_t)parting < trail->count ? (size_t)parting : trail->count - 1].site;
}

#include "report/model/sites.h"

#include <inttypes.h>

#include "report/model/own_code.h"
#include "report/model/patterns.h"
#include "report/read/demangle.h"
#include "report/read/symbols.h"

struct sites {
    char *const *skipped;
    GHashTable *by_content;
    GHashTable *foreign_modules; /* a verdict for each module that was asked about */
};

struct sites *sites_new(char *const *skipped)
{
    const struct sites empty = {skipped,
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                g_hash_table_new(NULL, NULL)};
    return g_memdup2(&empty, sizeof empty);
}

void sites_free(struct sites *sites)
{
    g_hash_table_unref(sites->by_content);
    g_hash_table_unref(sites->foreign_modules);
    g_free(sites);
}

static const struct site *intern_site(struct sites *sites, struct site site)
{
    struct location *at = &site.location;
    at->offset = at->file ? 0 : at->offset;
    char *key = g_strdup_printf("%p %p %p %" PRIu64 " %" PRIu64, (const void *)at->function,
                                (const void *)at->file, at->file ? NULL : (const void *)site.module,
                                at->line, at->offset);
    struct site *known = g_hash_table_lookup(sites->by_content, key);
    if (known)
        g_free(key);
    else
        g_hash_table_insert(sites->by_content, key, known = g_memdup2(&site, sizeof site));
    return known;
}

const char *site_module_name(const struct site *site)
{
    const char *name = site->module ? basename(site->module->path) : NULL;
    const char *version = name ? strstr(name, ".so.") : NULL;
    return name ? safe_name(name, version ? (size_t)(version - name) + strlen(".so") : strlen(name))
                : NULL;
}

static bool skips_module(struct sites *sites, const struct module *module)
{
    void *verdict;
    if (!g_hash_table_lookup_extended(sites->foreign_modules, module, NULL, &verdict)) {
        verdict = GINT_TO_POINTER(is_foreign_module(module, sites->skipped));
        g_hash_table_insert(sites->foreign_modules, (void *)module, verdict);
    }
    return verdict;
}

/* For `kernel<<<>>>`, nvcc calls a host function that has the kernel's name and lines. */
static bool is_launch_stub(const struct location *location, const char *kernel)
{
    if (!kernel || !location->function)
        return false;
    g_autofree char *function = bare_name(location->function);
    g_autofree char *launched = bare_name(readable_name(kernel));
    return strcmp(function, launched) == 0;
}

/* Whatever a statically linked library function calls is the library's, by any name. */
static const struct frame *outside_static_libraries(struct sites *sites, const struct frame *frame)
{
    const struct frame *outside = frame;
    for (; frame; frame = frame->caller)
        if (frame->module && !skips_module(sites, frame->module) && frame_routine(frame))
            outside = frame->caller;
    return outside;
}

/* A library's own thread, or its destructor */
static const struct site *library_site(struct sites *sites, const struct frame *frame)
{
    return intern_site(sites, (struct site){.module = frame ? frame->module : NULL});
}

void sites_climb(struct sites *sites, const struct frame *innermost, const char *kernel,
                 bool (*visit)(void *data, const struct site *site, const struct frame *frame),
                 void *data)
{
    for (const struct frame *frame = outside_static_libraries(sites, innermost); frame;
         frame = frame->caller) {
        if (!frame->module || skips_module(sites, frame->module))
            continue;
        if (is_interpreter(frame->module))
            return;
        g_autoptr(GArray) locations = frame_locations(frame);
        for (size_t i = 0; i < locations->len; i++) {
            struct location *location = &g_array_index(locations, struct location, i);
            const struct site site = {*location, frame->module, !location->file};
            if (is_launch_stub(location, kernel))
                kernel = NULL;
            else if (!is_foreign_location(location, sites->skipped) &&
                     !visit(data, intern_site(sites, site), frame))
                return;
        }
    }
}

static bool take_first(void *first, const struct site *site, const struct frame *frame)
{
    (void)frame;
    *(const struct site **)first = site;
    return false;
}

static const struct site *native_site(struct sites *sites, const struct frame *innermost,
                                      const char *kernel)
{
    const struct site *site = NULL;
    sites_climb(sites, innermost, kernel, take_first, (void *)&site);
    return site ? site : library_site(sites, innermost);
}

const struct site *sites_own_python(struct sites *sites, const struct python_frame *frame)
{
    return is_foreign_python(frame->code, sites->skipped)
               ? NULL
               : intern_site(sites, (struct site){.location = python_location(frame)});
}

static const struct site *python_site(struct sites *sites, const struct python_frame *innermost)
{
    const struct python_frame *frame = innermost;
    while (frame && is_foreign_python(frame->code, sites->skipped))
        frame = frame->caller;
    frame = frame ? frame : innermost;
    return intern_site(sites, (struct site){.location = python_location(frame)});
}

const struct site *sites_find(struct sites *sites, struct origin origin, const char *kernel)
{
    struct frame *frame = origin.frame;
    struct python_frame *python = origin.python_frame;
    if (frame && !frame->memo.site)
        frame->memo.site = native_site(sites, frame, kernel);
    if (frame && (!python || frame->memo.site->location.file))
        return frame->memo.site;
    if (!python)
        return library_site(sites, NULL);
    if (!python->memo.site)
        python->memo.site = python_site(sites, python);
    return python->memo.site;
}

const struct site *site_of_call(struct sites *sites, const struct call *call)
{
    return sites_find(sites, call->origin, call->role == ROLE_KERNEL ? call->kernel : NULL);
}

int sites_compare(const struct site *a, const struct site *b)
{
    int order = g_strcmp0(a->location.file, b->location.file);
    return order ? order
                 : (a->location.line > b->location.line) - (a->location.line < b->location.line);
}

char *site_text(const struct site *site)
{
    const struct location *at = &site->location;
    if (at->file)
        return g_strdup_printf("%s:%" PRIu64, basename(at->file), at->line);
    const char *module = site_module_name(site);
    if (!site->lacks_lines)
        return g_strdup_printf("inside %s", module ? module : "unknown code");
    return g_strdup_printf("%s+0x%" PRIx64, at->function ? at->function : module, at->offset);
}

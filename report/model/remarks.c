#include "report/model/remarks.h"

#include <inttypes.h>

static void add_once(GPtrArray *texts, const char *text)
{
    const char *name = safe_name(text, strlen(text));
    if (!g_ptr_array_find(texts, name, NULL))
        g_ptr_array_add(texts, (void *)name);
}

static void add_version(GPtrArray *versions, const char *name, uint64_t version)
{
    g_autofree char *text =
        g_strdup_printf("%s %" PRIu64 ".%" PRIu64, name, version / 1000, version % 1000 / 10);
    add_once(versions, text);
}

void list_devices(struct summary *summary, const GArray *devices)
{
    for (size_t i = 0; i < devices->len; i++) {
        const struct device *device = &g_array_index(devices, struct device, i);
        add_once(summary->devices, device->name);
        add_version(summary->versions, "CUDA driver", device->driver_version);
    }
}

static int compare_libraries(const void *left, const void *right)
{
    const struct function *a = left, *b = right;
    return a->library != b->library ? (int)a->library - (int)b->library
                                    : strcmp(a->library_file, b->library_file);
}

void list_libraries(struct summary *summary)
{
    g_autoptr(GList) functions =
        g_list_sort(dictionary_functions(summary->run->dictionary), compare_libraries);
    for (const GList *item = functions; item; item = item->next) {
        const struct function *function = item->data;
        const char *number = strstr(function->library_file, ".so.");
        if (function->magma_version) {
            add_version(summary->versions, "magma", function->magma_version);
        } else if (number && function->library != LIBRARY_DRIVER) {
            g_autofree char *text =
                g_strconcat(library_name(function->library), " ", number + strlen(".so."), NULL);
            add_once(summary->versions, text);
        }
    }
}

bool run_has_device_clock(const struct run *run)
{
    for (size_t i = 0; i < run->traces->len; i++)
        if (((struct trace *)run->traces->pdata[i])->process.clock != DEVICE_CLOCK_NONE)
            return true;
    return false;
}

static void remark_on_site(struct run *run, const struct site *site, GHashTable *told)
{
    if (site && site->lacks_lines && g_hash_table_add(told, site->module))
        run_note_module(run, site->module);
}

static void remark_on_sites(const struct summary *summary, struct run *run)
{
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    if (summary->hot_spot)
        remark_on_site(run, summary->hot_spot->label.key.site, told);
    for (size_t i = 0; i < summary->rows->len; i++) {
        const struct row *row = summary->rows->pdata[i];
        remark_on_site(run, row->label.key.site, told);
        remark_on_site(run, row->made_at, told);
    }
}

void gaps_add_open_call(struct gaps *gaps, const struct call *call, struct sites *sites)
{
    g_autofree char *site =
        call->parent ? g_strdup(call->parent->name) : site_text(site_of_call(sites, call));
    g_autofree char *text = g_strconcat(call->name, call->parent ? " in " : " from ", site, NULL);
    const char *key = safe_name(text, strlen(text));
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(gaps->in_flight, key));
    g_hash_table_insert(gaps->in_flight, (void *)key, GSIZE_TO_POINTER(count + 1));
}

void remark_on_gaps(struct summary *summary, struct run *run, const struct gaps *gaps)
{
    summary->is_complete = run_assess(run);
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(gaps->in_flight), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next)
        run_note(run, "Not returned when the trace ends: %s (%zu).", (const char *)name->data,
                 GPOINTER_TO_SIZE(g_hash_table_lookup(gaps->in_flight, name->data)));
    if (gaps->untimed && run_has_device_clock(run)) {
        summary->is_complete = false;
        run_note(run, "Incomplete: %" PRIu64 " kernels, copies or memsets have no device time.",
                 gaps->untimed);
    } else if (gaps->untimed) {
        run_note(run, "Device times were not recorded (" SETTING_CLOCK "=none).");
    }
    if (gaps->unclaimed_time > 0.03 * gaps->device_time)
        run_note(
            run,
            "Short work seemed to end %.3g ms later than its samples explain; --clock events times "
            "all of it.",
            gaps->unclaimed_time / 1e6);
    remark_on_sites(summary, run);
}

/* SARIF 2.1.0, which code hosts show beside the lines. */
#include "report/views/json_writer.h"
#include "report/views/views.h"

/* Brackets would make a link, and braces a placeholder. */
static void put_message(yajl_gen json, const char *key, const char *text)
{
    g_autoptr(GString) plain = g_string_new(text);
    static const char *const escapes[][2] = {
        {"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}};
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(plain, escapes[i][0], escapes[i][1], 0);
    open_object(json, key);
    put_text_member(json, "text", plain->str);
    yajl_gen_map_close(json);
}

/* Code hosts want paths from the repository's root, which is where CI runs. */
static char *uri_of(const char *file)
{
    g_autofree char *current = g_get_current_dir(), *folder = g_strconcat(current, "/", NULL);
    const char *path = g_str_has_prefix(file, folder) ? file + strlen(folder) : file;
    g_autofree char *escaped = g_uri_escape_string(path, "/", false);
    return g_strconcat(*path == '/' ? "file://" : "", escaped, NULL);
}

static void put_location(yajl_gen json, const struct site *site, const char *role)
{
    const struct location *at = &site->location;
    yajl_gen_map_open(json);
    if (at->file) {
        g_autofree char *uri = uri_of(at->file);
        open_object(json, "physicalLocation");
        open_object(json, "artifactLocation");
        put_text_member(json, "uri", uri);
        yajl_gen_map_close(json);
        open_object(json, "region");
        put_figure(json, "startLine", FIGURE_CALLS, (double)MAX(at->line, 1));
        yajl_gen_map_close(json);
        yajl_gen_map_close(json);
    }
    g_autofree char *text = site_text(site);
    open_array(json, "logicalLocations");
    yajl_gen_map_open(json);
    put_text_member(json, "fullyQualifiedName", at->function ? at->function : text);
    yajl_gen_map_close(json);
    yajl_gen_array_close(json);
    if (role)
        put_message(json, "message", role);
    yajl_gen_map_close(json);
}

static void put_stack(yajl_gen json, const struct trail *trail)
{
    open_array(json, "stacks");
    yajl_gen_map_open(json);
    open_array(json, "frames");
    for (size_t i = trail->count; i--;) {
        yajl_gen_map_open(json);
        put_string(json, "location");
        put_location(json, trail->steps[i].site, NULL);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    yajl_gen_array_close(json);
}

static void put_result(yajl_gen json, const struct finding *finding)
{
    yajl_gen_map_open(json);
    put_text_member(json, "ruleId", finding->rule->name);
    put_text_member(json, "level", finding->severity ? severity_names[finding->severity] : "note");
    put_message(json, "message", phrase("%s. Fix: %s.", finding_message(finding), finding->fix));
    put_figure(json, "occurrenceCount", FIGURE_CALLS, (double)finding->count);
    open_array(json, "locations");
    put_location(json, finding->place.site, NULL);
    yajl_gen_array_close(json);
    open_array(json, "relatedLocations");
    for (const struct place *place = finding->related; place->role; place++)
        put_location(json, place->site, place->role);
    yajl_gen_array_close(json);
    put_stack(json, finding->place.trail);
    open_object(json, "properties");
    put_figure(json, "measured_ns", FIGURE_HOST, finding->measured);
    put_figure(json, "actual_ns", FIGURE_HOST, finding->actual);
    yajl_gen_map_close(json);
    yajl_gen_map_close(json);
}

static void put_tool(yajl_gen json)
{
    open_object(json, "tool");
    open_object(json, "driver");
    put_text_member(json, "name", "gputrace");
    put_text_member(json, "version", GPUTRACE_VERSION);
    open_array(json, "rules");
    for (const struct rule *const *rule = all_rules; *rule; rule++) {
        yajl_gen_map_open(json);
        put_text_member(json, "id", (*rule)->name);
        put_message(json, "shortDescription", (*rule)->description);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    yajl_gen_map_close(json);
}

static void put_notifications(yajl_gen json, const GPtrArray *texts, const char *prefix)
{
    for (size_t i = 0; i < texts->len; i++) {
        yajl_gen_map_open(json);
        put_text_member(json, "level", "note");
        put_message(json, "message", phrase("%s%s", prefix, (const char *)texts->pdata[i]));
        yajl_gen_map_close(json);
    }
}

static void put_invocation(yajl_gen json, const struct audit *audit)
{
    open_array(json, "invocations");
    yajl_gen_map_open(json);
    put_string(json, "executionSuccessful");
    yajl_gen_bool(json, audit->is_complete);
    open_array(json, "toolExecutionNotifications");
    put_notifications(json, audit->run->notes, "");
    put_notifications(json, audit->unchecked, "Not checked: ");
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    yajl_gen_array_close(json);
}

void write_sarif(FILE *out, const struct diagnosis *diagnosis)
{
    yajl_gen json = json_start(out);
    put_text_member(json, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    put_text_member(json, "version", "2.1.0");
    open_array(json, "runs");
    yajl_gen_map_open(json);
    put_tool(json);
    put_invocation(json, diagnosis->audit);
    open_array(json, "results");
    for (size_t i = 0; i < diagnosis->findings->len; i++)
        put_result(json, &g_array_index(diagnosis->findings, struct finding, i));
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    yajl_gen_array_close(json);
    json_finish(json);
}

#include "report/rules/suppressions.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>

#include "report/model/patterns.h"
#include "report/rules/rules.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MAX_FILE_SIZE = 1 << 20 };

static bool fits_a_rule(const char *pattern)
{
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        if (fnmatch(pattern, (*rule)->name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static const char *unknown_rule(const char *word)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*rule)->name);
    return phrase("there is no rule '%.80s'; the rules are %s", word, names->str);
}

/* Gives what is wrong with it, or NULL. */
static const char *read_line(GArray *suppressions, const char *line)
{
    if (!g_utf8_validate(line, -1, NULL))
        return "this is not UTF-8 text; save the file as UTF-8";
    g_auto(GStrv) parts = g_regex_split_simple("(*UCP)^\\s*([^\\s:#]*)[\\s:]*([^#]*?)\\s*(?:#.*)?$",
                                               line, G_REGEX_DOTALL, 0);
    const char *rule = parts[0] && parts[1] ? parts[1] : "",
               *place = *rule && parts[2] ? parts[2] : "";
    if (!*rule)
        return strcspn(line, ":") < strcspn(line, "#") ? "the rule is missing" : NULL;
    if (!fits_a_rule(rule))
        return unknown_rule(rule);
    if (!*place)
        return phrase("'%s' needs a function or a file after it, or * for all", rule);
    if (g_regex_match_simple(":\\d+$", place, 0, 0))
        return phrase("'%s' has a line number, which edits would change; name the function", place);
    g_array_append_vals(suppressions,
                        &(struct suppression){phrase("%s", rule), phrase("%s", place)}, 1);
    return NULL;
}

bool suppressions_read(GArray *suppressions, const char *path, GError **error)
{
    g_autofree char *text = g_malloc0(MAX_FILE_SIZE + 2);
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(text, 1, MAX_FILE_SIZE + 1, file) : 0;
    const char *problem = !file || ferror(file)  ? g_strerror(errno)
                          : size > MAX_FILE_SIZE ? "it is over 1 MB, which is the limit"
                          : strlen(text) != size ? "it is UTF-16 or no text; save it as UTF-8"
                                                 : NULL;
    if (file)
        (void)fclose(file);
    if (problem) {
        g_set_error(error, TRACE_ERROR, 0, "cannot use %s: %s", path, problem);
        return false;
    }
    size_t start = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", text + start, G_REGEX_RAW, 0);
    for (size_t i = 0; lines[i]; i++) {
        if ((problem = read_line(suppressions, lines[i]))) {
            g_set_error(error, TRACE_ERROR, 0, "%s:%zu: %s", path, i + 1, problem);
            return false;
        }
    }
    return true;
}

bool is_suppressed(const GArray *suppressions, const struct finding *finding)
{
    const struct site *site = finding->place.site;
    const char *file = site->location.file ? site->location.file : site_module_name(site);
    for (size_t i = 0; i < suppressions->len; i++) {
        const struct suppression *suppression = &g_array_index(suppressions, struct suppression, i);
        if (fnmatch(suppression->rule, finding->rule->name, FNM_CASEFOLD) == 0 &&
            (pattern_fits_function(suppression->place, site->location.function, FNM_CASEFOLD) ||
             pattern_fits_path(suppression->place, file, FNM_CASEFOLD)))
            return true;
    }
    return false;
}

const char *suppression_for(const struct finding *finding)
{
    const struct site *site = finding->place.site;
    const char *name = site->location.function;
    /* Every script has a <module>. */
    if (!name || (*name == '<' && site->location.file))
        name = site->location.file ? basename(site->location.file) : site_module_name(site);
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (; name && *name; name++) {
        if (strchr("*?[\\", *name))
            g_string_append_c(pattern, '\\');
        g_string_append_c(pattern, *name == '#' ? '?' : *name);
    }
    return phrase("%s %s", finding->rule->name, pattern->str);
}

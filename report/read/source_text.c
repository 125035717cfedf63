#include "report/read/source_text.h"

#include <sys/stat.h>

#include "schema/modules.h"

enum { MAX_SOURCE_SIZE = 16 << 20 };

static uint64_t latest_change = UINT64_MAX;

void sources_date_from(uint64_t date)
{
    latest_change = date;
}

bool source_has_changed(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 && modification_time(&status) > latest_change;
}

static GPtrArray *read_lines(const char *path)
{
    GPtrArray *lines = g_ptr_array_new();
    struct stat status;
    g_autofree char *text = NULL;
    /* A trace may name any path, and a pipe or a device would never end. */
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size ||
        status.st_size > MAX_SOURCE_SIZE || source_has_changed(path) ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return lines;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        g_strchomp(g_strdelimit(line, "\t", ' '));
        g_ptr_array_add(lines, g_utf8_make_valid(line, -1));
    }
    return lines;
}

const GPtrArray *source_lines(const char *path)
{
    static GHashTable *files;
    if (!files)
        files = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *lines = g_hash_table_lookup(files, path);
    if (!lines)
        g_hash_table_insert(files, g_strdup(path), lines = read_lines(path));
    return lines;
}

const char *source_line(const struct location *location)
{
    const GPtrArray *lines = location->file ? source_lines(location->file) : NULL;
    return lines && location->line - 1 < lines->len ? lines->pdata[location->line - 1] : NULL;
}

bool is_fortran_file(const char *path)
{
    return path_is_among(path, "*.[fF] *.[fF][0-9][0-9] *.for *.ftn *.cuf *.CUF ");
}

bool source_has_macro(const struct location *location)
{
    const char *line = source_line(location);
    return line && g_regex_match_simple("^\\s*[A-Z][A-Z_0-9]+\\s*\\(", line, 0, 0);
}

#include "report/views/table.h"

#include <libsmartcols.h>
#include <math.h>

#include "report/model/shape_text.h"
#include "report/model/units.h"

enum {
    CALL = 1U << ASPECT_NAME,
    SHAPE = 1U << ASPECT_SHAPE,
    SITE = 1U << ASPECT_SITE,
    TREE = 1U << ASPECT_TREE,
    KERNEL = 1U << ASPECT_KERNEL,
    STREAM = 1U << ASPECT_STREAM,
    CALLS = CALL | SHAPE | SITE | TREE,
    ALL = CALLS | KERNEL | STREAM,
    GAP = 2,
    INDENT = 2,
    NARROWEST_NAME = 24,
};

/* The columns that hold no figure */
enum { NAME = FIGURE_COUNT, ITS_SHAPE, ITS_SITE, ITS_FUNCTION, ITS_LIBRARY, ITS_STREAM, MADE_AT };

static const struct column {
    const char *heading;
    int content;
    unsigned views;      /* any of which show it */
    unsigned wide_views; /* and those that do with --wide */
    int spare;           /* from 1 up, the order in which columns go to make a table fit */
} columns[] = {
    {"SITE", ITS_SITE, SITE, 0, 0},
    {"FUNCTION", ITS_FUNCTION, SITE, 0, 3},
    {"STREAM", ITS_STREAM, STREAM, 0, 0},
    {"MADE BY", MADE_AT, STREAM, 0, 3},
    {"CALL", NAME, CALLS | KERNEL, 0, 0},
    {"LIBRARY", ITS_LIBRARY, KERNEL, CALLS, 2},
    {"SHAPE", ITS_SHAPE, SHAPE, 0, 0},
    {"COUNT", FIGURE_CALLS, ALL, 0, 0},
    {"FAILED", FIGURE_FAILED, ALL, 0, 0},
    {"CAPTURED", FIGURE_CAPTURED, CALLS, 0, 0},
    {"REPLAYED", FIGURE_REPLAYED, TREE | KERNEL, 0, 0},
    {"KERNELS", FIGURE_KERNELS, STREAM, 0, 2},
    {"COPIES", FIGURE_COPIES, STREAM, 0, 2},
    {"RUN", FIGURE_WALL_SHARE, ALL & ~TREE & ~CALL, ALL, 0},
    {"HOST", FIGURE_HOST, CALLS, ALL, 4},
    {"FIRST", FIGURE_FIRST_USE, CALL | SITE | TREE, ALL, 3},
    {"OWN", FIGURE_OWN_HOST, CALL | TREE, CALLS, 2},
    {"MEAN", FIGURE_HOST + STAT_MEAN, 0, ALL, 0},
    {"MEDIAN", FIGURE_HOST + STAT_MEDIAN, CALL, ALL, 1},
    {"P99", FIGURE_HOST + STAT_P99, 0, ALL, 0},
    {"MAX", FIGURE_HOST + STAT_MAX, 0, ALL, 0},
    {"DEVICE", FIGURE_DEVICE, ALL, 0, 0},
    {"ERROR", FIGURE_DEVICE_ERROR, 0, ALL, 0},
    {"OWN", FIGURE_OWN_DEVICE, TREE, CALLS, 1},
    {"MEAN", FIGURE_DEVICE + STAT_MEAN, 0, ALL, 0},
    {"MEDIAN", FIGURE_DEVICE + STAT_MEDIAN, KERNEL, ALL, 1},
    {"P99", FIGURE_DEVICE + STAT_P99, 0, ALL, 0},
    {"MAX", FIGURE_DEVICE + STAT_MAX, KERNEL, ALL, 1},
    {"GFLOP/S", FIGURE_GFLOP_RATE, CALL | SHAPE, CALLS, 0},
    {"GB/S", FIGURE_GB_RATE, CALL | SHAPE, CALLS, 5},
    {"PEAK", FIGURE_PEAK_SHARE, CALL | SHAPE, CALLS, 0},
};

enum { LAST_SPARE = 5 };

bool any_row_has(const GPtrArray *rows, enum figure figure)
{
    for (size_t i = 0; i < rows->len; i++)
        if (((const struct row *)rows->pdata[i])->figures[figure] > 0)
            return true;
    return false;
}

bool is_upper_bound(const double figures[FIGURE_COUNT])
{
    return figures[FIGURE_UPPER_BOUND] > 0.03 * figures[FIGURE_DEVICE];
}

static char *shortened(const char *name, size_t width)
{
    if (strlen(name) <= width)
        return g_strdup(name);
    static GRegex *scopes;
    if (!scopes)
        scopes = g_regex_new("(\\w+|\\(anonymous namespace\\))::", G_REGEX_OPTIMIZE, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(scopes, name, -1, 0, "", 0, NULL);
    if ((size_t)g_utf8_strlen(bare, -1) <= width)
        return g_steal_pointer(&bare);
    *g_utf8_offset_to_pointer(bare, (glong)(width - strlen("..."))) = '\0';
    return g_strconcat(bare, "...", NULL);
}

char *short_name(const struct row_label *label, size_t width)
{
    return label->key.kernel
               ? shortened(row_name(label), width)
               : g_strconcat(row_name(label), label->key.lacks_arguments ? "*" : "", NULL);
}

static char *figure_text(const double *figures, enum figure figure)
{
    double value = figures[figure];
    if (figure >= FIGURE_GFLOP_RATE)
        return g_strdup((figure > FIGURE_GB_RATE ? label_share(value) : label_number(value)).text);
    if (figure < FIGURE_HOST || figure > FIGURE_SAMPLED)
        return g_strdup(label_count(value).text);
    if (figure == FIGURE_DEVICE && isnan(value) && figures[FIGURE_CAPTURED] > 0)
        return g_strdup("captured");
    if (figure == FIGURE_DEVICE && figures[FIGURE_UNTIMED] > 0)
        return isnan(value) ? g_strdup("untimed")
                            : g_strconcat(">", label_duration(value).text, NULL);
    bool is_estimate = figure >= FIGURE_DEVICE && figure < FIGURE_DEVICE_ERROR && !isnan(value) &&
                       figures[FIGURE_SAMPLED] > 0;
    if (figure == FIGURE_FIRST_USE && value == 0)
        value = NAN;
    bool is_bound = figure == FIGURE_DEVICE && is_upper_bound(figures);
    return g_strconcat(is_bound ? "<" : is_estimate ? "~" : "", label_duration(value).text, NULL);
}

static char *cell_text(const struct row *row, int content, size_t name_width)
{
    const struct row_key *key = &row->label.key;
    g_autofree char *made_at = content == MADE_AT && row->made_at ? site_text(row->made_at) : NULL;
    switch (content) {
    case NAME: return short_name(&row->label, name_width);
    case ITS_SHAPE:
        return key->lacks_arguments && !key->shape_hash ? g_strdup("no arguments")
                                                        : shape_text(row_shape(&row->label));
    case ITS_SITE: return site_text(key->site);
    case ITS_FUNCTION:
        return shortened(key->site->location.file && key->site->location.function
                             ? key->site->location.function
                             : "-",
                         name_width == SIZE_MAX ? SIZE_MAX : NARROWEST_NAME);
    case ITS_LIBRARY: return g_strdup(library_name(row->label.library));
    case ITS_STREAM: return g_strdup(key->stream->label);
    case MADE_AT:
        return made_at ? g_strconcat(key->stream->creator, " at ", made_at, NULL) : g_strdup("-");
    default: return figure_text(row->figures, (enum figure)content);
    }
}

static bool has_nested_calls(const GPtrArray *rows)
{
    for (size_t i = 0; i < rows->len; i++) {
        const double *figures = ((const struct row *)rows->pdata[i])->figures;
        if (figures[FIGURE_OWN_HOST] < figures[FIGURE_HOST])
            return true;
    }
    return false;
}

static bool has_something_to_say(const struct column *column, const struct summary *summary)
{
    switch (column->content) {
    case FIGURE_FAILED:
    case FIGURE_CAPTURED:
    case FIGURE_REPLAYED:
    case FIGURE_FIRST_USE:
    case FIGURE_GFLOP_RATE:
    case FIGURE_GB_RATE:
    case FIGURE_PEAK_SHARE: return any_row_has(summary->rows, (enum figure)column->content);
    case FIGURE_OWN_HOST: return has_nested_calls(summary->rows);
    default: return true;
    }
}

static bool is_sorted_by(const struct column *column, const struct summary *summary)
{
    return column->content == summary->query->order && column->content < NAME;
}

static bool is_wanted(const struct column *column, const struct summary *summary, bool is_wide)
{
    unsigned views = column->views | (is_wide ? column->wide_views : 0);
    return is_sorted_by(column, summary) ||
           (views & summary->query->aspects && (is_wide || has_something_to_say(column, summary)));
}

/* With the gap before it, and kernels' names at their narrowest */
static size_t width_of(const struct column *column, const GPtrArray *rows)
{
    size_t width = strlen(column->heading);
    for (size_t i = 0; i < rows->len; i++) {
        const struct row *row = rows->pdata[i];
        g_autofree char *text = cell_text(row, column->content, NARROWEST_NAME);
        width = MAX(width, strlen(text) + (column->content == NAME ? INDENT * row->depth : 0));
    }
    return GAP + width;
}

/* Drops spare columns until the table fits, and returns the width that is left for names. */
static size_t fit(GPtrArray *shown, const struct summary *summary)
{
    size_t widths[G_N_ELEMENTS(columns)] = {0}, total = 0, name_width = 0;
    for (size_t i = 0; i < shown->len; i++) {
        const struct column *column = shown->pdata[i];
        total += widths[column - columns] = width_of(column, summary->rows);
        name_width += column->content == NAME ? widths[column - columns] : 0;
    }
    for (int spare = 1; spare <= LAST_SPARE; spare++) {
        for (guint i = shown->len; i-- && total > GAP + SCREEN_WIDTH;) {
            const struct column *column = shown->pdata[i];
            if (column->spare == spare && !is_sorted_by(column, summary)) {
                total -= widths[column - columns];
                g_ptr_array_remove_index(shown, i);
            }
        }
    }
    return MAX(name_width + SCREEN_WIDTH, total + NARROWEST_NAME) - total;
}

static void add_rows(struct libscols_table *table, const GPtrArray *shown, const GPtrArray *rows,
                     size_t name_width)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    for (size_t i = 0; i < rows->len; i++) {
        const struct row *row = rows->pdata[i];
        g_ptr_array_set_size(path, (int)row->depth);
        struct libscols_line *line =
            scols_table_new_line(table, row->depth ? path->pdata[row->depth - 1] : NULL);
        g_ptr_array_add(path, line);
        size_t indent = MIN(INDENT * row->depth, name_width - NARROWEST_NAME);
        for (size_t column = 0; column < shown->len; column++) {
            int content = ((const struct column *)shown->pdata[column])->content;
            scols_line_refer_data(line, column, cell_text(row, content, name_width - indent));
        }
    }
}

struct libscols_table *plain_table_new(FILE *out)
{
    struct libscols_table *table = scols_new_table();
    scols_table_set_stream(table, out);
    scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
    scols_table_set_column_separator(table, "  ");
    return table;
}

void write_table(FILE *out, const struct summary *summary, bool is_wide)
{
    struct libscols_table *table = plain_table_new(out);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (const struct column *column = columns; column < columns + G_N_ELEMENTS(columns); column++)
        if (is_wanted(column, summary, is_wide))
            g_ptr_array_add(shown, (void *)column);
    size_t name_width = is_wide ? SIZE_MAX : fit(shown, summary);
    for (size_t i = 0; i < shown->len; i++) {
        const struct column *column = shown->pdata[i];
        bool is_name = column->content == NAME;
        int flags = column->content < NAME ? SCOLS_FL_RIGHT : 0;
        if (is_name && query_has(summary->query, ASPECT_TREE))
            flags |= SCOLS_FL_TREE;
        scols_table_new_column(
            table, is_name && query_has(summary->query, ASPECT_KERNEL) ? "KERNEL" : column->heading,
            0, flags);
    }
    add_rows(table, shown, summary->rows, name_width);
    scols_print_table(table);
    scols_unref_table(table);
}

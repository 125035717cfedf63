#include "report/views/keys.h"
#include "report/views/labels.h"
#include "report/views/views.h"

/* Names come from the trace, so one that a spreadsheet would run as a formula is marked as text. */
static void put_name(GString *line, const char *name)
{
    g_autoptr(GString) cell = g_string_new(name);
    char first = name[strspn(name, " ")];
    if (first && strchr("=+-@", first))
        g_string_prepend_c(cell, '\'');
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(line, strpbrk(name, ",;\"") ? "\"%s\"" : "%s", cell->str);
}

static void put_key(void *line, struct label_cell cell)
{
    g_string_append_c(g_string_append(line, cell.key), ',');
}

static void put_cell(void *line, struct label_cell cell)
{
    if (cell.text && cell.is_literal)
        g_string_append(line, cell.text);
    else if (cell.text)
        put_name(line, cell.text);
    g_string_append_c(line, ',');
}

static void finish_line(FILE *out, GString *line)
{
    line->str[line->len - 1] = '\n';
    (void)fputs(line->str, out);
    g_string_truncate(line, 0);
}

void write_csv(FILE *out, const struct summary *summary)
{
    g_autoptr(GString) line = g_string_new(NULL);
    visit_labels(summary->query, &(struct row){0}, put_key, line);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        put_key(line, (struct label_cell){.key = figure_keys[figure]});
    finish_line(out, line);
    for (size_t i = 0; i < summary->rows->len; i++) {
        const struct row *row = summary->rows->pdata[i];
        visit_labels(summary->query, row, put_cell, line);
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
            struct label literal = figure_literal(figure, row->figures[figure]);
            put_cell(line, (struct label_cell){.text = literal.text, .is_literal = true});
        }
        finish_line(out, line);
    }
}

void write_check_csv(FILE *out, const struct diagnosis *diagnosis)
{
    g_autoptr(GString) line = g_string_new(NULL);
    visit_finding(&(struct finding){0}, put_key, line);
    finish_line(out, line);
    for (size_t i = 0; i < diagnosis->findings->len; i++) {
        visit_finding(&g_array_index(diagnosis->findings, struct finding, i), put_cell, line);
        finish_line(out, line);
    }
}

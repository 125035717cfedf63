#include <inttypes.h>

#include "report/model/units.h"
#include "report/views/overview.h"
#include "report/views/table.h"
#include "report/views/views.h"

static void write_heading(FILE *out, const struct summary *summary)
{
    const GPtrArray *traces = summary->run->traces;
    const struct process *first = &((const struct trace *)traces->pdata[0])->process;
    if (traces->len > 1)
        (void)fprintf(out, "%s and more: %u processes, which together", first->program,
                      traces->len);
    else if (first->pid)
        (void)fprintf(out, "%s (process %" PRIu64 " on %s)", first->program, first->pid,
                      first->host);
    else
        (void)fputs("An unknown process", out);
    (void)fprintf(out, " ran for %s\n\n", label_duration(summary->wall[WALL_TOTAL]).text);
}

static void explain_marks(FILE *out, const GPtrArray *rows)
{
    bool any_is_bound = false, any_lacks_arguments = false;
    for (size_t i = 0; i < rows->len; i++) {
        const struct row *row = rows->pdata[i];
        any_is_bound |= is_upper_bound(row->figures);
        any_lacks_arguments |= row->label.key.lacks_arguments;
    }
    if (any_row_has(rows, FIGURE_SAMPLED))
        (void)fputs("~ is estimated from a sample of the calls; --wide shows the error.\n", out);
    if (any_is_bound)
        (void)fputs("< is an upper bound: the work shared the device with another stream's, or was "
                    "staged.\n",
                    out);
    if (any_lacks_arguments)
        (void)fputs("* is linked statically: it has no arguments, and its count is inferred from "
                    "the calls beneath.\n",
                    out);
}

static void write_legend(FILE *out, const struct summary *summary)
{
    const struct query *query = summary->query;
    if (summary->cut_rows)
        (void)fprintf(out, "... and %zu more; --top all shows them.\n", summary->cut_rows);
    (void)fputc('\n', out);
    if (query->aspects == 1U << ASPECT_NAME)
        (void)fputs("HOST and DEVICE include nested calls. FIRST is the part of HOST that went on "
                    "first use.\n",
                    out);
    else if (query_has(query, ASPECT_TREE))
        (void)fputs("HOST and DEVICE include the rows beneath; OWN is what those leave.\n", out);
    else if (!query_is_about_work(query))
        (void)fputs("RUN is the share of the wall time, apart from first use and waiting for "
                    "earlier work.\n",
                    out);
    if (any_row_has(summary->rows, FIGURE_PEAK_SHARE) &&
        (query_has(query, ASPECT_NAME) || query_has(query, ASPECT_SHAPE)))
        (void)fputs(
            "PEAK is the share of this card's arithmetic or bandwidth, whichever is larger.\n",
            out);
    explain_marks(out, summary->rows);
    if (any_row_has(summary->rows, FIGURE_CAPTURED))
        (void)fputs("CAPTURED calls went into a graph; their device time is in its launches.\n",
                    out);
    if (any_row_has(summary->rows, FIGURE_REPLAYED))
        (void)fputs(
            "REPLAYED calls ran in a graph's launch; only --clock cupti times them singly.\n", out);
}

static void write_equipment(FILE *out, const struct summary *summary)
{
    const GPtrArray *lists[] = {summary->devices, summary->versions};
    size_t width = 0;
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (size_t i = 0; i < lists[list]->len; i++) {
            const char *item = lists[list]->pdata[i];
            bool is_full = width + strlen(", ,") + strlen(item) > SCREEN_WIDTH;
            (void)fprintf(out, "%s%s", !width ? "" : is_full ? ",\n" : ", ", item);
            width = (is_full ? 0 : width) + strlen(", ") + strlen(item);
        }
    }
    (void)fputs(width ? ".\n" : "", out);
}

void write_notes(FILE *out, const struct run *run, const char *prefix)
{
    for (size_t i = 0; i < run->notes->len; i++)
        (void)fprintf(out, "%s%s\n", prefix, (const char *)run->notes->pdata[i]);
}

void write_text(FILE *out, const struct summary *summary, bool is_wide)
{
    const struct query *query = summary->query;
    bool is_first_screen = query_is_first_screen(query);
    write_heading(out, summary);
    if (is_first_screen && summary->rows->len)
        write_overview(out, summary);
    if (summary->rows->len) {
        write_table(out, summary, is_wide);
        write_legend(out, summary);
    } else {
        (void)fputs(query_is_filtered(query)     ? "Nothing passes the filter.\n"
                    : query_is_about_work(query) ? "No such work was recorded.\n"
                                                 : "No calls were recorded.\n",
                    out);
    }
    if (is_first_screen)
        write_equipment(out, summary);
    write_notes(out, summary->run, "");
}

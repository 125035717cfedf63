#include <inttypes.h>
#include <libsmartcols.h>
#include <math.h>

#include "report/model/units.h"
#include "report/read/source_text.h"
#include "report/rules/suppressions.h"
#include "report/views/table.h"
#include "report/views/views.h"

enum { LONGEST_EXCERPT = 72 };

struct palette {
    const char *severities[SEVERITY_COUNT];
    const char *strong, *good, *plain;
};

static const char *text_of(const struct site *site)
{
    g_autofree char *text = site ? site_text(site) : g_strdup("?");
    return phrase("%s", text);
}

/* Those of a function that is called from several places are told apart by its callers. */
static const char *timer_label(const struct timer *timer, bool needs_callers)
{
    const struct site *start = trail_site(timer->start, timer->parting),
                      *stop = trail_site(timer->stop, timer->parting);
    bool is_same_file =
        start && stop && stop->location.file && start->location.file == stop->location.file;
    const char *label = is_same_file ? phrase("%s-%" PRIu64, text_of(start), stop->location.line)
                                     : phrase("%s to %s", text_of(start), text_of(stop));
    return needs_callers && timer->parting > 0 && timer->stop
               ? phrase("%s from %s", label, text_of(trail_site(timer->stop, timer->parting - 1)))
               : label;
}

static const char *coverage_text(const struct spans *spans)
{
    static const char *const names[COVERED_PARTS] = {"transfers", "compute", "set-up", "host"};
    g_autoptr(GString) text = g_string_new(NULL);
    double largest = 0;
    for (enum covered part = 0; part < COVERED_PARTS; part++)
        largest = fmax(largest, spans_covered(spans, part));
    for (enum covered part = 0; part < COVERED_PARTS; part++) {
        double time = spans_covered(spans, part);
        /* Whether it holds any transfer at all is what users ask. */
        if (time > (part <= COVERED_COMPUTE ? 0 : largest / 20))
            g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", names[part],
                                   label_duration(time).text);
    }
    return phrase("%s", text->len ? text->str : "-");
}

static const char *verdict_text(const struct verdict *verdict)
{
    const char *name = verdict_name(verdict), *dash = strchr(name, '-');
    bool is_doubtful = verdict->timer->doubt == DOUBT_PAIRING;
    return phrase("%s%s", g_str_has_prefix(name, "timer-") ? dash + 1 : name,
                  is_doubtful ? "?" : "");
}

static void write_timers(FILE *out, const GArray *verdicts)
{
    static const char *const headings[] = {"TIMER",  "CLOCK",   "COUNT", "MEASURED",
                                           "ACTUAL", "VERDICT", "COVERS"};
    struct libscols_table *table = plain_table_new(out);
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        scols_table_new_column(table, headings[i], 0, i >= 2 && i <= 4 ? SCOLS_FL_RIGHT : 0);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL),
                          repeated = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < verdicts->len; i++) {
        void *label = (void *)timer_label(g_array_index(verdicts, struct verdict, i).timer, false);
        if (!g_hash_table_add(seen, label))
            g_hash_table_add(repeated, label);
    }
    for (size_t i = 0; i < verdicts->len; i++) {
        const struct verdict *verdict = &g_array_index(verdicts, struct verdict, i);
        const struct timer *timer = verdict->timer;
        double count = (double)timer->spans.count;
        struct libscols_line *line = scols_table_new_line(table, NULL);
        scols_line_set_data(
            line, 0,
            timer_label(timer, g_hash_table_contains(repeated, timer_label(timer, false))));
        scols_line_set_data(line, 1, timer_clock_name(timer));
        scols_line_set_data(line, 2, label_count((double)timer->count).text);
        scols_line_set_data(line, 3, label_duration(timer->spans.measured / count).text);
        scols_line_set_data(line, 4, label_duration(timer->spans.actual / count).text);
        scols_line_set_data(line, 5, verdict_text(verdict));
        scols_line_set_data(line, 6, coverage_text(&timer->spans));
    }
    scols_print_table(table);
    scols_unref_table(table);
}

static void explain_timers(FILE *out, const GArray *verdicts)
{
    double ticks_a_second = 0;
    bool has_doubt = false, has_lucky_cpu_clock = false;
    for (size_t i = 0; i < verdicts->len; i++) {
        const struct verdict *verdict = &g_array_index(verdicts, struct verdict, i);
        const struct timer *timer = verdict->timer;
        ticks_a_second = fmax(ticks_a_second, timer->ticks_a_second);
        has_doubt |= timer->doubt == DOUBT_PAIRING;
        has_lucky_cpu_clock |= source_is_cpu_time(timer->source) && !verdict->rule &&
                               !timer->cover && timer->spans.totals[TOTAL_WORK];
    }
    (void)fputs(
        "\nACTUAL is what it would read untraced, on a wall clock, with a wait before each read.\n",
        out);
    if (has_doubt)
        (void)fputs("? marks two reads that the program may never subtract.\n", out);
    if (has_lucky_cpu_clock)
        (void)fputs(
            "A CPU-time clock is right only while one thread runs, and spins when it waits.\n",
            out);
    if (ticks_a_second)
        (void)fprintf(out, "RDTSC counts %.6g MHz here, which gives the seconds above.\n",
                      ticks_a_second / 1e6);
}

static void write_place(FILE *out, const struct place *place, const struct palette *palette)
{
    const char *source = source_line(&place->site->location);
    source = source ? source + strspn(source, " ") : "";
    g_autofree char *excerpt =
        g_utf8_substring(source, 0, MIN(g_utf8_strlen(source, -1), LONGEST_EXCERPT));
    (void)fprintf(out, "  --> %s%s%s%s%s\n", palette->strong, text_of(place->site), palette->plain,
                  *excerpt ? "   " : "", phrase("%s", excerpt));
    size_t step = place->trail->count;
    while (step && place->trail->steps[--step].site != place->site)
        continue;
    if (step)
        (void)fprintf(out, "  called from %s\n", text_of(place->trail->steps[step - 1].site));
}

static void write_finding(FILE *out, const struct finding *finding, const struct palette *palette)
{
    (void)fprintf(out, "\n%s%s[%s]%s: %s%s%s", palette->severities[finding->severity],
                  severity_names[finding->severity], finding->rule->name, palette->plain,
                  palette->strong, finding->summary, palette->plain);
    if (finding->count > 1)
        (void)fprintf(out, " (%" PRIu64 " times)", finding->count);
    (void)fputc('\n', out);
    write_place(out, &finding->place, palette);
    for (const char *const *detail = finding->details; *detail; detail++)
        (void)fprintf(out, "  %s\n", *detail);
    (void)fprintf(out, "  %sfix%s: %s\n", palette->good, palette->plain, finding->fix);
}

static const char *counted(size_t count, const char *noun)
{
    return phrase("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void write_tally(FILE *out, const struct diagnosis *diagnosis)
{
    size_t right = 0;
    for (size_t i = 0; i < diagnosis->verdicts->len; i++)
        right += strcmp(verdict_name(&g_array_index(diagnosis->verdicts, struct verdict, i)),
                        "right") == 0;
    (void)fprintf(out, "\n%s, %zu right; %s, %s, %zu advice",
                  counted(diagnosis->verdicts->len, "timer"), right,
                  counted(diagnosis_count(diagnosis, SEVERITY_ERROR), "error"),
                  counted(diagnosis_count(diagnosis, SEVERITY_WARNING), "warning"),
                  diagnosis_count(diagnosis, SEVERITY_ADVICE));
    if (diagnosis->suppressed)
        (void)fprintf(out, "; %zu suppressed", diagnosis->suppressed);
    (void)fputs(".\n", out);
}

void write_check_text(FILE *out, const struct diagnosis *diagnosis, bool has_colour)
{
    static const struct palette none = {{"", "", ""}, "", "", ""},
                                colours = {{"\33[1;36m", "\33[1;33m", "\33[1;31m"},
                                           "\33[1m",
                                           "\33[1;32m",
                                           "\33[0m"};
    const struct audit *audit = diagnosis->audit;
    if (diagnosis->verdicts->len) {
        write_timers(out, diagnosis->verdicts);
        explain_timers(out, diagnosis->verdicts);
    } else {
        (void)fputs("No timer was found.\n", out);
    }
    for (size_t i = 0; i < diagnosis->findings->len; i++)
        write_finding(out, &g_array_index(diagnosis->findings, struct finding, i),
                      has_colour ? &colours : &none);
    (void)fputs(audit->unchecked->len ? "\nNot checked:\n" : "", out);
    for (size_t i = 0; i < audit->unchecked->len; i++)
        (void)fprintf(out, "  %s\n", (const char *)audit->unchecked->pdata[i]);
    write_tally(out, diagnosis);
    write_notes(out, audit->run, "");
}

void write_suppressions(FILE *out, const struct diagnosis *diagnosis)
{
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < diagnosis->findings->len; i++) {
        const struct finding *finding = &g_array_index(diagnosis->findings, struct finding, i);
        const char *line = suppression_for(finding);
        if (g_hash_table_add(written, (void *)line))
            (void)fprintf(out, "# %s: %s\n%s\n", text_of(finding->place.site), finding->summary,
                          line);
    }
}

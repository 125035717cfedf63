#include "report/views/overview.h"

#include <math.h>

#include "report/model/shape_text.h"
#include "report/model/units.h"
#include "report/views/table.h"

enum { BAR_WIDTH = 20, HOT_NAME_WIDTH = 44 };

static void write_part(FILE *out, const double *wall, enum wall_part part, const char *name,
                       const char *explanation)
{
    double share = wall[part] / wall[WALL_TOTAL];
    g_autofree char *bar = g_strnfill(isfinite(share) ? (size_t)lround(share * BAR_WIDTH) : 0, '#');
    (void)fprintf(out, "  %-14s %8s %5s  %-*s  %s\n", name, label_duration(wall[part]).text,
                  label_share(share).text, BAR_WIDTH, bar, explanation);
}

static void write_wall(FILE *out, const double *wall)
{
    bool has_device_times = !isnan(wall[WALL_COMPUTE]);
    g_autofree char *waited = g_strdup_printf("the host waited for the GPU for %s",
                                              label_duration(wall[WALL_WAITING_FOR_DEVICE]).text);
    write_part(out, wall, WALL_SETUP, "set-up", "contexts, handles, memory and first calls");
    write_part(out, wall, WALL_TRANSFERS, "transfers", "copies that no kernel overlapped");
    write_part(out, wall, WALL_COMPUTE, "device compute",
               has_device_times ? waited : "not recorded");
    write_part(out, wall, WALL_WAITING, "host waiting",
               has_device_times ? "in waits, with nothing left running" : "in waits");
    write_part(out, wall, WALL_IDLE, "GPU idle",
               has_device_times ? "the host computed or issued calls" : "not recorded");
}

static void write_hot_spot(FILE *out, const struct row *spot)
{
    const double *figures = spot->figures;
    g_autofree char *name = short_name(&spot->label, HOT_NAME_WIDTH);
    g_autofree char *shape = shape_text(row_shape(&spot->label)),
                    *site = site_text(spot->label.key.site);
    (void)fprintf(out, "\n%s of the run is %s%s%s\n  from %s",
                  label_share(figures[FIGURE_WALL_SHARE]).text, name, *shape ? " " : "", shape,
                  site);
    if (figures[FIGURE_CALLS] > 1)
        (void)fprintf(out, " (%s calls)", label_count(figures[FIGURE_CALLS]).text);
    bool is_about_bytes = isnan(figures[FIGURE_GFLOP_RATE]) ||
                          figures[FIGURE_BYTE_PEAK_SHARE] > figures[FIGURE_FLOP_PEAK_SHARE];
    double rate = figures[is_about_bytes ? FIGURE_GB_RATE : FIGURE_GFLOP_RATE];
    if (rate > 0)
        (void)fprintf(out, ", at %s", label_rate(rate, is_about_bytes ? "B/s" : "FLOP/s").text);
    if (!isnan(figures[FIGURE_PEAK_SHARE]))
        (void)fprintf(out, ", %s of this card's peak%s",
                      label_share(figures[FIGURE_PEAK_SHARE]).text,
                      is_about_bytes ? " bandwidth" : "");
    (void)fputs(effort_is_cold(&spot->tally.effort) ? ", first use included.\n" : ".\n", out);
}

void write_overview(FILE *out, const struct summary *summary)
{
    write_wall(out, summary->wall);
    if (summary->hot_spot)
        write_hot_spot(out, summary->hot_spot);
    (void)fputc('\n', out);
}

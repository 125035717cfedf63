#include "report/views/json_writer.h"
#include "report/views/keys.h"
#include "report/views/views.h"

static void put_row(yajl_gen json, const struct query *query, const struct row *row)
{
    yajl_gen_map_open(json);
    visit_labels(query, row, put_cell, json);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        put_figure(json, figure_keys[figure], figure, row->figures[figure]);
    yajl_gen_map_close(json);
}

static void put_overview(yajl_gen json, const struct summary *summary)
{
    static const char *const keys[] = {[WALL_SETUP] = "setup_ns",
                                       [WALL_TRANSFERS] = "transfers_ns",
                                       [WALL_COMPUTE] = "compute_ns",
                                       [WALL_WAITING] = "waiting_ns",
                                       [WALL_IDLE] = "idle_ns",
                                       [WALL_TOTAL] = "total_ns",
                                       [WALL_WAITING_FOR_DEVICE] = "waiting_for_device_ns"};
    open_object(json, "wall");
    for (size_t part = 0; part < G_N_ELEMENTS(keys); part++)
        put_figure(json, keys[part], FIGURE_HOST, summary->wall[part]);
    yajl_gen_map_close(json);
    put_string(json, "hot_spot");
    if (summary->hot_spot)
        put_row(json, &(struct query){.aspects = HOT_SPOT_ASPECTS}, summary->hot_spot);
    else
        yajl_gen_null(json);
}

void write_json(FILE *out, const struct summary *summary)
{
    yajl_gen json = json_start(out);
    put_heading(json, summary->run, summary->is_complete);
    put_strings(json, "devices", summary->devices);
    put_strings(json, "versions", summary->versions);
    put_overview(json, summary);
    open_array(json, "calls");
    for (size_t i = 0; i < summary->rows->len; i++)
        put_row(json, summary->query, summary->rows->pdata[i]);
    yajl_gen_array_close(json);
    json_finish(json);
}

#include "report/model/summary.h"

#include <inttypes.h>
#include <math.h>

#include "report/model/folding.h"
#include "report/model/ranking.h"
#include "report/model/remarks.h"

struct reading {
    const struct summary *summary;
    struct folding *folding;
    struct hot_spots *hot_spots;
    bool wants_hot_spot;
    struct gaps gaps;
    double cost; /* of the outermost calls */
};

static void enter_call(void *data, struct call *call)
{
    folding_enter(((struct reading *)data)->folding, call);
}

static bool leave_call(void *data, const struct call *call)
{
    struct reading *reading = data;
    folding_leave(reading->folding, call);
    if (call->ending == STEP_END)
        gaps_add_open_call(&reading->gaps, call, reading->summary->sites);
    if (!call->parent) {
        reading->gaps.untimed += call->device.untimed;
        reading->gaps.device_time += call->device.time;
        reading->cost += call->cost;
        if (reading->wants_hot_spot)
            hot_spots_add(reading->hot_spots, call);
    }
    return reading->summary->all_rows->len <= MAX_ROWS;
}

static void read_trace(struct summary *summary, struct reading *reading, struct trace *trace)
{
    bool is_tree = query_has(summary->query, ASPECT_TREE);
    const struct call_visitor visitor = {
        is_tree || query_is_about_work(summary->query),
        is_tree || query_has(summary->query, ASPECT_SHAPE) ? enter_call : NULL, leave_call, NULL,
        reading};
    g_autofree char *prefix = summary->run->traces->len > 1
                                  ? g_strdup_printf("%" PRIu64 "/", trace->process.pid)
                                  : g_strdup("");
    struct device_times *times = device_times_read(trace);
    list_devices(summary, device_times_devices(times));
    struct billing *billing =
        billing_new(trace, device_times_devices(times), streams_new(summary->streams, prefix));
    walk_calls(trace, summary->run->dictionary, times, billing, &visitor);
    billing_finish(billing, summary->wall);
    reading->gaps.unclaimed_time += device_times_unclaimed(times);
    device_times_free(times);
    mapping_rest(trace->mapping);
}

static void settle_figures(struct summary *summary, const struct reading *reading)
{
    /* Calls that ran side by side share the time that they took together. */
    double of_wall = 1 / summary->wall[WALL_TOTAL];
    double share_of_cost = of_wall * fmin(summary->wall[WALL_IN_CALLS] / reading->cost, 1);
    summary->hot_spot = hot_spots_finish(reading->hot_spots, share_of_cost);
    for (size_t i = 0; i < summary->all_rows->len; i++) {
        struct row *row = summary->all_rows->pdata[i];
        row->figures = g_new(double, FIGURE_COUNT);
        tally_figures(&row->tally, share_of_cost, row->figures);
        if (query_is_about_work(summary->query) && !isnan(row->figures[FIGURE_DEVICE]))
            row->figures[FIGURE_WALL_SHARE] = row->figures[FIGURE_DEVICE] * of_wall;
    }
    if (reading->gaps.untimed && !run_has_device_clock(summary->run)) {
        g_clear_pointer(&summary->hot_spot, row_free);
        summary->wall[WALL_COMPUTE] = summary->wall[WALL_IDLE] = NAN;
        summary->wall[WALL_WAITING_FOR_DEVICE] = NAN;
    }
}

struct summary *summarise(struct run *run, const struct query *query)
{
    struct summary *summary = g_new(struct summary, 1);
    *summary = (struct summary){
        .run = run,
        .query = query,
        .devices = g_ptr_array_new(),
        .versions = g_ptr_array_new(),
        .all_rows = g_ptr_array_new_with_free_func((GDestroyNotify)row_free),
        .streams = g_ptr_array_new_with_free_func(g_free),
        .sites = sites_new(query->skipped_frames),
    };
    g_autoptr(GHashTable) in_flight = g_hash_table_new(NULL, NULL);
    struct reading reading = {.summary = summary,
                              .folding = folding_new(query, summary->sites, summary->all_rows),
                              .hot_spots = hot_spots_new(summary->sites),
                              .wants_hot_spot = query_is_first_screen(query),
                              .gaps.in_flight = in_flight};
    for (size_t i = 0; i < run->traces->len; i++)
        read_trace(summary, &reading, run->traces->pdata[i]);
    folding_free(reading.folding);
    if (summary->all_rows->len > MAX_ROWS) {
        summary->hot_spot = hot_spots_finish(reading.hot_spots, 0);
        summary_free(summary);
        return NULL;
    }
    settle_figures(summary, &reading);
    summary->rows = rank_rows(summary->all_rows, query, &summary->cut_rows);
    list_libraries(summary);
    remark_on_gaps(summary, run, &reading.gaps);
    return summary;
}

void summary_free(struct summary *summary)
{
    g_clear_pointer(&summary->hot_spot, row_free);
    g_clear_pointer(&summary->rows, g_ptr_array_unref);
    g_ptr_array_unref(summary->devices);
    g_ptr_array_unref(summary->versions);
    g_ptr_array_unref(summary->all_rows);
    g_ptr_array_unref(summary->streams);
    sites_free(summary->sites);
    g_free(summary);
}

#include <math.h>

#include "report/views/json_writer.h"
#include "report/views/views.h"

static void put_site(yajl_gen json, const struct site *site)
{
    visit_site(site, put_cell, json);
}

static void put_stack(yajl_gen json, const struct trail *trail)
{
    open_array(json, "stack");
    for (size_t i = trail->count; i--;) {
        yajl_gen_map_open(json);
        put_site(json, trail->steps[i].site);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

static void put_finding(yajl_gen json, const struct finding *finding)
{
    yajl_gen_map_open(json);
    visit_finding(finding, put_cell, json);
    put_stack(json, finding->place.trail);
    open_array(json, "related");
    for (const struct place *place = finding->related; place->role; place++) {
        yajl_gen_map_open(json);
        put_text_member(json, "role", place->role);
        put_site(json, place->site);
        put_stack(json, place->trail);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

static void put_read(yajl_gen json, const char *key, const struct timer *timer,
                     const struct trail *trail)
{
    if (!trail) {
        put_text_member(json, key, NULL);
        return;
    }
    open_object(json, key);
    put_site(json, trail_site(trail, timer->parting));
    put_stack(json, trail);
    yajl_gen_map_close(json);
}

static void put_timer(yajl_gen json, const struct verdict *verdict)
{
    static const char *const parts[COVERED_PARTS] = {"transfers_ns", "compute_ns", "setup_ns",
                                                     "host_ns"};
    const struct timer *timer = verdict->timer;
    const struct spans *spans = &timer->spans;
    yajl_gen_map_open(json);
    put_text_member(json, "kind", timer->source ? "host" : "event");
    put_text_member(json, "clock", timer_clock_name(timer));
    put_text_member(json, "verdict", verdict_name(verdict));
    put_text_member(json, "severity", verdict->rule ? severity_names[verdict->severity] : NULL);
    put_string(json, "certain");
    yajl_gen_bool(json, timer->doubt != DOUBT_PAIRING && timer->doubt != DOUBT_CUT);
    put_figure(json, "count", FIGURE_CALLS, (double)timer->count);
    put_figure(json, "measured_ns", FIGURE_HOST, spans->measured / (double)spans->count);
    put_figure(json, "actual_ns", FIGURE_HOST, spans->actual / (double)spans->count);
    for (enum covered part = 0; part < COVERED_PARTS; part++)
        put_figure(json, parts[part], FIGURE_HOST, spans_covered(spans, part));
    put_figure(json, "ticks_per_s", FIGURE_CALLS,
               timer->source == SOURCE_COUNTER ? timer->ticks_a_second : NAN);
    put_read(json, "start", timer, timer->start);
    put_read(json, "stop", timer, timer->stop);
    yajl_gen_map_close(json);
}

void write_check_json(FILE *out, const struct diagnosis *diagnosis)
{
    const struct audit *audit = diagnosis->audit;
    yajl_gen json = json_start(out);
    put_heading(json, audit->run, audit->is_complete);
    open_array(json, "findings");
    for (size_t i = 0; i < diagnosis->findings->len; i++)
        put_finding(json, &g_array_index(diagnosis->findings, struct finding, i));
    yajl_gen_array_close(json);
    put_figure(json, "suppressed", FIGURE_CALLS, (double)diagnosis->suppressed);
    open_array(json, "timers");
    for (size_t i = 0; i < diagnosis->verdicts->len; i++)
        put_timer(json, &g_array_index(diagnosis->verdicts, struct verdict, i));
    yajl_gen_array_close(json);
    put_strings(json, "unchecked", audit->unchecked);
    json_finish(json);
}

#include <math.h>

#include "report/rules/rules.h"
#include "report/rules/wording.h"

static bool judge(const struct audit *audit, const struct timer *timer, struct finding *finding)
{
    (void)audit;
    static const char *const wall_clocks[] = {[LANGUAGE_C] = "clock_gettime(CLOCK_MONOTONIC)",
                                              [LANGUAGE_FORTRAN] =
                                                  "system_clock with 64-bit integers",
                                              [LANGUAGE_PYTHON] = "time.perf_counter()"};
    const struct spans *spans = &timer->spans;
    double count = (double)spans->count, off = fabs(spans->measured - spans->wall);
    if (!source_is_cpu_time(timer->source) || !spans->totals[TOTAL_WORK] ||
        timer->cover == COVER_SAME || off <= 0.1 * spans->wall ||
        off < fmax(SMALL_TIME * count, timer_resolution(timer) * sqrt(count)))
        return false;
    finding_start(finding, timer_place(timer, timer->stop),
                  &(struct flaw){
                      .count = spans->count, .measured = spans->measured, .actual = spans->actual});
    finding->severity = timer->cover ? SEVERITY_ADVICE : SEVERITY_WARNING;
    finding->summary = "this timer counts processor time, not the time that passed";
    finding_add_detail(finding,
                       phrase("started at %s; %s measured %s while %s passed",
                              finding_relate(finding, "start", timer_place(timer, timer->start)),
                              timer_clock_name(timer), time_text(finding->measured),
                              time_text(spans->wall / count)));
    finding_add_detail(finding, spans->measured < spans->wall
                                    ? "a thread that sleeps, as it may while it waits for the GPU, "
                                      "uses no processor time"
                                    : "it adds up the processor time of all threads");
    finding_admit_doubt(finding, timer);
    finding->fix = phrase("use %s for both reads", wall_clocks[language_of(finding->place.site)]);
    return true;
}

const struct rule timer_cpu_clock = {
    "timer-cpu-clock", "A CPU-time clock around GPU work is over 10% off the wall time", judge};

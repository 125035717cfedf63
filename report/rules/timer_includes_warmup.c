#include <math.h>

#include "report/rules/rules.h"
#include "report/rules/wording.h"

static bool judge(const struct audit *audit, const struct timer *timer, struct finding *finding)
{
    (void)audit;
    const struct spans *spans = &timer->spans;
    double first_use = spans->totals[TOTAL_FIRST_USE];
    /* Without work, it is a timer of the set-up itself. */
    if (!spans->totals[TOTAL_WORK] || !(first_use >= fmax(0.25 * spans->actual, 2 * SMALL_TIME)) ||
        isnan(spans->measured) || (!timer->source && first_use > spans->measured))
        return false;
    /* Our own time is mostly within first use, and has been taken off already. */
    finding_start(finding, timer_place(timer, timer->stop),
                  &(struct flaw){.count = spans->count,
                                 .measured = spans->measured,
                                 .actual = spans_without(
                                     spans, fmax(first_use - spans->totals[TOTAL_OWN], 0))});
    finding->count = 1;
    finding->severity = SEVERITY_ADVICE;
    finding->summary = "much of what this timer measured is one-off set-up";
    finding_add_detail(finding,
                       phrase("started at %s and measured %s%s; once warm it takes about %s",
                              finding_relate(finding, "start", timer_place(timer, timer->start)),
                              time_text(finding->measured), spans->count > 1 ? " on average" : "",
                              time_text(finding->actual)));
    finding_add_detail(finding,
                       phrase("%s went on first use: the context, handles and loading kernels",
                              time_text(first_use)));
    finding_admit_doubt(finding, timer);
    finding->fix = phrase("run the same calls once, and wait for them, before %s",
                          line_text(trail_site(timer->start, timer->parting)));
    return true;
}

const struct rule timer_includes_warmup = {
    "timer-includes-warmup", "One-off set-up is much of what a timer measured", judge};

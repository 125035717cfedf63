#include "report/rules/rules.h"
#include "report/rules/wording.h"

/* Any wait takes about this long, in nanoseconds. */
#define NEGLIGIBLE_TIME 10e3

static bool judge(const struct audit *audit, const struct timer *timer, struct finding *finding)
{
    const struct flaw *flaw = spans_flaw(&timer->spans, FLAW_EARLIER);
    if (!flaw)
        return false;
    finding_start(finding, timer_place(timer, timer->start), flaw);
    double earlier = flaw->excess / (double)flaw->count;
    bool is_long = earlier >= SMALL_TIME,
         is_much = earlier >= SMALL_SHARE * (earlier + finding->actual);
    if (!is_much || earlier < NEGLIGIBLE_TIME)
        return false;
    bool times_wait = spans_only_wait(&timer->spans);
    finding->severity = is_long && !times_wait ? SEVERITY_WARNING : SEVERITY_ADVICE;
    finding->summary = "this timer started while earlier GPU work was running, and waited for it";
    finding_add_detail(finding,
                       phrase("stopped at %s and measured %s; without the earlier work it reads %s",
                              finding_relate(finding, "stop", timer_place(timer, timer->stop)),
                              time_text(finding->measured), time_text(finding->actual)));
    finding_add_detail(finding,
                       phrase("earlier work: %s", finding_name_work(finding, audit, flaw->work)));
    if (times_wait)
        finding_add_detail(finding,
                           "it holds nothing but the wait, so this is fine if it is to time that");
    else
        finding_admit_doubt(finding, timer);
    finding->fix = phrase("%s before %s", wait_advice(finding->place.site, flaw->work),
                          line_text(finding->place.site));
    return true;
}

const struct rule timer_includes_earlier_work = {
    "timer-includes-earlier-work",
    "A host timer starts with earlier GPU work pending, then waits for that work", judge};

#include "report/rules/rules.h"
#include "report/rules/wording.h"

static void explain_wait(struct finding *finding, const struct audit *audit,
                         const struct flaw *flaw, bool is_saved)
{
    if (!flaw->wait.name)
        return;
    const char *where =
        finding_relate(finding, "wait", origin_place(audit, flaw->wait.origin, NULL));
    finding_add_detail(
        finding, phrase(is_saved ? "%s at %s happened to wait for it, which CUDA does not promise"
                                 : "the last wait, %s at %s, does not cover that work",
                        flaw->wait.name, where));
}

static bool judge(const struct audit *audit, const struct timer *timer, struct finding *finding)
{
    const struct flaw *missed = spans_flaw(&timer->spans, FLAW_MISSED);
    const struct flaw *flaw = missed ? missed : spans_flaw(&timer->spans, FLAW_SAVED);
    if (!flaw)
        return false;
    finding_start(finding, timer_place(timer, timer->stop), flaw);
    double miss = flaw->excess / (double)flaw->count;
    /* A timer that is read as it runs takes in what it missed at its next read. */
    bool is_small =
        miss < timer_resolution(timer) / 10 ||
        (miss < SMALL_SHARE * finding->actual && (timer->is_running || miss < SMALL_TIME));
    if (is_small && timer->is_running)
        return false;
    finding->severity = missed && !is_small ? SEVERITY_WARNING : SEVERITY_ADVICE;
    finding->summary = finding->severity == SEVERITY_WARNING
                           ? "this timer stopped before its GPU work finished"
                           : "this timer stopped without waiting for its GPU work";
    const char *truth =
        miss == 0 ? "the work had finished, but nothing made sure of that"
        : miss < SMALL_SHARE * finding->actual
            ? phrase("the work went on for another %s", time_text(miss))
            : phrase("the work issued inside it took %s%s", time_text(finding->actual),
                     ratio_text(finding->actual, finding->measured));
    finding_add_detail(finding,
                       phrase("started at %s and measured %s; %s",
                              finding_relate(finding, "start", timer_place(timer, timer->start)),
                              time_text(finding->measured), truth));
    finding_add_detail(finding, phrase("%s: %s", miss == 0 ? "not waited for" : "still running",
                                       finding_name_work(finding, audit, flaw->work)));
    explain_wait(finding, audit, flaw, !missed);
    finding_admit_doubt(finding, timer);
    finding->fix = phrase("%s before %s", wait_advice(finding->place.site, flaw->work),
                          line_text(finding->place.site));
    return true;
}

const struct rule timer_misses_work = {
    "timer-misses-work", "A host timer stops before GPU work issued inside it was waited for",
    judge};

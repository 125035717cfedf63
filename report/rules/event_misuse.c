#include <math.h>

#include "report/rules/rules.h"
#include "report/rules/wording.h"

#define WAIT_FIRST "wait for the second event before this call, with "
#define SAME_STREAM                                                                                \
    "record both events on that work's stream, or have the second one's stream wait for the work"

/* The gravest first */
static const struct misuse {
    enum flaw_kind kind;
    enum severity severity;
    const char *summary;
    const char *fix; /* NULL for the wait */
} misuses[] = {
    {FLAW_UNRECORDED, SEVERITY_ERROR, "an event of this timer was never recorded",
     "record the first event before the work, and the second after it"},
    {FLAW_UNTIMED, SEVERITY_ERROR, "an event of this timer was made with timing disabled",
     "create both events without cudaEventDisableTiming; in PyTorch, with enable_timing=True"},
    {FLAW_REVERSED, SEVERITY_ERROR, "this timer's second event was recorded before its first",
     "pass the events in the order of their records, and record both each time"},
    {FLAW_UNFINISHED, SEVERITY_ERROR, "this timer was read before its second event had finished",
     NULL},
    {FLAW_FINISHED_BY_LUCK, SEVERITY_ERROR,
     "this timer was read without waiting for its second event, which had finished only by luck",
     NULL},
    {FLAW_ENCLOSES_NOTHING, SEVERITY_ERROR,
     "these events do not enclose the work issued between them", SAME_STREAM},
    {FLAW_ENCLOSES_PART, SEVERITY_ERROR,
     "these events enclose only part of the work issued between them", SAME_STREAM},
    {FLAW_ENCLOSES_OTHER_KIND, SEVERITY_ADVICE,
     "these events leave out work of another kind that was issued between them", SAME_STREAM},
    {FLAW_FINISHED_IN_PRACTICE, SEVERITY_ADVICE,
     "this timer's second event had finished only through a wait that CUDA does not promise", NULL},
};

static const char *record_text(struct finding *finding, const struct timer *timer, const char *role,
                               const struct trail *trail)
{
    return trail
               ? phrase("recorded at %s", finding_relate(finding, role, timer_place(timer, trail)))
               : "not recorded";
}

static bool judge(const struct audit *audit, const struct timer *timer, struct finding *finding)
{
    const struct misuse *misuse = misuses;
    while (!spans_flaw(&timer->spans, misuse->kind))
        if (++misuse == misuses + G_N_ELEMENTS(misuses))
            return false;
    const struct flaw *flaw = spans_flaw(&timer->spans, misuse->kind);
    finding_start(finding, timer_place(timer, timer->reading), flaw);
    finding->severity = misuse->severity;
    finding->summary = misuse->summary;
    if (misuse->kind != FLAW_UNTIMED) {
        const char *start = record_text(finding, timer, "start", timer->start);
        finding_add_detail(finding, phrase("the first was %s, and the second %s", start,
                                           record_text(finding, timer, "stop", timer->stop)));
    }
    const char *outcome = isnan(finding->measured)
                              ? "the call failed, and gave no time"
                              : phrase("it measured %s%s", finding->measured < 0 ? "minus " : "",
                                       time_text(fabs(finding->measured)));
    finding_add_detail(finding,
                       isnan(finding->actual) || finding->actual == finding->measured
                           ? outcome
                           : phrase("%s; the work took %s", outcome, time_text(finding->actual)));
    if (flaw->work)
        finding_add_detail(finding,
                           phrase("left out: %s", finding_name_work(finding, audit, flaw->work)));
    finding->fix = misuse->fix ? misuse->fix
                   : language_of(finding->place.site) == LANGUAGE_PYTHON
                       ? WAIT_FIRST "its synchronize()"
                       : WAIT_FIRST "cudaEventSynchronize()";
    return true;
}

const struct rule event_misuse = {
    "event-misuse",
    "The elapsed time of events that are unrecorded, unfinished or do not enclose their work",
    judge};

#include "report/rules/rules.h"

#include "report/rules/suppressions.h"

const struct rule *const all_rules[] = {
    &event_misuse,    &timer_misses_work,     &timer_includes_earlier_work,
    &timer_cpu_clock, &timer_includes_warmup, NULL};

const char *verdict_name(const struct verdict *verdict)
{
    return verdict->rule                        ? verdict->rule->name
           : verdict->timer->doubt == DOUBT_CUT ? "unchecked"
                                                : "right";
}

/* Of those for one rule and site, the first of the gravest speaks for all. */
static void add_finding(GArray *findings, GHashTable *indices, const struct finding *finding)
{
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(indices, finding->place.site));
    if (!number) {
        g_array_append_vals(findings, finding, 1);
        g_hash_table_insert(indices, (void *)finding->place.site, GSIZE_TO_POINTER(findings->len));
        return;
    }
    struct finding *known = &g_array_index(findings, struct finding, number - 1);
    if (finding->severity > known->severity)
        *known = *finding;
    else if (finding->severity == known->severity)
        known->count += finding->count;
}

static void apply(const struct rule *rule, struct diagnosis *diagnosis)
{
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < diagnosis->verdicts->len; i++) {
        struct verdict *verdict = &g_array_index(diagnosis->verdicts, struct verdict, i);
        struct finding finding = {.rule = rule};
        if (verdict->timer->doubt == DOUBT_CUT ||
            !rule->judge(diagnosis->audit, verdict->timer, &finding))
            continue;
        if (!verdict->rule || finding.severity > verdict->severity)
            *verdict = (struct verdict){verdict->timer, rule, finding.severity};
        add_finding(diagnosis->findings, indices, &finding);
    }
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    return a->severity != b->severity ? (int)b->severity - (int)a->severity
                                      : sites_compare(a->place.site, b->place.site);
}

struct diagnosis *diagnose(const struct audit *audit, const GArray *suppressions)
{
    struct diagnosis diagnosis = {audit, g_array_new(false, false, sizeof(struct verdict)),
                                  g_array_new(false, false, sizeof(struct finding)), 0};
    for (size_t i = 0; i < audit->timers->len; i++)
        g_array_append_vals(diagnosis.verdicts, &(struct verdict){.timer = audit->timers->pdata[i]},
                            1);
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        apply(*rule, &diagnosis);
    for (guint i = diagnosis.findings->len; suppressions && i--;) {
        if (is_suppressed(suppressions, &g_array_index(diagnosis.findings, struct finding, i))) {
            g_array_remove_index(diagnosis.findings, i);
            diagnosis.suppressed++;
        }
    }
    g_array_sort(diagnosis.findings, compare_findings);
    return g_memdup2(&diagnosis, sizeof diagnosis);
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    g_array_unref(diagnosis->verdicts);
    g_array_unref(diagnosis->findings);
    g_free(diagnosis);
}

size_t diagnosis_count(const struct diagnosis *diagnosis, enum severity severity)
{
    size_t count = 0;
    for (size_t i = 0; i < diagnosis->findings->len; i++)
        count += g_array_index(diagnosis->findings, struct finding, i).severity == severity;
    return count;
}

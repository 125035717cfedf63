#include "report/model/excesses.h"

static void move_on(struct excesses *excesses)
{
    excesses->unclaimed += excesses->is_claimed ? 0 : (double)excesses->current.time;
    excesses->is_claimed = false;
    g_hash_table_remove_all(excesses->doubted);
    excesses->current = (struct excess){.from = UINT64_MAX, .until = UINT64_MAX};
    for (struct record record; records_next(&excesses->records, &record);) {
        if (record.type == RECORD_EXCESS) {
            take_members(&record.body, &excesses->current, sizeof excesses->current);
            return;
        }
    }
}

void excesses_start(struct excesses *excesses, const struct trace *trace)
{
    *excesses = (struct excesses){.records = trace_records(trace, WRITER_COLLECTOR),
                                  .doubted = g_hash_table_new(NULL, NULL)};
    move_on(excesses);
}

void excesses_clear(struct excesses *excesses)
{
    g_hash_table_unref(excesses->doubted);
}

double excesses_unclaimed(struct excesses *excesses)
{
    while (excesses->current.from != UINT64_MAX)
        move_on(excesses);
    return excesses->unclaimed;
}

__attribute__((noinline)) struct share excesses_share_out(struct excesses *excesses,
                                                          uint64_t entered, uint32_t number,
                                                          const struct work_class *class)
{
    const struct excess *excess = &excesses->current;
    while (entered > excess->until)
        move_on(excesses);
    if (entered <= excess->from || !g_hash_table_add(excesses->doubted, GUINT_TO_POINTER(number)))
        return (struct share){0};
    double time = (double)excess->time;
    bool is_suspect = excess->work_class == number || work_class_was_as_long(class, time);
    if (is_suspect && !excesses->is_claimed && !excess->was_preempted) {
        excesses->is_claimed = true;
        return (struct share){time, (double)excess->error};
    }
    bool is_cleared = !is_suspect && (excesses->is_claimed || excess->has_suspect) &&
                      !work_class_has_rarities(class);
    return (struct share){0, is_cleared ? 0 : time};
}

#include "interpose/record/clock_records.h"

#include <sys/param.h>

static uint8_t *start_site_record(struct writer *writer, enum record_type type,
                                  const struct clock_site *site)
{
    uint8_t *out = writer_start_typed(writer, type, 7 * (size_t)MAX_NUMBER_SIZE);
    return put_number(put_number(put_number(out, site->frame), site->python_frame), site->source);
}

void recorder_write_date(struct recorder *recorder, const struct clock_site *site)
{
    writer_finish(&recorder->writer, CLASS_TYPED,
                  start_site_record(&recorder->writer, RECORD_DATE, site));
}

static struct clock_site *oldest_unwritten(struct clock_sites *sites)
{
    struct clock_site *oldest = NULL;
    for (size_t i = 0; i < MIN(sites->added, CLOCK_SITES); i++)
        if (sites->all[i].unwritten && (!oldest || sites->all[i].time < oldest->time))
            oldest = &sites->all[i];
    return oldest;
}

void recorder_write_reads(struct recorder *recorder)
{
    for (struct clock_site *site; (site = oldest_unwritten(&recorder->clock_sites));) {
        uint8_t *out = start_site_record(&recorder->writer, RECORD_CLOCK_READ, site);
        out = put_signed(out, (int64_t)(site->time - recorder->last_time));
        out = put_number(put_number(out, site->value - site->own_cpu_time), site->unwritten - 1);
        writer_finish(&recorder->writer, CLASS_TYPED, put_number(out, site->own_time));
        site->unwritten = 0;
        recorder->clock_sites.written++;
    }
}

void recorder_end_run(struct recorder *recorder)
{
    recorder_write_reads(recorder);
    struct clock_sites *sites = &recorder->clock_sites;
    sites->latest = NULL;
    sites->written = 0;
    sites->native = sites->python = (struct novelty){0};
    sites->run++;
}

void recorder_settle(void)
{
    struct recorder *recorder = thread_recorder;
    if (!recorder || recorder->busy_with || !recorder->clock_sites.latest)
        return;
    recorder_set_busy(recorder, &recorder);
    recorder_end_run(recorder);
    recorder_set_busy(recorder, NULL);
}

#include "report/model/tally.h"

#include <math.h>

struct duration_entry {
    double time; /* NAN if there is none */
    double typical;
};

static void add_duration(struct durations *durations, struct duration_entry entry, bool is_repeat)
{
    if (isnan(entry.time))
        return;
    durations->sum += entry.time;
    durations->total += is_repeat ? 0 : entry.time;
    histogram_add(&durations->histogram, (uint64_t)CLAMP(entry.typical, 0, 1e18));
}

static void add_times(struct times *times, struct duration_entry all, struct duration_entry own,
                      bool is_repeat)
{
    if (!times->own && (own.time != all.time || is_repeat)) {
        times->own = g_memdup2(&times->all, sizeof times->all);
        times->own->histogram = histogram_copy(&times->all.histogram);
    }
    add_duration(&times->all, all, is_repeat);
    if (times->own)
        add_duration(times->own, own, false);
}

static struct duration_entry entry_of(const struct device_cost *cost)
{
    return (struct duration_entry){cost->timed ? cost->time : NAN, cost->typical_time};
}

static void add_amount(struct throughput *throughput, const struct call *call, double amount,
                       double time_at_peak)
{
    if (isnan(amount))
        return;
    throughput->is_known = true;
    throughput->amount += amount;
    if (call->rate_time > 0) {
        bool is_slowed = call->first_use_time && call->meaning && call->meaning->habits.is_hybrid;
        struct timed_amount *timed = &throughput->timed[is_slowed];
        timed->amount += amount;
        timed->time += call->rate_time;
        timed->time_at_peak += time_at_peak;
    }
}

void effort_add(struct effort *effort, const struct call *call)
{
    effort->cost += call->cost;
    add_amount(&effort->flops, call, call->amounts.flops, call->time_at_peak.flops);
    add_amount(&effort->bytes, call, call->amounts.bytes, call->time_at_peak.bytes);
}

static struct timed_amount sum_of(struct timed_amount a, struct timed_amount b)
{
    return (struct timed_amount){a.amount + b.amount, a.time + b.time,
                                 a.time_at_peak + b.time_at_peak};
}

static void merge_throughput(struct throughput *sum, const struct throughput *throughput)
{
    sum->is_known |= throughput->is_known;
    sum->amount += throughput->amount;
    for (size_t i = 0; i < G_N_ELEMENTS(sum->timed); i++)
        sum->timed[i] = sum_of(sum->timed[i], throughput->timed[i]);
}

void effort_merge(struct effort *sum, const struct effort *effort)
{
    sum->cost += effort->cost;
    merge_throughput(&sum->flops, &effort->flops);
    merge_throughput(&sum->bytes, &effort->bytes);
}

/* First calls are left out, unless they did most of the work. */
static bool is_cold(const struct throughput *throughput)
{
    return throughput->timed[1].amount > throughput->timed[0].amount;
}

bool effort_is_cold(const struct effort *effort)
{
    return is_cold(&effort->flops);
}

static struct timed_amount representative(const struct throughput *throughput)
{
    return is_cold(throughput) ? sum_of(throughput->timed[0], throughput->timed[1])
                               : throughput->timed[0];
}

/* Far above 1, another peak applied: a cache's, or that of a precision which the environment set.
 */
static double peak_share_of(struct timed_amount timed)
{
    return timed.time_at_peak < 1.05 * timed.time ? timed.time_at_peak / timed.time : NAN;
}

void effort_figures(const struct effort *effort, double share_of_cost, double figures[FIGURE_COUNT])
{
    struct timed_amount flops = representative(&effort->flops),
                        bytes = representative(&effort->bytes);
    figures[FIGURE_FLOPS] = effort->flops.is_known ? effort->flops.amount : NAN;
    figures[FIGURE_BYTES] = effort->bytes.is_known ? effort->bytes.amount : NAN;
    /* An amount a nanosecond is that many billions a second. */
    figures[FIGURE_GFLOP_RATE] = flops.time > 0 ? flops.amount / flops.time : NAN;
    figures[FIGURE_GB_RATE] = bytes.time > 0 ? bytes.amount / bytes.time : NAN;
    double flop_share = figures[FIGURE_FLOP_PEAK_SHARE] = peak_share_of(flops);
    double byte_share = figures[FIGURE_BYTE_PEAK_SHARE] = peak_share_of(bytes);
    /* The nearer of the two limits, which takes knowing both. */
    bool is_known = (flops.time <= 0 || !isnan(flop_share)) && !isnan(byte_share);
    figures[FIGURE_PEAK_SHARE] = is_known ? fmax(flop_share, byte_share) : NAN;
    figures[FIGURE_WALL_SHARE] = effort->cost * share_of_cost;
}

void tally_add(struct tally *tally, const struct call *call, bool is_inside_same_row)
{
    tally->calls++;
    tally->captured += call->device.captured > 0;
    if (call->is_replayed) {
        tally->replayed++;
    } else if (call->ending == STEP_LEAVE) {
        double host = (double)call->host_time, own_host = host - (double)call->nested_host_time;
        tally->with_status += call->node && *call->node->function->status_type;
        tally->failed += call->has_failed;
        add_times(&tally->host, (struct duration_entry){host, host},
                  (struct duration_entry){own_host, own_host}, is_inside_same_row);
        tally->steady_calls += !call->first_use_time;
        tally->steady_host += call->first_use_time ? 0 : host;
    } else {
        tally->unfinished++;
    }
    if (call->device.timed)
        add_times(&tally->device, entry_of(&call->device), entry_of(&call->own_device),
                  is_inside_same_row);
    for (size_t kind = 0; kind < WORK_KINDS; kind++)
        tally->own_work[kind] += call->own_device.work[kind];
    if (!is_inside_same_row) {
        tally->upper_bound += call->device.bound_time;
        tally->device_error += call->device.error;
        tally->is_sampled |= call->device.estimated > 0;
        tally->untimed += call->device.untimed;
        tally->first_use += (double)call->first_use_time;
        effort_add(&tally->effort, call);
    }
}

static void put_statistics(const struct durations *durations, double statistics[STAT_COUNT])
{
    const struct histogram *histogram = &durations->histogram;
    statistics[STAT_TOTAL] = histogram->count ? durations->total : NAN;
    statistics[STAT_MEAN] = histogram->count ? durations->sum / (double)histogram->count : NAN;
    statistics[STAT_MEDIAN] = histogram_quantile(histogram, 0.5);
    statistics[STAT_P99] = histogram_quantile(histogram, 0.99);
    statistics[STAT_MAX] = histogram_quantile(histogram, 1);
}

static void put_times(const struct times *times, double all[STAT_COUNT], double own[STAT_COUNT])
{
    put_statistics(&times->all, all);
    if (times->own)
        put_statistics(times->own, own);
    else
        memcpy(own, all, STAT_COUNT * sizeof *all);
}

void tally_figures(const struct tally *tally, double share_of_cost, double figures[FIGURE_COUNT])
{
    figures[FIGURE_CALLS] = (double)tally->calls;
    figures[FIGURE_FAILED] = tally->with_status ? (double)tally->failed : NAN;
    figures[FIGURE_UNFINISHED] = (double)tally->unfinished;
    figures[FIGURE_CAPTURED] = (double)tally->captured;
    figures[FIGURE_REPLAYED] = (double)tally->replayed;
    put_times(&tally->host, &figures[FIGURE_HOST], &figures[FIGURE_OWN_HOST]);
    put_times(&tally->device, &figures[FIGURE_DEVICE], &figures[FIGURE_OWN_DEVICE]);
    figures[FIGURE_DEVICE_ERROR] = tally->device.all.histogram.count ? tally->device_error : NAN;
    figures[FIGURE_UPPER_BOUND] = tally->device.all.histogram.count ? tally->upper_bound : NAN;
    figures[FIGURE_SAMPLED] = tally->is_sampled;
    for (size_t kind = 0; kind < WORK_KINDS; kind++)
        figures[FIGURE_KERNELS + kind] = (double)tally->own_work[kind];
    figures[FIGURE_UNTIMED] = (double)tally->untimed;
    figures[FIGURE_FIRST_USE] = tally->first_use;
    figures[FIGURE_STEADY_HOST] =
        tally->steady_calls ? tally->steady_host / (double)tally->steady_calls : NAN;
    effort_figures(&tally->effort, share_of_cost, figures);
}

static void clear_times(struct times *times)
{
    histogram_clear(&times->all.histogram);
    if (times->own)
        histogram_clear(&times->own->histogram);
    g_clear_pointer(&times->own, g_free);
}

void tally_clear(struct tally *tally)
{
    clear_times(&tally->host);
    clear_times(&tally->device);
}

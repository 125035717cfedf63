#include "report/model/device_times.h"

#include "report/model/excesses.h"
#include "report/model/measurements.h"

struct device_times {
    GArray *devices;
    struct measurements *measurements;
    struct excesses excesses;
    struct activities *activities; /* or NULL */
};

static void add_device(struct device_times *times, struct span body)
{
    struct device device;
    device.ordinal = take_number(&body);
    device.name = take_name(&body);
    device.driver_version = take_number(&body);
    device.major = take_number(&body);
    device.minor = take_number(&body);
    device.multiprocessors = take_number(&body);
    device.clock_khz = take_number(&body);
    device.memory_clock_khz = take_number(&body);
    device.memory_bus_bits = take_number(&body);
    g_array_append_val(times->devices, device);
}

struct device_times *device_times_read(const struct trace *trace)
{
    struct device_times *times = g_new0(struct device_times, 1);
    times->devices = g_array_new(false, false, sizeof(struct device));
    struct records records = trace_records(trace, WRITER_COLLECTOR);
    for (struct record record; records_next(&records, &record);)
        if (record.type == RECORD_DEVICE)
            add_device(times, record.body);
    times->measurements = measurements_new(trace);
    excesses_start(&times->excesses, trace);
    times->activities = activities_new(trace);
    return times;
}

void device_times_free(struct device_times *times)
{
    g_array_unref(times->devices);
    measurements_free(times->measurements);
    excesses_clear(&times->excesses);
    g_clear_pointer(&times->activities, activities_free);
    g_free(times);
}

const GArray *device_times_devices(const struct device_times *times)
{
    return times->devices;
}

double device_times_unclaimed(struct device_times *times)
{
    return excesses_unclaimed(&times->excesses);
}

__attribute__((noinline)) static bool
find_exact(struct work_cursor *cursor, const struct call_reader *reader, struct device_time *time)
{
    const struct named_activity *parts;
    uint64_t correlation = call_reader_peek_exit(reader, &(struct capture){0}).result;
    size_t count =
        correlation ? activities_find(cursor->times->activities, correlation, &parts) : 0;
    if (!count)
        return false;
    *time = (struct device_time){
        .source = TIME_EXACT, .start = UINT64_MAX, .device = parts->activity.device};
    for (const struct named_activity *part = parts; part < parts + count; part++) {
        time->expected += (double)part->activity.duration;
        time->start = MIN(time->start, part->activity.start);
        time->end = MAX(time->end, part->activity.start + part->activity.duration);
    }
    time->typical = time->expected;
    if (!cursor->parts)
        cursor->parts = g_array_new(false, false, sizeof *parts);
    time->parts = g_array_append_vals(g_array_set_size(cursor->parts, 0), parts, (guint)count);
    return true;
}

__attribute__((noinline)) static struct device_time
measured_time(const struct measurement *measured, const struct work_class *class, double gap)
{
    double seen = best_guess(measured->duration),
           error = measured->was_slow_to_issue ? 3 * gap : gap;
    if (measured->duration.is_bound) {
        error += seen;
    } else if (measured->waited_for_engine) {
        seen = MAX(seen - (class ? work_class_engine_delay(class) : 0), MIN(seen, gap / 2));
        error += ENGINE_DELAY_GAPS * gap / 2;
    }
    uint64_t end = measured->duration.is_bound ? 0 : measured->end;
    return (struct device_time){
        .source = measured->duration.is_bound ? TIME_ESTIMATED : TIME_MEASURED,
        .expected = seen,
        .typical = seen,
        .error = error,
        .bound_share = measured->is_overlapped,
        .start = end - MIN((uint64_t)seen, end),
        .end = end,
        .device = measured->device,
    };
}

void work_cursor_next(struct work_cursor *cursor, const struct call_reader *reader,
                      const struct step *entry, struct device_time *time)
{
    struct device_times *times = cursor->times;
    uint64_t ordinal = cursor->ordinal++;
    if (times->activities && find_exact(cursor, reader, time))
        return;
    uint32_t number = entry->node->work_class;
    const struct measurement *measured =
        measurements_find(times->measurements, cursor->writer, ordinal, entry->time);
    struct work_class *class = measurements_class(times->measurements, number);
    const struct estimate *estimate = class ? work_class_estimate(class) : NULL;
    /* The events' bias is itself known only to about one gap. */
    double gap = measurements_gap(times->measurements);
    if (measured && (!measured->duration.is_bound || !estimate ||
                     (double)measured->duration.time < estimate->mean)) {
        *time = measured_time(measured, class, gap);
    } else if (estimate) {
        struct share excess = excesses_share(&times->excesses, entry->time, number, class);
        *time = (struct device_time){.source = TIME_ESTIMATED,
                                     .expected = estimate->mean + excess.time,
                                     .typical = estimate->typical + excess.time,
                                     .error = estimate->error + excess.error + gap,
                                     .bound_share = estimate->bound_share,
                                     .device = estimate->device};
    } else {
        *time = (struct device_time){.source = TIME_UNKNOWN};
    }
}

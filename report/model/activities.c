#include "report/model/activities.h"

#include "report/model/horizons.h"
#include "schema/calls/vocabulary.h"

enum {
    BATCH = 1024,
    /* A thread that is held up between our hook and CUPTI's may ask for a number this far back. */
    LOOK_BACK = 16384,
};

struct activities {
    struct records records;
    struct activity last;
    GPtrArray *kernels;
    struct horizons horizons;
    GArray *window; /* sorted */
    size_t cursor;
};

static bool read_next(struct activities *activities)
{
    for (struct record record; records_next(&activities->records, &record);) {
        if (record.type == RECORD_ACTIVITY) {
            take_activity(&record.body, &activities->last);
            return true;
        }
        if (record.type == RECORD_KERNEL && activities->kernels->len < MAX_DEFINITIONS)
            g_ptr_array_add(activities->kernels, (void *)take_name(&record.body));
        else if (record.type == RECORD_FORGET)
            g_ptr_array_set_size(activities->kernels, 0);
    }
    return false;
}

static void start_reading(struct activities *activities, const struct trace *trace)
{
    activities->records = trace_records(trace, WRITER_COLLECTOR);
    activities->last = (struct activity){0};
    g_ptr_array_set_size(activities->kernels, 0);
}

struct activities *activities_new(const struct trace *trace)
{
    if (trace->process.clock != DEVICE_CLOCK_CUPTI)
        return NULL;
    struct activities *activities = g_new0(struct activities, 1);
    activities->kernels = g_ptr_array_new();
    activities->window = g_array_new(false, false, sizeof(struct named_activity));
    start_reading(activities, trace);
    for (size_t count = BATCH; count == BATCH;) {
        uint64_t least = UINT64_MAX;
        for (count = 0; count < BATCH && read_next(activities); count++)
            if (activities->last.correlation)
                least = MIN(least, activities->last.correlation);
        horizons_add_batch(&activities->horizons, least);
    }
    horizons_close(&activities->horizons);
    start_reading(activities, trace);
    return activities;
}

void activities_free(struct activities *activities)
{
    g_ptr_array_unref(activities->kernels);
    g_array_unref(activities->horizons.least);
    g_array_unref(activities->window);
    g_free(activities);
}

static int compare(const void *left, const void *right)
{
    const struct activity *a = left, *b = right;
    if (a->correlation != b->correlation)
        return a->correlation < b->correlation ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

static struct named_activity *at(const struct activities *activities, size_t index)
{
    return &g_array_index(activities->window, struct named_activity, index);
}

/* The index of the first whose number is not less */
static size_t search(const struct activities *activities, uint64_t correlation)
{
    size_t low = 0, high = activities->window->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (at(activities, middle)->activity.correlation < correlation)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void read_until(struct activities *activities, uint64_t correlation)
{
    GArray *window = activities->window;
    size_t passed = search(activities, correlation);
    if (passed > 2 * (size_t)LOOK_BACK)
        g_array_remove_range(window, 0, (guint)(passed - LOOK_BACK));
    size_t unsorted = search(activities, activities->horizons.next);
    while (horizons_advance(&activities->horizons, correlation)) {
        for (size_t i = 0; i < BATCH && read_next(activities); i++) {
            uint64_t kernel = activities->last.kernel - 1;
            const struct named_activity named = {
                activities->last,
                kernel < activities->kernels->len ? activities->kernels->pdata[kernel] : NULL,
                false};
            if (named.activity.correlation &&
                named.activity.role - ROLE_KERNEL <= ROLE_MEMSET - ROLE_KERNEL)
                g_array_append_val(window, named);
        }
    }
    if (window->len)
        qsort(at(activities, unsorted), window->len - unsorted, sizeof(struct named_activity),
              compare);
    activities->cursor = 0;
}

size_t activities_find(struct activities *activities, uint64_t correlation,
                       const struct named_activity **found)
{
    if (correlation >= activities->horizons.next)
        read_until(activities, correlation);
    size_t size = activities->window->len, first = activities->cursor;
    if (first == size || at(activities, first)->activity.correlation != correlation)
        first = search(activities, correlation);
    size_t end = first;
    while (end < size && at(activities, end)->activity.correlation == correlation &&
           !at(activities, end)->was_found)
        at(activities, end++)->was_found = true;
    *found = first < end ? at(activities, first) : NULL;
    activities->cursor = end;
    return end - first;
}

#include "interpose/device/results.h"

#include <sys/param.h>

#include "interpose/record/intern.h"
#include "interpose/record/writer.h"

static struct results {
    struct writer writer;
    bool is_described[MAX_DEVICES];
    struct activity last_activity;
} results = {.writer.id = WRITER_COLLECTOR};

static struct intern_table kernels;

void results_describe_device(const struct driver *driver, int device)
{
    /* Compute capability, multiprocessors, clock and memory clock in kHz, memory bus in bits */
    static const int attributes[] = {75, 76, 16, 13, 36, 37};
    if (device < 0 || device >= MAX_DEVICES || results.is_described[device])
        return;
    results.is_described[device] = true;
    char name[256] = "";
    int version = 0;
    driver->cuDeviceGetName(name, sizeof name - 1, device);
    driver->cuDriverGetVersion(&version);
    uint8_t *out = writer_start_typed(&results.writer, RECORD_DEVICE, 2 * sizeof name);
    out = put_text(put_number(out, (uint64_t)device), name);
    out = put_number(out, (uint64_t)version);
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        int value = 0;
        driver->cuDeviceGetAttribute(&value, attributes[i], device);
        out = put_number(out, (uint64_t)value);
    }
    writer_finish(&results.writer, CLASS_TYPED, out);
}

void results_put_gap(int device, uint64_t gap, uint64_t round_trip)
{
    uint8_t *out = writer_start_typed(&results.writer, RECORD_GAP, 3 * (size_t)MAX_NUMBER_SIZE);
    out = put_number(put_number(out, (uint64_t)device), gap);
    writer_finish(&results.writer, CLASS_TYPED, put_number(out, round_trip));
}

void results_put_sample(const struct sample *sample)
{
    uint8_t *out = writer_start_typed(&results.writer, RECORD_SAMPLE, MAX_SIZE_OF(*sample));
    writer_finish(&results.writer, CLASS_TYPED, put_sample(out, sample));
}

void results_put_excess(const struct excess *excess)
{
    uint8_t *out = writer_start_typed(&results.writer, RECORD_EXCESS, MAX_SIZE_OF(*excess));
    writer_finish(&results.writer, CLASS_TYPED, put_members(out, excess, sizeof *excess));
}

static uint32_t define_kernel(const char *symbol)
{
    uint64_t hash = 0;
    for (size_t at = 0, size = strlen(symbol); at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, symbol + at, MIN(size - at, sizeof word));
        hash = hash_add(hash, word);
    }
    if (!intern_has_room(&kernels, 1, 1)) {
        intern_clear(&kernels);
        writer_mark(&results.writer, RECORD_FORGET);
    }
    struct interned *entry = intern(&kernels, &hash, 1, 0);
    if (entry->id)
        return entry->id;
    uint8_t *out = writer_start_typed(&results.writer, RECORD_KERNEL, MAX_RECORD_SIZE - 1);
    writer_finish(&results.writer, CLASS_TYPED, put_text(out, symbol));
    return intern_number(&kernels, entry);
}

void results_put_activity(struct activity *activity, const char *kernel)
{
    results_describe_device(driver_get(), (int)activity->device);
    activity->kernel = kernel ? define_kernel(kernel) : 0;
    uint8_t *out = writer_start_typed(&results.writer, RECORD_ACTIVITY, MAX_SIZE_OF(*activity));
    writer_finish(&results.writer, CLASS_TYPED,
                  put_activity(out, activity, &results.last_activity));
}

void results_restart_in_child(void)
{
    if (!results.writer.chunk)
        return;
    results = (struct results){.writer.id = WRITER_COLLECTOR};
    intern_clear(&kernels);
}

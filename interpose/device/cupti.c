#include "interpose/device/cupti.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "interpose/device/cupti_abi.h"
#include "interpose/real/driver.h"
#include "interpose/real/loader.h"
#include "interpose/record/host_clock.h"
#include "schema/calls/catalogue.h"

enum { BUFFER_SIZE = 256 * 1024, MOST_CALLBACKS = 4096 };

struct buffer {
    struct buffer *next;
    size_t used;
    uint8_t records[BUFFER_SIZE];
};

static struct cupti cupti;
static atomic_bool is_running;
static _Atomic(struct buffer *) delivered; /* the latest first */
static atomic_int buffers_lent;
static __thread uint32_t correlation __attribute__((tls_model("initial-exec")));

static void *open_major(int major, bool is_loaded)
{
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "libcupti.so.%d", major);
    void *library = dlopen(name, RTLD_LAZY | (is_loaded ? RTLD_NOLOAD : 0));
    const char *toolkits[] = {secure_getenv("CUDA_HOME"), "/usr/local/cuda"};
    for (size_t i = 0; i < 4 && !library && !is_loaded; i++) {
        if (!toolkits[i / 2])
            continue;
        (void)snprintf(name, sizeof name, "%s/%slib64/libcupti.so.%d", toolkits[i / 2],
                       i % 2 ? "extras/CUPTI/" : "", major);
        library = dlopen(name, RTLD_LAZY);
    }
    return library;
}

/* The program's own copy if it has one, as two would clash; else the newest that the driver suits.
 */
static void *open_library(void)
{
    const struct driver *driver = driver_get();
    int version = 0;
    if (driver)
        driver->cuDriverGetVersion(&version);
    void *library = NULL;
    for (int is_loaded = 1; is_loaded >= 0; is_loaded--)
        for (int major = FIRST_CUDA_MAJOR + CUDA_MAJORS; !library && major-- > FIRST_CUDA_MAJOR;)
            library = major <= version / 1000 ? open_major(major, is_loaded) : NULL;
    (void)dlerror();
    return library;
}

#define LOAD(name) (cupti.name = (__typeof__(cupti.name))loader_next_dlsym()(library, #name))

static bool load(void)
{
    void *library = open_library();
    return library && LOAD(cuptiSubscribe) && LOAD(cuptiUnsubscribe) &&
           LOAD(cuptiGetCallbackName) && LOAD(cuptiEnableCallback) &&
           LOAD(cuptiActivityRegisterTimestampCallback) && LOAD(cuptiActivityRegisterCallbacks) &&
           LOAD(cuptiActivityEnable) && LOAD(cuptiActivityDisable) && LOAD(cuptiActivityFlushAll) &&
           LOAD(cuptiActivityGetNextRecord);
}

static uint64_t member(const void *record, size_t offset, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, (const char *)record + offset, size);
    return value;
}

static void note_call(void *data, int domain, uint32_t id, const void *call)
{
    (void)data, (void)domain, (void)id;
    correlation = (uint32_t)member(call, CUPTI_ABI_CALLBACK_CORRELATION, sizeof correlation);
}

uint32_t cupti_take_correlation(void)
{
    uint32_t taken = correlation;
    correlation = 0;
    return taken;
}

static void lend_buffer(uint8_t **records, size_t *size, size_t *most_records)
{
    struct buffer *buffer = calloc(1, sizeof *buffer);
    buffers_lent += buffer != NULL;
    *records = buffer ? buffer->records : NULL;
    *size = buffer ? BUFFER_SIZE : 0;
    *most_records = 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): CUPTI's signature */
static void take_buffer(void *context, uint32_t stream, uint8_t *records, size_t size, size_t used)
{
    (void)context, (void)stream, (void)size;
    if (!records)
        return;
    struct buffer *buffer = (void *)(records - offsetof(struct buffer, records));
    buffer->used = used;
    buffer->next = delivered;
    while (!atomic_compare_exchange_weak(&delivered, &buffer->next, buffer))
        continue;
}

static bool enable(void *subscriber)
{
    if (cupti.cuptiActivityRegisterTimestampCallback(host_now) != 0 ||
        cupti.cuptiActivityRegisterCallbacks(lend_buffer, take_buffer) != 0)
        return false;
    /* A callback is the cheapest way to learn a call's number. */
    const char *name;
    for (uint32_t id = 1; id < MOST_CALLBACKS; id++) {
        const struct catalogue_function *function =
            cupti.cuptiGetCallbackName(CUPTI_ABI_DRIVER_DOMAIN, id, &name) == 0 && name
                ? catalogue_find(name)
                : NULL;
        if (function && is_device_work(function->library, function->role))
            cupti.cuptiEnableCallback(1, subscriber, CUPTI_ABI_DRIVER_DOMAIN, id);
    }
    for (size_t i = 0; i < sizeof cupti_layouts / sizeof *cupti_layouts; i++) {
        if (cupti.cuptiActivityEnable(cupti_layouts[i].kind) != 0) {
            while (i--)
                cupti.cuptiActivityDisable(cupti_layouts[i].kind);
            return false;
        }
    }
    return true;
}

const char *cupti_start(void)
{
    if (!load())
        return "no libcupti.so.12 or .13 that suits the driver was found; add its folder to "
               "LD_LIBRARY_PATH";
    void *subscriber;
    int status = cupti.cuptiSubscribe(&subscriber, note_call, NULL);
    if (status == CUPTI_ABI_ALREADY_SUBSCRIBED)
        return "another tool is using it";
    is_running = status == 0 && enable(subscriber);
    if (is_running)
        return NULL;
    if (status == 0)
        cupti.cuptiUnsubscribe(subscriber);
    return "it refused to trace this device";
}

void cupti_forget(void)
{
    is_running = false;
    delivered = NULL;
    buffers_lent = 0;
}

static void read_record(const char *record, void (*visit)(struct activity *, const char *))
{
    const struct cupti_layout *layout = cupti_layouts;
    while (layout->kind != member(record, 0, sizeof(uint32_t)))
        if (++layout == cupti_layouts + sizeof cupti_layouts / sizeof *cupti_layouts)
            return;
    uint64_t start = member(record, CUPTI_ABI_START, sizeof start);
    uint64_t end = member(record, CUPTI_ABI_END, sizeof end);
    uint64_t node = member(record, layout->graph_node, sizeof node);
    struct activity activity = {
        .correlation = member(record, layout->correlation, sizeof(uint32_t)),
        .start = start,
        .duration = end - start,
        .role = layout->role,
        .device = member(record, layout->device, sizeof(uint32_t)),
        .node = node ? UINT64_C(1) + (uint32_t)node : 0,
    };
    bool has_name = node && layout->role == ROLE_KERNEL;
    /* Work that never finished has no times. */
    if (start && end >= start)
        visit(&activity, has_name
                             ? (const char *)member(record, CUPTI_ABI_KERNEL_NAME, sizeof(char *))
                             : NULL);
}

bool cupti_collect(enum cupti_urgency urgency,
                   void (*visit)(struct activity *activity, const char *kernel))
{
    if (!is_running)
        return false;
    if (urgency != CUPTI_WHAT_IS_FULL && buffers_lent)
        cupti.cuptiActivityFlushAll(urgency == CUPTI_EVERYTHING ? CUPTI_ABI_FORCED_FLUSH : 0);
    struct buffer *oldest = NULL, *next;
    for (struct buffer *buffer = atomic_exchange(&delivered, NULL); buffer; buffer = next) {
        next = buffer->next;
        buffer->next = oldest;
        oldest = buffer;
    }
    for (struct buffer *buffer = oldest; buffer; buffer = next) {
        for (const char *record = NULL;
             cupti.cuptiActivityGetNextRecord(buffer->records, buffer->used, &record) == 0;)
            read_record(record, visit);
        next = buffer->next;
        free(buffer);
        buffers_lent--;
    }
    return buffers_lent;
}

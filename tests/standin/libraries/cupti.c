/* CUPTI for the virtual device, with the real header's records. CUPTI_IS_TAKEN makes it refuse. */
#include <cupti.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "tests/standin/libraries/device.h"

typedef union {
    CUpti_ActivityKernel9 kernel;
    CUpti_ActivityMemcpy5 copy;
} Record;

static const char *const functions[] = {NULL, "cuLaunchKernel", "cuMemcpyHtoD_v2", "cuGraphLaunch"};
enum { FUNCTIONS = sizeof functions / sizeof *functions };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CUpti_CallbackFunc listener;
static bool is_enabled[FUNCTIONS];
static CUpti_BuffersCallbackRequestFunc request;
static CUpti_BuffersCallbackCompleteFunc complete;
static uint8_t *filling;
static size_t size, used;
static uint64_t latest_end;

static void deliver(void)
{
    if (filling)
        complete(NULL, 0, filling, size, used);
    filling = NULL;
    used = size = 0;
}

static Record describe(const struct piece *piece, uint64_t end, uint32_t correlation, uint64_t node)
{
#define COMMON                                                                                     \
    .start = end - piece->duration, .end = end, .correlationId = correlation, .graphNodeId = node, \
    .deviceId = (uint32_t)(current_context - contexts)
    if (!piece->kernel)
        return (Record){.copy = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY, COMMON}};
    return (Record){
        .kernel = {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .name = piece->kernel, COMMON}};
}

static void observe(const char *function, size_t index, const struct piece *piece, uint64_t end)
{
    static _Atomic uint32_t calls;
    static __thread uint32_t correlation;
    correlation = index ? correlation : ++calls;
    for (uint32_t id = 1; id < FUNCTIONS; id++)
        if (is_enabled[id] && strcmp(functions[id], function) == 0)
            listener(NULL, CUPTI_CB_DOMAIN_DRIVER_API, id,
                     &(CUpti_CallbackData){.correlationId = correlation});
    uint64_t node = strcmp(function, "cuGraphLaunch") == 0 ? UINT64_C(2) << 32 | index : 0;
    const Record record = describe(piece, end, correlation, node);
    pthread_mutex_lock(&lock);
    if (used + sizeof record > size) {
        deliver();
        request(&filling, &size, &(size_t){0});
    }
    memcpy(filling + used, &record, sizeof record);
    used += sizeof record;
    latest_end = end > latest_end ? end : latest_end;
    pthread_mutex_unlock(&lock);
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback,
                           void *userdata)
{
    *subscriber = userdata;
    listener = callback;
    return getenv("CUPTI_IS_TAKEN") ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
                                    : CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle subscriber)
{
    return subscriber ? CUPTI_ERROR_INVALID_PARAMETER : CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t cbid, const char **name)
{
    *name = domain == CUPTI_CB_DOMAIN_DRIVER_API && cbid < FUNCTIONS ? functions[cbid] : NULL;
    return *name ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId cbid)
{
    is_enabled[cbid] = enable && !subscriber && domain == CUPTI_CB_DOMAIN_DRIVER_API;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc funcTimestamp)
{
    return funcTimestamp() <= host_time() ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                           CUpti_BuffersCallbackCompleteFunc funcBufferCompleted)
{
    request = funcBufferRequested;
    complete = funcBufferCompleted;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind)
{
    work_observer = kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL ? observe : work_observer;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind)
{
    work_observer = kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL ? NULL : work_observer;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag)
{
    pthread_mutex_lock(&lock);
    if (flag == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED || latest_end <= host_time())
        deliver();
    pthread_mutex_unlock(&lock);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t validBufferSizeBytes,
                                       CUpti_Activity **record)
{
    uint8_t *next = *record ? (uint8_t *)*record + sizeof(Record) : buffer;
    *record = (CUpti_Activity *)next;
    return next < buffer + validBufferSizeBytes ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

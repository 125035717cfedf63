/* What CUPTI 12 and 13 have in common, so that gputrace builds without either. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "schema/calls/vocabulary.h"

enum {
    CUPTI_ABI_DRIVER_DOMAIN = 1,
    CUPTI_ABI_FORCED_FLUSH = 1,
    CUPTI_ABI_ALREADY_SUBSCRIBED = 39,
    /* Offsets */
    CUPTI_ABI_CALLBACK_CORRELATION = 64,
    CUPTI_ABI_START = 16,
    CUPTI_ABI_END = 24,
    CUPTI_ABI_KERNEL_NAME = 104,
};

/* Kinds of record, with their members' offsets */
static const struct cupti_layout {
    uint8_t kind;
    uint8_t role;
    uint8_t device, correlation, graph_node;
} cupti_layouts[] = {
    {10, ROLE_KERNEL, 40, 92, 144},
    {1, ROLE_COPY, 32, 44, 64},
    {22, ROLE_COPY, 32, 60, 72},
    {2, ROLE_MEMSET, 32, 44, 64},
};

struct cupti {
    int (*cuptiSubscribe)(void **subscriber, void (*call)(void *, int, uint32_t, const void *),
                          void *data);
    int (*cuptiUnsubscribe)(void *subscriber);
    int (*cuptiGetCallbackName)(int domain, uint32_t id, const char **name);
    int (*cuptiEnableCallback)(uint32_t enable, void *subscriber, int domain, uint32_t id);
    int (*cuptiActivityRegisterTimestampCallback)(uint64_t (*now)(void));
    int (*cuptiActivityRegisterCallbacks)(void (*provide)(uint8_t **, size_t *, size_t *),
                                          void (*take)(void *, uint32_t, uint8_t *, size_t,
                                                       size_t));
    int (*cuptiActivityEnable)(int kind);
    int (*cuptiActivityDisable)(int kind);
    int (*cuptiActivityFlushAll)(uint32_t flags);
    int (*cuptiActivityGetNextRecord)(uint8_t *buffer, size_t size, const char **record);
};

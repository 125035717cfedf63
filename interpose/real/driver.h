/* The few driver functions that gputrace calls for itself, declared here so that it builds without
 * CUDA. Calls through this table pass no hook. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "schema/calls/vocabulary.h"

#define DRIVER_SONAME "libcuda.so.1"

enum {
    CU_SUCCESS = 0,
    CU_NOT_READY = 600,
    CU_CAPTURE_IS_RELAXED = 2,
    CU_LOOKUP_IS_PER_THREAD = 2,
};

struct driver {
    int (*cuCtxGetCurrent)(void **context);
    int (*cuCtxSetCurrent)(void *context);
    int (*cuCtxGetDevice)(int *device);
    int (*cuDeviceGetName)(char *name, int size, int device);
    int (*cuDeviceGetAttribute)(int *value, int attribute, int device);
    int (*cuDriverGetVersion)(int *version);
    int (*cuEventCreate)(void **event, unsigned flags);
    int (*cuEventDestroy_v2)(void *event);
    int (*cuEventRecord)(void *event, void *stream);
    int (*cuEventQuery)(void *event);
    int (*cuEventElapsedTime)(float *milliseconds, void *start, void *end);
    int (*cuStreamCreate)(void **stream, unsigned flags);
    int (*cuStreamDestroy_v2)(void *stream);
    int (*cuStreamIsCapturing)(void *stream, int *status);
    int (*cuStreamGetCaptureInfo_v2)(void *stream, int *status, uint64_t *id, uint64_t *graph,
                                     void **dependencies, size_t *dependency_count);
    int (*cuStreamGetCtx)(void *stream, void **context);
    int (*cuThreadExchangeStreamCaptureMode)(int *mode);
    /* NULL before CUDA 12.3 */
    int (*cuFuncGetName)(const char **name, void *function);
    int (*cuKernelGetName)(const char **name, void *kernel);
};

/* NULL unless the program has loaded a driver that has them. */
const struct driver *driver_get(void);

/* 0 if there is none. */
uint64_t driver_current_context(void);

/* The name of what a launch was given, which may be a function or a kernel; NULL if unknown. */
const char *driver_kernel_name(void *handle);

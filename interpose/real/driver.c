#include "interpose/real/driver.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "interpose/real/loader.h"

#define LOAD(name)                                                                                 \
    (driver->name = (__typeof__(driver->name))loader_find_in(DRIVER_SONAME, #name, 0))

static bool load(struct driver *driver)
{
    LOAD(cuFuncGetName);
    LOAD(cuKernelGetName);
    return LOAD(cuCtxGetCurrent) && LOAD(cuCtxSetCurrent) && LOAD(cuCtxGetDevice) &&
           LOAD(cuDeviceGetName) && LOAD(cuDeviceGetAttribute) && LOAD(cuDriverGetVersion) &&
           LOAD(cuEventCreate) && LOAD(cuEventDestroy_v2) && LOAD(cuEventRecord) &&
           LOAD(cuEventQuery) && LOAD(cuEventElapsedTime) && LOAD(cuStreamCreate) &&
           LOAD(cuStreamDestroy_v2) && LOAD(cuStreamIsCapturing) &&
           LOAD(cuStreamGetCaptureInfo_v2) && LOAD(cuStreamGetCtx) &&
           LOAD(cuThreadExchangeStreamCaptureMode) &&
           /* The collector thread may be inside the driver when the program closes it. */
           dlopen(DRIVER_SONAME, RTLD_LAZY | RTLD_NOLOAD);
}

const struct driver *driver_get(void)
{
    /* No lock: a thread in a constructor holds the loader's, and may be waiting for ours. */
    static const struct driver unusable;
    static _Atomic(const struct driver *) loaded;
    const struct driver *known = atomic_load_explicit(&loaded, memory_order_acquire);
    if (!known) {
        struct driver *fresh = calloc(1, sizeof *fresh);
        const struct driver *result = fresh && load(fresh) ? fresh : &unusable;
        if (atomic_compare_exchange_strong(&loaded, &known, result))
            known = result;
        if (known != fresh)
            free(fresh);
    }
    return known == &unusable ? NULL : known;
}

uint64_t driver_current_context(void)
{
    const struct driver *driver = driver_get();
    void *context = NULL;
    if (driver)
        driver->cuCtxGetCurrent(&context);
    return (uintptr_t)context;
}

const char *driver_kernel_name(void *handle)
{
    const struct driver *driver = driver_get();
    const char *name = NULL;
    if (!driver || !driver->cuFuncGetName || !driver->cuKernelGetName)
        return NULL;
    if (driver->cuFuncGetName(&name, handle) == CU_SUCCESS ||
        driver->cuKernelGetName(&name, handle) == CU_SUCCESS)
        return name;
    return NULL;
}

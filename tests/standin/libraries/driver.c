/* libcuda.so.1 on virtual devices. It aborts on what would crash the real one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "tests/standin/libraries/device.h"
#include "tests/standin/libraries/standin.h"

enum { PER_THREAD = 2, RELAXED = 2 };

struct event {
    struct context *context;
    unsigned generation;
    uint64_t time;
    bool lacks_timing;
};

static _Atomic int fault;
static _Atomic int captures;
static _Atomic uint64_t last_capture;
static _Atomic bool is_capture_invalid;
static __thread int capture_mode;

static struct event *alive(void *handle)
{
    struct event *event = handle;
    if (event->generation != event->context->generation)
        abort();
    return event;
}

static void note_unsafe_call(void)
{
    if (captures && capture_mode != RELAXED)
        is_capture_invalid = true;
}

int cuInit(unsigned flags)
{
    if (getenv("INIT_DELAY"))
        wait_until(host_time() + 100000000);
    return flags ? INVALID_VALUE : 0;
}

int cuDriverGetVersion(int *version)
{
    const char *chosen = getenv("DRIVER_VERSION");
    *version = chosen ? (int)strtol(chosen, NULL, 10) : 13000;
    return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
    *context = &contexts[device];
    return 0;
}

int cuCtxGetCurrent(void **current)
{
    *current = current_context;
    return 0;
}

int cuCtxSetCurrent(void *current)
{
    current_context = current;
    return 0;
}

int cuCtxGetDevice(int *device)
{
    *device = (int)(current_context - contexts);
    return 0;
}

int cuDeviceGetName(char *name, int size, int device)
{
    (void)snprintf(name, (size_t)size, "Virtual device %d", device);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    (void)attribute, (void)device;
    *value = 0;
    return 0;
}

int cuDevicePrimaryCtxReset_v2(int device)
{
    contexts[device].generation++;
    return 0;
}

int cuCtxSynchronize(void)
{
    return fault ? fault : wait_until(context_free_at(current_context));
}

int cuMemAlloc_v2(void **memory, size_t size)
{
    static uintptr_t next = 0x7000000000;
    *memory = (void *)__atomic_fetch_add(&next, roundup(size, 256), __ATOMIC_RELAXED);
    return 0;
}

int cuMemcpyHtoD_v2(void *to, const void *from, size_t size)
{
    (void)to, (void)from;
    return wait_until(issue(__func__, stream_of(NULL), &(struct piece){NULL, size}, 1));
}

int cuLaunchKernel(const void *kernel, unsigned blocks, unsigned y, unsigned z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared, void *stream,
                   void **arguments, void **extra)
{
    (void)arguments, (void)extra;
    if (fault)
        return fault;
    if (!blocks || y * z * block_x * block_y * block_z != 1)
        return INVALID_VALUE;
    if (strcmp(kernel, FAULTY_KERNEL) == 0)
        fault = ILLEGAL_ADDRESS;
    issue(__func__, stream_of(stream), &(struct piece){kernel, (blocks + shared) * UINT64_C(1000)},
          1);
    return 0;
}

int cuLaunchKernel_ptsz(const void *kernel, unsigned blocks, unsigned y, unsigned z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                        void *stream, void **arguments, void **extra)
{
    return cuLaunchKernel(kernel, blocks, y, z, block_x, block_y, block_z, shared,
                          stream ? stream : (void *)PER_THREAD, arguments, extra);
}

int cuFuncGetName(const char **name, void *function)
{
    *name = function;
    return 0;
}

int cuKernelGetName(const char **name, void *kernel)
{
    return cuFuncGetName(name, kernel);
}

int cuStreamCreate(void **stream, unsigned flags)
{
    (void)flags;
    *stream = stream_new();
    return 0;
}

int cuStreamDestroy_v2(void *stream)
{
    return stream ? 0 : INVALID_VALUE;
}

int cuStreamQuery(void *stream)
{
    return stream_of(stream)->free_at > host_time() ? NOT_READY : 0;
}

int cuStreamSynchronize(void *stream)
{
    return fault ? fault : wait_until(stream_of(stream)->free_at);
}

int cuStreamWaitEvent(void *stream, void *event, unsigned flags)
{
    stream_of(stream)->free_at = MAX(stream_of(stream)->free_at, alive(event)->time);
    return (int)flags;
}

int cuMemFree_v2(void *memory)
{
    (void)memory;
    return cuCtxSynchronize();
}

/* It runs the function on the caller's thread, where the real one has a thread of its own. */
int cuLaunchHostFunc(void *stream, void (*function)(void *), void *data)
{
    cuStreamSynchronize(stream);
    function(data);
    return 0;
}

int cuStreamBeginCapture_v2(void *stream, int mode)
{
    stream_of(stream)->capture = calloc(1, sizeof(struct graph));
    last_capture++;
    captures++;
    return mode;
}

int cuStreamEndCapture(void *stream, void **graph)
{
    *graph = stream_of(stream)->capture;
    stream_of(stream)->capture = NULL;
    captures--;
    return is_capture_invalid ? CAPTURE_INVALIDATED : 0;
}

int cuStreamIsCapturing(void *stream, int *status)
{
    *status = stream_of(stream)->capture != NULL;
    return 0;
}

int cuStreamGetCaptureInfo_v2(void *stream, int *status, uint64_t *id, void **graph)
{
    *id = last_capture;
    *graph = stream_of(stream)->capture;
    return cuStreamIsCapturing(stream, status);
}

int cuStreamGetCtx(void *stream, void **owner)
{
    *owner = context_of(stream_of(stream));
    return 0;
}

int cuGraphExecUpdate_v2(void *runnable, void *graph, void *details)
{
    (void)details;
    *(struct graph *)runnable = *(struct graph *)graph;
    return 0;
}

int cuGraphInstantiateWithFlags(void **runnable, void *graph, uint64_t flags)
{
    (void)flags;
    return cuGraphExecUpdate_v2(*runnable = malloc(sizeof(struct graph)), graph, NULL);
}

int cuGraphDestroy(void *graph)
{
    free(graph);
    return 0;
}

int cuGraphLaunch(void *runnable, void *stream)
{
    const struct graph *graph = runnable;
    issue(__func__, stream_of(stream), graph->nodes, graph->count);
    return 0;
}

int cuThreadExchangeStreamCaptureMode(int *mode)
{
    int previous = capture_mode;
    capture_mode = *mode;
    *mode = previous;
    return 0;
}

int cuEventCreate(void **handle, unsigned flags)
{
    struct event *event = malloc(sizeof *event);
    *event = (struct event){current_context, current_context->generation, 0, false};
    *handle = event;
    event->lacks_timing = flags;
    return 0;
}

int cuEventDestroy_v2(void *event)
{
    free(alive(event));
    return 0;
}

int cuEventRecord(void *event, void *stream)
{
    if (stream_of(stream)->capture)
        is_capture_invalid = true;
    if (alive(event)->context != context_of(stream_of(stream)))
        return INVALID_HANDLE;
    alive(event)->time = occupy(stream_of(stream), 0);
    return fault;
}

int cuEventQuery(void *event)
{
    note_unsafe_call();
    return fault ? fault : alive(event)->time > host_time() ? NOT_READY : 0;
}

int cuEventSynchronize(void *event)
{
    return wait_until(alive(event)->time);
}

int cuEventElapsedTime(float *milliseconds, void *start, void *end)
{
    const struct event *first = alive(start), *second = alive(end);
    if (!first->time || !second->time || first->lacks_timing || second->lacks_timing)
        return INVALID_HANDLE;
    uint64_t elapsed =
        device_time(second->context, second->time) - device_time(first->context, first->time);
    *milliseconds = (float)((double)(int64_t)elapsed / 1e6);
    return cuEventQuery(start) ? NOT_READY : cuEventQuery(end);
}

int cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags, int *found)
{
    static const struct {
        const char *name;
        void *plain;
        void *per_thread;
    } table[] = {
#define ROW(name, suffix) {#name, (void *)name##suffix, (void *)name##suffix}
        ROW(cuInit, ),
        ROW(cuGetProcAddress, _v2),
        ROW(cuMemAlloc, _v2),
        ROW(cuMemcpyHtoD, _v2),
        ROW(cuStreamCreate, ),
        ROW(cuStreamQuery, ),
        ROW(cuStreamSynchronize, ),
        ROW(cuStreamWaitEvent, ),
        ROW(cuMemFree, _v2),
        ROW(cuLaunchHostFunc, ),
        ROW(cuEventCreate, ),
        ROW(cuEventRecord, ),
        ROW(cuEventQuery, ),
        ROW(cuEventSynchronize, ),
        ROW(cuEventElapsedTime, ),
        ROW(cuStreamBeginCapture, _v2),
        ROW(cuStreamEndCapture, ),
        ROW(cuCtxSynchronize, ),
        ROW(cuDevicePrimaryCtxReset, _v2),
        {"cuLaunchKernel", (void *)cuLaunchKernel, (void *)cuLaunchKernel_ptsz},
    };
    (void)version, (void)found;
    *function = NULL;
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        if (strcmp(name, table[i].name) == 0)
            *function = flags == PER_THREAD ? table[i].per_thread : table[i].plain;
    return 0;
}

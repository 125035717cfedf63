/* The CUDA runtime of version MAJOR. Like the real one, it finds the driver for itself. */
#include <dlfcn.h>
#include <pthread.h>

#include "tests/standin/libraries/standin.h"

typedef int launch_function(const void *, unsigned, unsigned, unsigned, unsigned, unsigned,
                            unsigned, unsigned, void *, void **, void **);

static struct {
    int (*init)(unsigned);
    int (*allocate)(void **, size_t);
    int (*upload)(void *, const void *, size_t);
    int (*create_stream)(void **, unsigned);
    int (*query)(void *);
    int (*begin_capture)(void *, int);
    int (*end_capture)(void *, void **);
    int (*synchronize)(void);
    int (*reset)(int);
    __typeof__(cuGetProcAddress_v2) *find;
    launch_function *launch;
    launch_function *launch_per_thread;
} functions;

static void load_driver(void)
{
    __typeof__(cuGetProcAddress_v2) *find =
        (__typeof__(find))dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2");
    find("cuGetProcAddress", (void **)&find, 12000, 0, NULL);
    find("cuInit", (void **)&functions.init, 2000, 0, NULL);
    find("cuMemAlloc", (void **)&functions.allocate, 3020, 0, NULL);
    find("cuMemcpyHtoD", (void **)&functions.upload, 3020, 0, NULL);
    find("cuStreamCreate", (void **)&functions.create_stream, 2000, 0, NULL);
    find("cuStreamQuery", (void **)&functions.query, 2000, 0, NULL);
    find("cuStreamBeginCapture", (void **)&functions.begin_capture, 10010, 0, NULL);
    find("cuStreamEndCapture", (void **)&functions.end_capture, 10000, 0, NULL);
    find("cuCtxSynchronize", (void **)&functions.synchronize, 2000, 0, NULL);
    find("cuDevicePrimaryCtxReset", (void **)&functions.reset, 11000, 0, NULL);
    find("cuLaunchKernel", (void **)&functions.launch, 4000, 0, NULL);
    find("cuLaunchKernel", (void **)&functions.launch_per_thread, 7000, 2, NULL);
    functions.find = find;
    functions.init(0);
}

static __typeof__(functions) *driver(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_driver);
    return &functions;
}

int cudaSetDevice(int device)
{
    return MAJOR + device;
}

int cudaMalloc(void **memory, size_t size)
{
    return driver()->allocate(memory, size);
}

int cudaMemcpy(void *to, const void *from, size_t size, int kind)
{
    return kind == 1 ? driver()->upload(to, from, size) : INVALID_VALUE;
}

int cudaLaunchKernel(const void *kernel, struct dim3 grid, struct dim3 block, void **arguments,
                     size_t shared, void *stream)
{
    return driver()->launch(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                            (unsigned)shared, stream, arguments, NULL);
}

int cudaLaunchKernel_ptsz(const void *kernel, struct dim3 grid, struct dim3 block, void **arguments,
                          size_t shared, void *stream)
{
    return driver()->launch_per_thread(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                       (unsigned)shared, stream, arguments, NULL);
}

int cudaStreamCreate(void **stream)
{
    return driver()->create_stream(stream, 0);
}

int cudaStreamQuery(void *stream)
{
    return driver()->query(stream);
}

int cudaStreamBeginCapture(void *stream, int mode)
{
    return driver()->begin_capture(stream, mode);
}

int cudaStreamEndCapture(void *stream, void **graph)
{
    return driver()->end_capture(stream, graph);
}

int cudaDeviceSynchronize(void)
{
    return driver()->synchronize();
}

int cudaDeviceReset(void)
{
    return driver()->reset(0);
}

/* A function with the same parameters as the driver's */
#define AS_THE_DRIVERS(name, drivers_name, parameters, ...)                                        \
    int name parameters                                                                            \
    {                                                                                              \
        __typeof__(name) *found;                                                                   \
        driver()->find(#drivers_name, (void **)&found, 12000, 0, NULL);                            \
        return found(__VA_ARGS__);                                                                 \
    }
AS_THE_DRIVERS(cudaStreamCreateWithFlags, cuStreamCreate, (void **stream, unsigned flags), stream,
               flags)
AS_THE_DRIVERS(cudaStreamSynchronize, cuStreamSynchronize, (void *stream), stream)
AS_THE_DRIVERS(cudaStreamWaitEvent, cuStreamWaitEvent, (void *stream, void *event, unsigned flags),
               stream, event, flags)
AS_THE_DRIVERS(cudaFree, cuMemFree, (void *memory), memory)
AS_THE_DRIVERS(cudaLaunchHostFunc, cuLaunchHostFunc,
               (void *stream, host_function *function, void *data), stream, function, data)
AS_THE_DRIVERS(cudaEventCreateWithFlags, cuEventCreate, (void **event, unsigned flags), event,
               flags)
AS_THE_DRIVERS(cudaEventRecord, cuEventRecord, (void *event, void *stream), event, stream)
AS_THE_DRIVERS(cudaEventQuery, cuEventQuery, (void *event), event)
AS_THE_DRIVERS(cudaEventSynchronize, cuEventSynchronize, (void *event), event)
AS_THE_DRIVERS(cudaEventElapsedTime, cuEventElapsedTime,
               (float *milliseconds, void *start, void *end), milliseconds, start, end)

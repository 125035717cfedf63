/* The stand-in libraries' functions, with the real ones' signatures in plain types.
 *
 * Their virtual device runs a kernel for a microsecond per block and per byte of shared memory, and
 * copies a byte a nanosecond. A kernel's handle is its name. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INVALID_VALUE = 1,
    INVALID_HANDLE = 400,
    NOT_READY = 600,
    ILLEGAL_ADDRESS = 700,
    CAPTURE_INVALIDATED = 901,
    CUBLAS_INVALID_VALUE = 7
};

/* After it, the context has failed. */
#define FAULTY_KERNEL "faulty"

struct dim3 {
    unsigned x, y, z;
};

int cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags, int *found);
int cuDevicePrimaryCtxRetain(void **context, int device);
int cuCtxSetCurrent(void *current);
int cuStreamDestroy_v2(void *stream);
int cuGraphInstantiateWithFlags(void **runnable, void *graph, uint64_t flags);
int cuGraphExecUpdate_v2(void *runnable, void *graph, void *details);
int cuGraphDestroy(void *graph);
int cuGraphLaunch(void *runnable, void *stream);

int cudaMalloc(void **memory, size_t size);
int cudaMemcpy(void *to, const void *from, size_t size, int kind);
int cudaLaunchKernel(const void *kernel, struct dim3 grid, struct dim3 block, void **arguments,
                     size_t shared, void *stream);
int cudaLaunchKernel_ptsz(const void *kernel, struct dim3 grid, struct dim3 block, void **arguments,
                          size_t shared, void *stream);
int cudaStreamCreate(void **stream);
int cudaStreamQuery(void *stream);
int cudaStreamBeginCapture(void *stream, int mode);
int cudaStreamEndCapture(void *stream, void **graph);
int cudaDeviceSynchronize(void);
int cudaDeviceReset(void);
typedef void host_function(void *data);
int cudaStreamCreateWithFlags(void **stream, unsigned flags);
int cudaStreamSynchronize(void *stream);
int cudaStreamWaitEvent(void *stream, void *event, unsigned flags);
int cudaFree(void *memory);
int cudaLaunchHostFunc(void *stream, host_function *function, void *data);
int cudaEventCreateWithFlags(void **event, unsigned flags);
int cudaEventRecord(void *event, void *stream);
int cudaEventQuery(void *event);
int cudaEventSynchronize(void *event);
int cudaEventElapsedTime(float *milliseconds, void *start, void *end);
/* It returns its library's major version. */
int cudaSetDevice(int device);

/* Its kernel takes n microseconds. */
int cublasSaxpy_v2(void *handle, int n, const float *alpha, const float *x, int incx, float *y,
                   int incy);
/* Its two kernels take m and k microseconds. */
int cublasDgemm_v2(void *handle, int transa, int transb, int m, int n, int k, const double *alpha,
                   const double *a, int lda, const double *b, int ldb, const double *beta,
                   double *c, int ldc);

/* No hook sees it or the product that it makes, as with the threads of cuBLASXt. */
int cublas_own_work(void);

#ifdef MAGMA_ILP64
typedef int64_t magma_int_t;
#else
typedef int magma_int_t;
#endif

void magma_version(magma_int_t *major, magma_int_t *minor, magma_int_t *micro);
void magma_saxpy(magma_int_t n, float alpha, const float *x, magma_int_t incx, float *y,
                 magma_int_t incy, void *queue);
/* It calls magma_saxpy n times, then `a`, if given, as a function without arguments. */
magma_int_t magma_spotrf_gpu(int uplo, magma_int_t n, float *a, magma_int_t lda, magma_int_t *info);

double magma_wtime(void);
double magma_sync_wtime(void *queue);

/* Its kernel takes m times n microseconds. */
magma_int_t magma_sgetrf_gpu(magma_int_t m, magma_int_t n, float *a, magma_int_t lda,
                             magma_int_t *pivots, magma_int_t *info);

static inline int saxpy(int n)
{
    return cublasSaxpy_v2(NULL, n, NULL, NULL, 1, NULL, 1);
}

static inline int launch(const char *kernel, unsigned microseconds, void *stream)
{
    const struct dim3 grid = {microseconds, 1, 1}, block = {1, 1, 1};
    return cudaLaunchKernel(kernel, grid, block, NULL, 0, stream);
}

/* Runs `function` inside a traced call. */
static inline void inside_magma(void (*function)(void))
{
    magma_int_t info;
    magma_spotrf_gpu(0, 0, (float *)(void *)function, 1, &info);
}

#ifdef __cplusplus
}
#endif

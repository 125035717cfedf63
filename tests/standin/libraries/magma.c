/* MAGMA, which calls cuBLAS and its own exports through the loader. */
#include <sys/time.h>

#include "tests/standin/libraries/standin.h"

void magma_version(magma_int_t *major, magma_int_t *minor, magma_int_t *micro)
{
    *major = 2;
    *minor = 10;
    *micro = 0;
}

void magma_saxpy(magma_int_t n, float alpha, const float *x, magma_int_t incx, float *y,
                 magma_int_t incy, void *queue)
{
    cublasSaxpy_v2(queue, (int)n, &alpha, x, (int)incx, y, (int)incy);
}

magma_int_t magma_spotrf_gpu(int uplo, magma_int_t n, float *a, magma_int_t lda, magma_int_t *info)
{
    (void)uplo;
    for (magma_int_t i = 0; i < n; i++)
        magma_saxpy(1000, 1, NULL, lda, NULL, 1, NULL);
    if (a)
        ((void (*)(void))(void *)a)();
    return *info = (magma_int_t)sizeof(magma_int_t) * (n < 0 ? -1 : 0);
}

/* A tail call, so the return address is not in this library. */
magma_int_t magma_spotrf_native(int uplo, magma_int_t n, float *a, magma_int_t lda,
                                magma_int_t *info)
{
    return magma_spotrf_gpu(uplo, n, a, lda, info);
}

double magma_wtime(void)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return (double)now.tv_sec + (double)now.tv_usec / 1e6;
}

double magma_sync_wtime(void *queue)
{
    cudaStreamSynchronize(queue);
    return magma_wtime();
}

/* It times itself, as MAGMA's solvers do. */
magma_int_t magma_sgetrf_gpu(magma_int_t m, magma_int_t n, float *a, magma_int_t lda,
                             magma_int_t *pivots, magma_int_t *info)
{
    (void)pivots;
    double start = magma_sync_wtime(NULL);
    magma_saxpy(m * n, 1, a, lda, a, 1, NULL);
    double issued = magma_wtime();
    return *info = magma_sync_wtime(NULL) < issued || issued < start;
}

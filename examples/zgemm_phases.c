/* Times each phase of a 2x2 product with the legacy API. Nearly all that it bills to the product
 * is cuBLAS's first use, and nothing waits for the product until the download. */
#include <cublas.h>
#include <stdio.h>
#include <sys/time.h>

enum { N = 2 };

static double milliseconds(void)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return 1e3 * (double)now.tv_sec + 1e-3 * (double)now.tv_usec;
}

int main(void)
{
    const cuDoubleComplex a[N][N] = {{{1, 0}, {2, 0}}, {{3, 0}, {4, 0}}},
                          b[N][N] = {{{0, 0}, {1, 0}}, {{1, 0}, {0, 0}}}, one = {1, 0},
                          zero = {0, 0};
    cuDoubleComplex c[N][N];
    void *device_a, *device_b, *device_c;

    double began = milliseconds();
    if (cublasInit() || cublasAlloc(N * N, sizeof one, &device_a) ||
        cublasAlloc(N * N, sizeof one, &device_b) || cublasAlloc(N * N, sizeof one, &device_c))
        return 1;
    double prepared = milliseconds();
    cublasSetMatrix(N, N, sizeof one, a, N, device_a, N);
    cublasSetMatrix(N, N, sizeof one, b, N, device_b, N);
    double uploaded = milliseconds();
    cublasZgemm('N', 'N', N, N, N, one, device_a, N, device_b, N, zero, device_c, N);
    double multiplied = milliseconds();
    cublasGetMatrix(N, N, sizeof one, device_c, N, c, N);
    double downloaded = milliseconds();

    printf("set-up %.3f, upload %.3f, product %.3f, download %.3f ms; c[0][0] = %g\n",
           prepared - began, uploaded - prepared, multiplied - uploaded, downloaded - multiplied,
           c[0][0].x);
    return (int)cublasShutdown();
}

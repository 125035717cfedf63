// A reusable timer on CUDA events. With an argument, it is read before its work has finished.
#include <cstdio>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <unistd.h>

class GpuTimer
{
    cudaEvent_t first{}, second{};

  public:
    GpuTimer()
    {
        cudaEventCreate(&first);
        cudaEventCreate(&second);
    }
    void start()
    {
        cudaEventRecord(first);
    }
    void stop()
    {
        cudaEventRecord(second);
    }
    float milliseconds(bool waits)
    {
        float elapsed = 0;
        if (waits)
            cudaEventSynchronize(second);
        cudaEventElapsedTime(&elapsed, first, second);
        return elapsed;
    }
};

int main(int argc, char ** /* argv */)
{
    const int n = 4096;
    const double one = 1;
    double *a;
    cublasHandle_t handle;
    if (cublasCreate(&handle) || cudaMalloc(&a, 2 * sizeof *a * n * n))
        return 1;
    const auto multiply = [&] {
        cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a, n, &one,
                    a + size_t(n) * n, n);
    };
    multiply();
    cudaDeviceSynchronize();

    GpuTimer timer;
    timer.start();
    usleep(10000);
    timer.stop();
    printf("a sleep: %.3f ms\n", timer.milliseconds(true));

    for (int round = 0; round < 3; round++) {
        timer.start();
        multiply();
        timer.stop();
        printf("a product: %.3f ms\n", timer.milliseconds(argc == 1));
    }
    return cudaDeviceSynchronize();
}

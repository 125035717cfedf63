// Work that is hard to time with events, the same in every run. The argument picks a scenario.
// Library calls print their name and sizes, in order.
#include <cublas_v2.h>

#include <chrono>
#include <map>
#include <random>
#include <string>

#include "tests/expect.h"
#include "tests/gpu/programs/spin.h"

constexpr int SIDE = 2048;
constexpr float ONE = 1, ZERO = 0;

static cudaStream_t stream;
static cublasHandle_t handle;
static float *a, *c;

// Each tag is a kernel, and so a row, of its own.
template <int TAG> __global__ void spin(long nanoseconds)
{
    spin_for(nanoseconds);
}

template <int TAG> __global__ void rarely_long(long nanoseconds)
{
    static unsigned launches;
    spin_for(++launches % 500 == 250 ? 1000 * nanoseconds : nanoseconds);
}

static void wait()
{
    CHECK(cudaStreamSynchronize(stream));
}

static void compute_on_host(int microseconds)
{
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(microseconds);
    while (std::chrono::steady_clock::now() < end)
        continue;
}

template <int MICROSECONDS> static void repeat(void (*after_each)())
{
    for (int i = 0; i < std::min(3000, 30000 / (MICROSECONDS + 1)); i++) {
        spin<MICROSECONDS><<<1, 1, 0, stream>>>(1000L * MICROSECONDS);
        after_each();
    }
    wait();
}

static void repeat_each_length(void (*after_each)())
{
    for (auto loop : {repeat<0>, repeat<2>, repeat<5>, repeat<20>, repeat<100>, repeat<1000>})
        loop(after_each);
}

static void busy()
{
    repeat_each_length([] { spin<-1><<<1, 1, 0, stream>>>(15000); });
}

template <int PERIOD> static void periodic_loop()
{
    for (int i = 0; i < 20000; i++)
        spin<PERIOD><<<1, 1, 0, stream>>>(i % PERIOD ? 3000 : 12000);
}

static void periodic()
{
    for (auto loop : {periodic_loop<2>, periodic_loop<8>, periodic_loop<64>, periodic_loop<256>})
        loop();
}

template <int TAG> static void rare_loop(long nanoseconds, void (*after_each)())
{
    for (int i = 0; i < 20000; i++) {
        rarely_long<TAG><<<1, 1, 0, stream>>>(nanoseconds);
        after_each();
    }
    wait();
}

static void rare()
{
    rare_loop<0>(2000, [] {});
    rare_loop<1>(10000, [] {});
    rare_loop<2>(3000, wait);
    rare_loop<3>(3000, [] { compute_on_host(20); });
    rare_loop<4>(3000, [] { spin<4><<<1, 1, 0, stream>>>(4000); });
}

static void sgemm(int m, int n, int k)
{
    printf("call cublasSgemm %d %d %d\n", m, n, k);
    CHECK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &ONE, a, m, a, k, &ZERO, c, m));
}

static void several_kernels(int rounds)
{
    float result;
    for (int i = 0; i < rounds; i++) {
        for (int n : {1000, 1000000}) {
            printf("call cublasSnrm2 %d\ncall cublasSdot %d\n", n, n);
            CHECK(cublasSnrm2(handle, n, a, 1, &result));
            CHECK(cublasSdot(handle, n, a, 1, c, 1, &result));
        }
        sgemm(64, 64, 8192);
        printf("call cublasStrsm 256 256\n");
        CHECK(cublasStrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N,
                          CUBLAS_DIAG_UNIT, 256, 256, &ONE, a, 256, c, 256));
    }
}

static void first_calls()
{
    for (int side : {2, 32, 256, SIDE}) {
        sgemm(side, side, side);
        wait();
    }
    several_kernels(1);
}

static void shapes()
{
    std::minstd_rand random; // NOLINT(cert-msc*): the same in every run
    for (int i = 0; i < 30000; i++) {
        const auto side = [&random] { return 16 + 72 * int(random() % 8); };
        const int m = side(), n = side();
        sgemm(m, n, side());
    }
}

static void copies()
{
    void *pinned;
    CHECK(cudaMallocHost(&pinned, 1 << 20));
    // Larger uploads differ by several percent between one run and the next.
    for (int bytes : {4096, 1 << 16, 1 << 18, 1 << 20}) {
        for (int i = 0; i < 500; i++) {
            printf("call cudaMemcpyAsync %d\ncall cudaMemsetAsync %d\n", bytes, bytes);
            CHECK(cudaMemcpyAsync(a, pinned, bytes, cudaMemcpyHostToDevice, stream));
            CHECK(cudaMemsetAsync(c, 0, bytes, stream));
        }
    }
}

// Each kernel fills the device, so the two streams' take turns.
static void overlap()
{
    cudaStream_t other;
    CHECK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    for (int i = 0; i < 100; i++) {
        spin<0><<<1024, 1024, 0, stream>>>(100000);
        spin<1><<<1024, 1024, 0, other>>>(100000);
    }
}

int main(int, char **argv)
{
    const std::map<std::string, void (*)()> scenarios = {
        {"idle", [] { repeat_each_length(wait); }},
        {"paced", [] { repeat_each_length([] { compute_on_host(30); }); }},
        {"busy", busy},
        {"periodic", periodic},
        {"rare", rare},
        {"first_calls", first_calls},
        {"several_kernels", [] { several_kernels(1000); }},
        {"shapes", shapes},
        {"copies", copies},
        {"overlap", overlap}};
    CHECK(cudaStreamCreate(&stream));
    CHECK(cublasCreate(&handle));
    CHECK(cublasSetStream(handle, stream));
    CHECK(cudaMalloc(&a, sizeof(float) * SIDE * SIDE));
    CHECK(cudaMalloc(&c, sizeof(float) * SIDE * SIDE));
    scenarios.at(argv[1])();
    CHECK(cudaDeviceSynchronize());
    return 0;
}

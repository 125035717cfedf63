// Loops of short calls. A pass gives the wall time of one call.
#include <cublas_v2.h>

#include <algorithm>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "tests/bench/serve.h"
#include "tests/expect.h"

constexpr int WARM_UP_CALLS = 200, CALLS = 4800, MAX_SIDE = 512;
constexpr float ONE = 1, ZERO = 0;

__global__ void nothing()
{
}

struct Worker {
    cublasHandle_t handle;
    cudaStream_t stream;
    float *a, *c, *pinned;
    std::minstd_rand random;

    Worker()
    {
        const size_t bytes = 2 * MAX_SIDE * MAX_SIDE * sizeof(float);
        CHECK(cublasCreate(&handle));
        CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        CHECK(cublasSetStream(handle, stream));
        CHECK(cudaMalloc(&a, bytes));
        CHECK(cudaMalloc(&c, bytes));
        CHECK(cudaMemsetAsync(a, 0, bytes, stream));
        CHECK(cudaMemsetAsync(c, 0, bytes, stream));
        CHECK(cudaMallocHost(&pinned, 4096));
    }

    void saxpy()
    {
        CHECK(cublasSaxpy(handle, 1024, &ONE, a, 1, c, 1));
    }

    void sgemm(int m, int n, int k, size_t offset = 0)
    {
        CHECK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &ONE, a + offset, m, a, k,
                          &ZERO, c + offset, m));
    }

    int side()
    {
        return 8 + 4 * int(random() % 31);
    }
};

struct Loop {
    std::function<void(Worker &)> call;
    int threads = 1;
};

static const std::map<std::string, Loop> LOOPS = {
    {"start", {&Worker::saxpy}}, // only the warm-up
    {"saxpy", {&Worker::saxpy}},
    {"sgemm32", {[](Worker &w) { w.sgemm(32, 32, 32); }}},
    {"sgemm512", {[](Worker &w) { w.sgemm(512, 512, 512); }}},
    {"upload", {[](Worker &w) {
         CHECK(cudaMemcpyAsync(w.a, w.pinned, 4096, cudaMemcpyHostToDevice, w.stream));
     }}},
    {"sdot", {[](Worker &w) {
         float result;
         CHECK(cublasSdot(w.handle, 1024, w.a, 1, w.c, 1, &result));
     }}},
    {"kernel", {[](Worker &w) { nothing<<<1, 32, 0, w.stream>>>(); }}},
    {"threads", {&Worker::saxpy, 8}},
    {"shapes",
     {[](Worker &w) { w.sgemm(w.side(), w.side(), w.side(), 64 * (w.random() % 1024)); }}},
};

static void repeat(const Loop &loop, int calls, std::vector<Worker> &workers)
{
    const auto work = [&loop, calls](Worker &worker) {
        for (int i = 0; i < calls / loop.threads; i++)
            loop.call(worker);
        CHECK(cudaStreamSynchronize(worker.stream));
    };
    if (loop.threads == 1)
        return work(workers[0]);
    std::vector<std::thread> threads;
    for (int i = 0; i < loop.threads; i++)
        threads.emplace_back(work, std::ref(workers[i]));
    for (std::thread &thread : threads)
        thread.join();
}

int main()
{
    std::vector<Worker> workers;
    serve([&workers](const std::string &name, int processor) {
        const Loop &loop = LOOPS.at(name);
        workers.resize(std::max(workers.size(), size_t(loop.threads)));
        repeat(loop, WARM_UP_CALLS, workers);
        const auto pass = [&] { return seconds_of([&] { repeat(loop, CALLS, workers); }) / CALLS; };
        if (name == "start")
            return 0.0;
        return loop.threads == 1 ? on_processor(processor, pass) : pass();
    });
    return 0;
}

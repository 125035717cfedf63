// What could go differently under a profiler when CUDA is real. The argument picks a scenario.
#include <cublas_v2.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "tests/expect.h"
#include "tests/gpu/programs/spin.h"

constexpr long MILLISECOND = 1000000;
static long amount;

__global__ void spin(long nanoseconds)
{
    spin_for(nanoseconds);
}

static void work()
{
    spin<<<1, 1>>>(MILLISECOND);
    printf("%d\n", cudaDeviceSynchronize());
    fflush(stdout);
}

static void counted_work()
{
    expect("cudaDeviceSynchronize", "count", 1);
    work();
}

static void error_state()
{
    void *memory;
    spin<<<0, 1>>>(0);
    for (int i = 0; i < 100; i++)
        counted_work();
    printf("%d\n", cudaPeekAtLastError());
    printf("%d\n", cudaGetLastError());
    printf("%d\n", cudaMalloc(&memory, size_t(1) << 50));
    counted_work();
    printf("%d\n", cudaGetLastError());
    printf("%d\n", cudaGetLastError());
}

// The first handler runs after CUDA has shut down; the second one before that, but after
// gputrace's.
static void exit_handlers()
{
    atexit(work);
    CHECK(cudaFree(nullptr));
    atexit(counted_work);
    counted_work();
    atexit(counted_work);
}

static void processes()
{
    char *const successor[] = {const_cast<char *>("conduct"), const_cast<char *>("once"), nullptr};
    counted_work();
    pid_t child = fork();
    if (child == 0) {
        printf("%d\n", cudaFree(nullptr));
        exit(0);
    }
    waitpid(child, nullptr, 0);
    CHECK(posix_spawn(&child, "/proc/self/exe", nullptr, nullptr, successor, environ));
    waitpid(child, nullptr, 0);
    counted_work();
    execv("/proc/self/exe", successor);
}

static void in_threads(int count, void (*task)())
{
    std::vector<std::thread> threads;
    for (int i = 0; i < count; i++)
        threads.emplace_back(task);
    for (std::thread &thread : threads)
        thread.join();
}

static void launch_and_wait()
{
    spin<<<1, 1, 0, cudaStreamPerThread>>>(1000);
    CHECK(cudaStreamSynchronize(cudaStreamPerThread));
}

static void threads()
{
    in_threads(256, [] {
        for (int i = 0; i < 50; i++)
            launch_and_wait();
    });
    for (int round = 0; round < 1000; round++)
        in_threads(4, launch_and_wait);
    expect("cudaStreamSynchronize", "count", 256 * 50 + 4000);
}

// The signal, or _exit for 0, comes while it waits for its second kernel.
static void dies()
{
    counted_work();
    std::thread([] {
        usleep(200000);
        amount ? raise(int(amount)) : (_exit(3), 0);
    }).detach();
    expect("cudaStreamSynchronize", "unfinished", 1);
    fflush(stdout);
    spin<<<1, 1>>>(1000 * MILLISECOND);
    CHECK(cudaStreamSynchronize(nullptr));
}

static void long_run()
{
    enum { THREADS = 4, STAGES = 10 };
    for (int stage = 0; stage < STAGES; stage++) {
        in_threads(THREADS, [] {
            cublasHandle_t handle;
            float *vector, one = 1;
            CHECK(cublasCreate(&handle));
            CHECK(cublasSetStream(handle, cudaStreamPerThread));
            CHECK(cudaMalloc(&vector, 2048));
            for (long i = 0; i < amount / THREADS / STAGES; i++)
                CHECK(cublasSaxpy(handle, 256, &one, vector, 1, vector + 256, 1));
            CHECK(cudaFree(vector));
            CHECK(cublasDestroy(handle));
        });
        rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        fprintf(stderr, "kilobytes %ld\n", usage.ru_maxrss);
    }
    expect("cublasSaxpy", "count", double(amount));
    expect("cublasSaxpy", "kernels", double(amount));
}

int main(int argc, char **argv)
{
    const std::map<std::string, void (*)()> scenarios = {
        {"once", counted_work},   {"error_state", error_state}, {"exit_handlers", exit_handlers},
        {"processes", processes}, {"threads", threads},         {"dies", dies},
        {"long_run", long_run}};
    amount = argc > 2 ? strtol(argv[2], nullptr, 10) : 0;
    scenarios.at(argv[1])();
    return 0;
}

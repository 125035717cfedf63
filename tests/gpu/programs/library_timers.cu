// Timers in many styles, around real cuBLAS. A comment gives the finding at its line.
#include <algorithm>
#include <condition_variable>
#include <cublas_v2.h>
#include <cusolverDn.h>
#include <functional>
#include <sys/time.h>
#include <thread>
#include <vector>

#include "tests/timers/device.h"

using Clock = std::chrono::high_resolution_clock;

constexpr int N = 4096;
constexpr size_t BYTES = sizeof(double) * N * N;

static cublasHandle_t blas;
static double *a, *c, *pinned;

static void gemm()
{
    const double one = 1, zero = 0;
    CHECK(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, a, N, a, N, &zero, c, N));
}

static double wall()
{
    timeval tv;
    gettimeofday(&tv, nullptr);
    return tv.tv_sec + tv.tv_usec / 1e6;
}

static void array_of_stamps()
{
    double t[4];
    t[0] = wall();
    CHECK(cudaMemcpy(a, pinned, BYTES, cudaMemcpyHostToDevice));
    t[1] = wall();
    gemm();
    MEND(cudaDeviceSynchronize());
    t[2] = wall(); // warning timer-misses-work, warning timer-includes-earlier-work
    CHECK(cudaMemcpy(pinned, c, BYTES, cudaMemcpyDeviceToHost));
    t[3] = wall();
    for (int i = 0; i < 3; i++)
        (i == 1 ? show : use)(t[i + 1] - t[i]);
}

struct Account {
    double opened, total;
};

static void account_begin(Account *account)
{
    account->opened = wall();
}

static void account_end(Account *account)
{
    account->total += wall() - account->opened;
}

static void crossing_accounts()
{
    Account device{}, all{};
    for (int i = 0; i < 4; i++) {
        account_begin(&device);
        account_begin(&all);
        gemm();
        MEND(cudaDeviceSynchronize());
        account_end(&device); // warning timer-misses-work
        CHECK(cudaMemcpy(pinned, c, 8, cudaMemcpyDeviceToHost));
        account_end(&all);
    }
    show(device.total / 4);
    use(all.total);
}

static void best_of_three()
{
    const auto best = [](const std::function<void()> &task) {
        std::vector<double> times;
        for (int i = 0; i < 3; i++) {
            CHECK(cudaDeviceSynchronize());
            const auto tick = Clock::now();
            task();
            const auto tock = Clock::now(); // warning timer-misses-work
            times.push_back(
                std::chrono::duration_cast<std::chrono::microseconds>(tock - tick).count());
        }
        return *std::min_element(times.begin(), times.end()) / 1e6;
    };
    use(best([] { CHECK(cudaMemcpy(pinned, c, BYTES, cudaMemcpyDeviceToHost)); }));
    show(best([] {
        gemm();
        MEND(cudaDeviceSynchronize());
    }));
}

static void device_to_device()
{
    double elapsed = -wall();
    for (int i = 0; i < 200; i++)
        CHECK(cudaMemcpy(c, a, BYTES, cudaMemcpyDeviceToDevice));
    MEND(cudaDeviceSynchronize());
    elapsed += wall(); // warning timer-misses-work
    show(elapsed);
}

static void handle_on_default_stream()
{
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    MEND(cublasSetStream(blas, stream));
    timespec from, to;
    clock_gettime(CLOCK_REALTIME, &from);
    for (int i = 0; i < 5; i++)
        gemm();
    CHECK(cudaStreamSynchronize(stream));
    clock_gettime(CLOCK_REALTIME, &to); // warning timer-misses-work
    show((to.tv_sec + to.tv_nsec * 1e-9) - (from.tv_sec + from.tv_nsec * 1e-9));
}

static void result_left_on_device()
{
    CHECK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
    CHECK(cublasDdot(blas, N * N, a, 1, a, 1, c));
    CHECK(cudaDeviceSynchronize());
    double seconds = wall();
    for (int i = 0; i < 300; i++)
        CHECK(cublasDdot(blas, N * N, a, 1, a, 1, c));
    MEND(cudaDeviceSynchronize());
    seconds = wall() - seconds; // warning timer-misses-work
    show(seconds);
}

static void graph_replays()
{
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    CHECK(cudaStreamBeginCapture(left, cudaStreamCaptureModeGlobal));
    work(SHORT, left);
    CHECK(cudaStreamEndCapture(left, &graph));
    CHECK(cudaGraphInstantiate(&runnable, graph, 0));
    CHECK(cudaGraphLaunch(runnable, right));
    CHECK(cudaDeviceSynchronize());
    const double t0 = wall();
    for (int i = 0; i < 10; i++)
        CHECK(cudaGraphLaunch(runnable, right));
    CHECK(cudaStreamSynchronize(is_mended ? right : left));
    const double t1 = wall(); // warning timer-misses-work
    show(t1 - t0);
}

static double origin;

static void zero_clock()
{
    origin = wall();
}

static void print_clock(const char *what)
{
    (void)fputs(what, stderr);
    show(wall() - origin);
}

static void through_a_global()
{
    zero_clock();
    gemm();
    MEND(cudaDeviceSynchronize());
    print_clock("product\n"); // warning timer-misses-work
}

static void one_of_two_branches()
{
    for (int i = 0; i < 5; i++) {
        const double t0 = wall();
        gemm();
        if (i % 2) {
            CHECK(cudaDeviceSynchronize());
            use(wall() - t0);
        } else {
            MEND(cudaDeviceSynchronize());
            show(wall() - t0); // warning timer-misses-work
            CHECK(cudaDeviceSynchronize());
        }
    }
}

static void pageable_download_as_wait()
{
    double corner;
    const double t0 = wall();
    gemm();
    CHECK(cudaMemcpyAsync(&corner, c, sizeof corner, cudaMemcpyDeviceToHost));
    MEND(cudaDeviceSynchronize());
    show(wall() - t0); // advice timer-misses-work
}

static void upload_behind_a_product()
{
    gemm();
    MEND(cudaDeviceSynchronize());
    const double t0 = wall(); // warning timer-includes-earlier-work
    CHECK(cublasSetMatrix(N, N, sizeof(double), pinned, N, a, N));
    show(wall() - t0);
}

static void events_on_default_stream()
{
    cudaEvent_t marks[3];
    float ms;
    for (cudaEvent_t &mark : marks)
        CHECK(cudaEventCreate(&mark));
    if (!is_mended)
        CHECK(cublasSetStream(blas, left));
    CHECK(cudaEventRecord(marks[0]));
    CHECK(cudaMemcpyAsync(a, pinned, BYTES, cudaMemcpyHostToDevice));
    CHECK(cudaEventRecord(marks[1]));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaEventRecord(marks[1]));
    for (int i = 0; i < 4; i++)
        gemm();
    CHECK(cudaEventRecord(marks[2]));
    CHECK(cudaEventSynchronize(marks[2]));
    CHECK(cudaEventElapsedTime(&ms, marks[0], marks[1]));
    CHECK(cudaEventElapsedTime(&ms, marks[1], marks[2])); // error event-misuse
    show(ms / 1e3);
}

// The rest are right.

static void double_buffering()
{
    cudaEvent_t done[2];
    const cudaStream_t streams[] = {left, right};
    for (cudaEvent_t &event : done)
        CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    double filling = 0;
    const double t0 = wall();
    for (int i = 0; i < 8; i++) {
        double *half = pinned + i % 2 * N * N / 2;
        CHECK(cudaEventSynchronize(done[i % 2]));
        const double before = wall();
        std::fill_n(half, N * N / 16, i);
        filling += wall() - before;
        CHECK(cudaMemcpyAsync(a + (half - pinned), half, BYTES / 2, cudaMemcpyHostToDevice,
                              streams[i % 2]));
        work(SHORT, streams[i % 2]);
        CHECK(cudaEventRecord(done[i % 2], streams[i % 2]));
    }
    for (cudaEvent_t event : done)
        CHECK(cudaEventSynchronize(event));
    use(wall() - t0);
    use(filling);
}

static void workers_and_timeouts()
{
    std::mutex lock;
    std::condition_variable never;
    const auto begin = std::chrono::steady_clock::now();
    std::vector<std::thread> workers;
    for (int i = 0; i < 3; i++)
        workers.emplace_back([&] {
            std::unique_lock<std::mutex> held(lock);
            never.wait_for(held, std::chrono::microseconds(50));
            work(SHORT, cudaStreamPerThread);
            never.wait_for(held, std::chrono::microseconds(50));
            CHECK(cudaStreamSynchronize(cudaStreamPerThread));
        });
    for (std::thread &worker : workers)
        worker.join();
    use(std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count());
}

// cuSOLVER spreads its work over streams of its own, and joins them again.
static void solver_on_a_stream()
{
    cusolverDnHandle_t solver;
    cudaEvent_t first, second;
    int size, *pivots;
    float ms;
    CHECK(cusolverDnCreate(&solver));
    CHECK(cusolverDnSetStream(solver, left));
    CHECK(cudaEventCreate(&first));
    CHECK(cudaEventCreate(&second));
    CHECK(cudaMalloc(&pivots, (N + 1) * sizeof *pivots));
    CHECK(cusolverDnDgetrf_bufferSize(solver, N, N, a, N, &size));
    double *scratch;
    size = std::max(size, N * N);
    CHECK(cudaMalloc(&scratch, size * sizeof *scratch));
    for (int round = 0; round < 2; round++) {
        const double t0 = round ? wall() : 0;
        CHECK(cudaEventRecord(first, left));
        CHECK(cusolverDnDgetrf(solver, N, N, a, N, scratch, pivots, pivots + N));
        CHECK(cusolverDnDpotrf(solver, CUBLAS_FILL_MODE_LOWER, N / 2, a, N, scratch, size,
                               pivots + N));
        CHECK(cudaEventRecord(second, left));
        CHECK(cudaStreamSynchronize(left));
        if (round) {
            use(wall() - t0);
            CHECK(cudaEventElapsedTime(&ms, first, second));
        }
    }
}

static void seed_and_start_date()
{
    const time_t started = time(nullptr);
    srand(unsigned(started));
    gemm();
    (void)fprintf(stderr, "%s %ld\n", ctime(&started), long(time(nullptr)));
    CHECK(cudaDeviceSynchronize());
    const double t0 = wall();
    double norm;
    gemm();
    CHECK(cublasDnrm2(blas, N, c, 1, &norm));
    use(wall() - t0);
}

static void events_inside_a_graph()
{
    cudaEvent_t first, second;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    float ms;
    CHECK(cudaEventCreate(&first));
    CHECK(cudaEventCreate(&second));
    CHECK(cudaStreamBeginCapture(left, cudaStreamCaptureModeGlobal));
    CHECK(cudaEventRecordWithFlags(first, left, cudaEventRecordExternal));
    work(SHORT, left);
    CHECK(cudaEventRecordWithFlags(second, left, cudaEventRecordExternal));
    CHECK(cudaStreamEndCapture(left, &graph));
    CHECK(cudaGraphInstantiate(&runnable, graph, 0));
    const double t0 = wall();
    CHECK(cudaGraphLaunch(runnable, right));
    CHECK(cudaEventSynchronize(second));
    use(wall() - t0);
    CHECK(cudaEventElapsedTime(&ms, first, second));
}

int main(int argc, char **argv)
{
    double norm;
    CHECK(cublasCreate(&blas));
    CHECK(cudaMalloc(&a, BYTES));
    CHECK(cudaMalloc(&c, BYTES));
    CHECK(cudaMallocHost(&pinned, BYTES));
    CHECK(cudaMemset(a, 0, BYTES));
    CHECK(cudaMemcpy(c, a, BYTES, cudaMemcpyDeviceToDevice));
    gemm();
    CHECK(cublasDnrm2(blas, N, c, 1, &norm));
    return play(argc, argv,
                {SCENARIO(array_of_stamps), SCENARIO(crossing_accounts), SCENARIO(best_of_three),
                 SCENARIO(device_to_device), SCENARIO(handle_on_default_stream),
                 SCENARIO(result_left_on_device), SCENARIO(graph_replays),
                 SCENARIO(through_a_global), SCENARIO(one_of_two_branches),
                 SCENARIO(pageable_download_as_wait), SCENARIO(upload_behind_a_product),
                 SCENARIO(events_on_default_stream), SCENARIO(double_buffering),
                 SCENARIO(workers_and_timeouts), SCENARIO(solver_on_a_stream),
                 SCENARIO(seed_and_start_date), SCENARIO(events_inside_a_graph)});
}

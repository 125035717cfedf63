/* Work that is hard to time: rarities, graphs, several devices, and an hour that passes quickly. */
#include <dlfcn.h>
#include <semaphore.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "tests/standin/programs/scenario.h"

static _Atomic long skipped_seconds;

/* These two take the place of libc's, for gputrace and the driver too. */
int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    static __typeof__(clock_gettime) *_Atomic real;
    if (!real)
        real = (__typeof__(clock_gettime) *)dlvsym(RTLD_NEXT, "clock_gettime", "GLIBC_2.17");
    int result = real(clock_id, tp);
    tp->tv_sec += clock_id == CLOCK_MONOTONIC ? skipped_seconds : 0;
    return result;
}

int sem_clockwait(sem_t *sem, clockid_t clock, const struct timespec *abstime)
{
    __typeof__(sem_clockwait) *real = (__typeof__(real))dlsym(RTLD_NEXT, "sem_clockwait");
    return real(sem, clock,
                &(struct timespec){abstime->tv_sec - skipped_seconds, abstime->tv_nsec});
}

/* In a pause, so that no two readings that belong together lie on either side of it. */
static void skip(long seconds)
{
    usleep(30000);
    skipped_seconds += seconds;
    usleep(30000);
}

static void an_hour(void)
{
    for (int i = 0; i < 3; i++) {
        CHECK(launch("brief", 1000, NULL));
        skip(600);
    }
    CHECK(launch("endless", 1800000000, NULL));
    skip(1800);
    CHECK(launch("brief", 1000, NULL));
    COUNTED(cudaDeviceSynchronize, );
}

static void rare_loop(bool waits, bool has_neighbour)
{
    const struct dim3 grid = {4, 1, 1}, block = {1, 1, 1};
    for (int i = 0; i < 50000; i++) {
        CHECK(cudaLaunchKernel("rare", grid, block, NULL, i % 500 == 250 ? 3996 : 0, NULL));
        if (has_neighbour)
            CHECK(launch("neighbour", 3, NULL));
        /* As a real queue's depth would, this keeps the host from running far ahead. */
        if (waits || i % 333 == 0)
            CHECK(cudaDeviceSynchronize());
    }
    CHECK(cudaDeviceSynchronize());
    expect("cudaLaunchKernel", "count", has_neighbour ? 100000 : 50000);
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    (void)fprintf(stderr, "%ld\n", usage.ru_nivcsw);
}

static void rare_alone(void)
{
    rare_loop(false, false);
}

static void rare_with_waits(void)
{
    rare_loop(true, false);
}

static void rare_with_neighbour(void)
{
    rare_loop(false, true);
}

/* One long launch among two kernels' short ones, while neither is under suspicion */
static void long_once(void)
{
    const struct dim3 grid = {4, 1, 1}, block = {1, 1, 1};
    for (int i = 0; i < 3000; i++) {
        CHECK(cudaLaunchKernel("rare", grid, block, NULL, i == 2990 ? 100000 : 0, NULL));
        CHECK(launch("neighbour", 3, NULL));
        COUNTED(cudaDeviceSynchronize, );
    }
}

static void *capture(void *stream, int products)
{
    void *graph;
    CHECK(cudaStreamBeginCapture(stream, 0));
    CHECK(launch("opening", 500, stream));
    for (int i = 0; i < products; i++)
        CHECK(cublasDgemm_v2(stream, 0, 0, 2000, 9, 1000, NULL, NULL, 2000, NULL, 1000, NULL, NULL,
                             2000));
    CHECK(cudaStreamEndCapture(stream, &graph));
    expect("cublasDgemm", "captured", products);
    return graph;
}

/* The second graph may get the first one's address. */
static void graphs(void)
{
    void *stream, *runnable, *graph;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cuGraphInstantiateWithFlags(&runnable, graph = capture(stream, 2), 0));
    CHECK(cuGraphDestroy(graph));
    for (int i = 0; i < 3; i++)
        COUNTED(cuGraphLaunch, runnable, stream);
    CHECK(cuGraphExecUpdate_v2(runnable, graph = capture(stream, 1), NULL));
    COUNTED(cuGraphLaunch, runnable, stream);
    CHECK(cudaDeviceSynchronize());
}

/* The same line gives each device's default stream its own length of work, side by side. */
static void devices(void)
{
    const struct dim3 grid = {20, 1, 1}, block = {1, 1, 1};
    void *contexts[2], *stream;
    for (int device = 0; device < 2; device++)
        CHECK(cuDevicePrimaryCtxRetain(&contexts[device], device));
    for (int i = 0; i < 4000; i++) {
        CHECK(cuCtxSetCurrent(contexts[i % 2]));
        CHECK(cudaLaunchKernel("both", grid, block, NULL, i % 2 ? 40 : 0, NULL));
    }
    CHECK(cudaStreamCreate(&stream));
    CHECK(cuCtxSetCurrent(contexts[0]));
    CHECK(launch("on_other_context", 5000, stream));
    CHECK(cuStreamDestroy_v2(stream));
    expect("cuStreamDestroy", "count", 1);
    CHECK(cudaDeviceReset());
    CHECK(launch("after_reset", 7000, NULL));
}

PLAY(SCENARIO(an_hour), SCENARIO(rare_alone), SCENARIO(rare_with_waits),
     SCENARIO(rare_with_neighbour), SCENARIO(long_once), SCENARIO(graphs), SCENARIO(devices))

/* Calls to the stand-in libraries, for timing the reader. The arguments are a pattern and millions.
 */
#include <time.h>

#include "tests/standin/programs/scenario.h"

enum { THREADS = 8 };

static int calls = 1000000;

__attribute__((constructor)) static void read_millions(int argc, char **argv)
{
    calls *= argc > 2 ? (int)strtol(argv[2], NULL, 10) : 1;
}

static void loop(void)
{
    for (int i = 0; i < calls; i++)
        CHECK(saxpy(1));
}

static void *work_in_thread(void *unused)
{
    void *stream;
    CHECK(cudaStreamCreate(&stream));
    for (int i = 0; i < calls / THREADS; i++)
        CHECK(cublasSaxpy_v2(stream, 1, NULL, NULL, 1, NULL, 1));
    return unused;
}

static void threads(void)
{
    run_together(THREADS, work_in_thread);
}

/* 32,768 of them, in an order that defeats the writer's table of definitions */
static void shapes(void)
{
    for (unsigned i = 0, state = 1; i < (unsigned)calls; i++) {
        state = state * 1664525 + 1013904223;
        int m = 1 + (int)(state >> 31), n = 1 + (int)(state >> 18 & 8191),
            k = 1 + (int)(state >> 17 & 1);
        CHECK(cublasDgemm_v2(NULL, 0, 0, m, n, k, NULL, NULL, m, NULL, k, NULL, NULL, m));
    }
}

static void launches(void)
{
    for (int i = 0; i < calls; i++)
        CHECK(launch(i % 2 ? "odd" : "even", 1, NULL));
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* A timer around every call, with the wait that it needs */
static void timers(void)
{
    for (int i = 0; i < calls / 2; i++) {
        double start = now();
        CHECK(saxpy(1) || cudaDeviceSynchronize());
        CHECK(now() - start < 0);
    }
}

/* Prints the nanoseconds that a read takes: from one place, and from two in turn. */
static void polling(void)
{
    CHECK(saxpy(1));
    double start = now();
    for (int i = 0; i < calls; i++)
        now();
    double middle = now();
    for (int i = 0; i < calls / 2; i++)
        CHECK(now() - now() > 1);
    printf("%f %f\n", 1e9 * (middle - start) / calls, 1e9 * (now() - middle) / calls);
}

PLAY(SCENARIO(timers), SCENARIO(polling), SCENARIO(loop), SCENARIO(threads), SCENARIO(shapes),
     SCENARIO(launches))

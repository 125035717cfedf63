// The same scenarios run on a GPU, built by nvcc, and on the stand-in libraries.
#pragma once

#include <chrono>
#include <cstring>
#include <initializer_list>

#include "tests/expect.h"

#ifdef __CUDACC__
#include "tests/gpu/programs/spin.h"

__global__ void busy(long microseconds)
{
    spin_for(1000 * microseconds);
}

inline void work(unsigned microseconds, cudaStream_t stream = nullptr)
{
    busy<<<1, 1, 0, stream>>>(microseconds);
}
#else
#include "tests/standin/libraries/standin.h"

using cudaStream_t = void *;
using cudaEvent_t = void *;

inline void work(unsigned microseconds, cudaStream_t stream = nullptr)
{
    CHECK(launch("busy", microseconds, stream));
}
#endif

enum { SHORT = 3000, LONG = 40000, NOT_BLOCKING = 1, WITHOUT_TIMING = 2 };

inline bool is_mended;
inline cudaStream_t left, right; // neither is blocking
inline void *memory;

// What a scenario with a fault lacks. Run as `mended`, it has it, and no finding.
#define MEND(call) (is_mended ? CHECK(call) : (void)0)

inline void upload()
{
    static const char byte = 0;
#ifdef __CUDACC__
    CHECK(cudaMemcpy(memory, &byte, 1, cudaMemcpyHostToDevice));
#else
    CHECK(cudaMemcpy(memory, &byte, 1, 1));
#endif
}

// A reading of the timer that the scenario's first finding is about
inline void show(double seconds)
{
    (void)fprintf(stderr, "measured %.0f\n", 1e9 * seconds);
}

inline void use(double seconds)
{
    (void)fprintf(stderr, "%g\n", seconds);
}

struct Scenario {
    const char *name;
    void (*play)();
};

#define SCENARIO(function)                                                                         \
    Scenario                                                                                       \
    {                                                                                              \
#function, function                                                                        \
    }

inline int play(int argc, char **argv, std::initializer_list<Scenario> scenarios)
{
    is_mended = argc > 2;
    CHECK(cudaMalloc(&memory, 256));
    CHECK(cudaStreamCreateWithFlags(&left, NOT_BLOCKING));
    CHECK(cudaStreamCreateWithFlags(&right, NOT_BLOCKING));
    for (cudaStream_t stream : {left, right, cudaStream_t{}})
        work(10, stream);
    upload();
    use(0);
    CHECK(cudaDeviceSynchronize());
    for (const Scenario &scenario : scenarios)
        if (argc > 1 && strcmp(argv[1], scenario.name) == 0)
            return scenario.play(), int(cudaDeviceSynchronize());
    return 2;
}

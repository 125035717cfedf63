/* Two contexts on one device, a stream that is used from the other context, and their ends. */
#include <cuda.h>

#include "tests/expect.h"

enum { BYTES = 256 << 20, ROUNDS = 5 };

int main(void)
{
    CUcontext contexts[2];
    CUstream streams[2];
    CUdeviceptr memory[2];
    CHECK(cuInit(0));
    CHECK(cuDevicePrimaryCtxRetain(&contexts[0], 0));
#if CUDA_VERSION >= 13000
    CHECK(cuCtxCreate(&contexts[1], NULL, 0, 0));
#else
    CHECK(cuCtxCreate(&contexts[1], 0, 0));
#endif
    for (int i = 0; i < 2; i++) {
        CHECK(cuCtxSetCurrent(contexts[i]));
        CHECK(cuStreamCreate(&streams[i], 0));
        CHECK(cuMemAlloc(&memory[i], 2 * (size_t)BYTES));
    }
    for (int i = 0; i < 2 * ROUNDS; i++) {
        CHECK(cuCtxSetCurrent(contexts[i / ROUNDS]));
        COUNTED(cuMemcpyDtoDAsync, memory[i % 2], memory[i % 2] + BYTES, BYTES, streams[i % 2]);
    }
    for (int i = 0; i < 2; i++)
        CHECK(cuStreamDestroy(streams[i]));
    CHECK(cuCtxDestroy(contexts[1]));
    CHECK(cuCtxSetCurrent(contexts[0]));
    COUNTED(cuMemsetD8, memory[0], 0, BYTES);
    return (int)cuDevicePrimaryCtxRelease(0);
}

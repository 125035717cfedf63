// Captures in every mode and on several threads, while another thread's work is being timed. Each
// graph runs for about a millisecond.
#include <cublas_v2.h>

#include <atomic>
#include <thread>

#include "tests/expect.h"
#include "tests/gpu/programs/spin.h"

constexpr int COUNT = 1024, LAUNCHES = 10;
constexpr size_t BYTES = COUNT * sizeof(float);

__global__ void replayed()
{
    spin_for(1000000);
}

__global__ void brief()
{
}

struct Captor {
    cudaStream_t stream, side;
    cudaEvent_t fork, join;
    cublasHandle_t handle;
    float *x, *y, one = 1;

    Captor()
    {
        CHECK(cudaStreamCreate(&stream) || cudaStreamCreate(&side));
        CHECK(cudaEventCreate(&fork) || cudaEventCreate(&join));
        CHECK(cublasCreate(&handle) || cublasSetStream(handle, side));
        CHECK(cudaMalloc(&x, BYTES) || cudaMalloc(&y, BYTES));
    }

    cudaGraph_t capture(cudaStream_t origin, cudaStreamCaptureMode mode)
    {
        cudaGraph_t graph;
        COUNTED(cudaStreamBeginCapture, origin, mode);
        CHECK(cudaMemsetAsync(x, 0, BYTES, origin));
        CHECK(cudaEventRecord(fork, origin) || cudaStreamWaitEvent(side, fork));
        std::thread([this] { CHECK(cublasSaxpy(handle, COUNT, &one, x, 1, y, 1)); }).join();
        expect("cublasSaxpy", "captured", 1);
        replayed<<<1, 1, 0, origin>>>();
        std::this_thread::sleep_for(std::chrono::milliseconds(60));
        CHECK(cudaEventRecord(join, side) || cudaStreamWaitEvent(origin, join));
        CHECK(cudaMemcpyAsync(x, y, BYTES, cudaMemcpyDeviceToDevice, origin));
        COUNTED(cudaStreamEndCapture, origin, &graph);
        return graph;
    }

    void run(cudaGraph_t graph) const
    {
        cudaGraphExec_t runnable;
        CHECK(cudaGraphInstantiate(&runnable, graph, 0));
        CHECK(cudaGraphDestroy(graph));
        for (int i = 0; i < LAUNCHES; i++)
            COUNTED(cudaGraphLaunch, runnable, stream);
        CHECK(cudaStreamSynchronize(stream) || cudaGraphExecDestroy(runnable));
    }

    // Work on the legacy stream ends a capture, bare too.
    void spoil_a_capture() const
    {
        cudaGraph_t graph;
        COUNTED(cudaStreamBeginCapture, stream, cudaStreamCaptureModeGlobal);
        replayed<<<1, 1, 0, stream>>>();
        brief<<<1, 1>>>();
        printf("%d\n", cudaGetLastError());
        printf("%d\n", cudaStreamEndCapture(stream, &graph));
        printf("%d\n", cudaGetLastError());
        expect("cudaStreamEndCapture", "count", 1);
    }
};

static cudaGraph_t with_one_more_node(cudaGraph_t original)
{
    cudaGraph_t graph;
    cudaGraphNode_t node;
    const cudaKernelNodeParams kernel = {(void *)brief, dim3(1), dim3(1)};
    CHECK(cudaGraphClone(&graph, original));
    CHECK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
    return graph;
}

int main()
{
    Captor captor;
    cudaStream_t other;
    CHECK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    std::atomic<bool> is_done{false};
    std::thread bystander([&] {
        for (; !is_done; std::this_thread::sleep_for(std::chrono::microseconds(200)))
            brief<<<1, 1, 0, other>>>();
        CHECK(cudaGetLastError());
    });
    captor.spoil_a_capture();
    for (auto mode : {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal,
                      cudaStreamCaptureModeRelaxed}) {
        captor.run(with_one_more_node(captor.capture(captor.stream, mode)));
        std::thread([&] { captor.run(captor.capture(cudaStreamPerThread, mode)); }).join();
    }
    is_done = true;
    bystander.join();
    return int(cudaDeviceSynchronize());
}

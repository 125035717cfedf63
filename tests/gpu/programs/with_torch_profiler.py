"""PyTorch's own profiler, which takes CUPTI, and its graphs."""

import torch

a = torch.ones(256, 256, dtype=torch.float64, device="cuda") / 256
a @ a
with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
    for _ in range(10):
        a @ a
    torch.cuda.synchronize()
kernels = [event for event in profile.events() if event.device_type.name == "CUDA"]
assert len(kernels) >= 10
print(len(kernels))

graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    c = a @ a
for _ in range(5):
    graph.replay()
print(c.sum().item())
print("expect cublasDgemm count 12")
print("expect cublasDgemm captured 1")
print("expect cudaGraphLaunch count 5")

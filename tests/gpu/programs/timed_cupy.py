"""Right timers. With an argument, the marked one does not wait."""

import sys
import time

import cupy
from cupyx.profiler import benchmark

a = cupy.random.rand(4096, 4096)
print(benchmark(cupy.matmul, (a, a), n_repeat=3, n_warmup=1))

start = time.monotonic()
product = a @ a
if not sys.argv[1:]:
    cupy.cuda.get_current_stream().synchronize()
print(time.monotonic() - start)  # warning timer-misses-work

cupy.linalg.solve(a, a[0]).get()
start = time.perf_counter_ns()
solution = cupy.linalg.solve(a, a[0]).get()
print(time.perf_counter_ns() - start)

"""Right timers. With an argument, the marked one does not wait."""

import sys
import time

import jax

square = jax.jit(lambda x: jax.numpy.matmul(x, x, precision="highest"))
a = jax.numpy.ones((8192, 8192))
square(a).block_until_ready()

start = time.perf_counter()
product = square(a)
if not sys.argv[1:]:
    product.block_until_ready()
print(time.perf_counter() - start)  # warning timer-misses-work

float(product[0, 0])
start = time.perf_counter()
print(float(square(a)[0, 0]), time.perf_counter() - start)

import ctypes
import logging
import sys
import threading
import time
import timeit
from datetime import datetime

cublas, runtime = ctypes.CDLL(sys.argv[1]), ctypes.CDLL(sys.argv[2])
logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")


def work():
    cublas.cublasSaxpy_v2(None, 20000, None, None, 1, None, 1)


def wait():
    runtime.cudaDeviceSynchronize()


def now():
    return time.perf_counter()


class Timer:
    def __enter__(self):
        self.start = time.monotonic_ns()

    def __exit__(self, *_):
        print(time.monotonic_ns() - self.start)


# More than is kept before the first call
for number in range(400):
    exec(compile("time.time()", f"{number}" * 500, "exec"), {"time": time})  # noqa: S102

work()
wait()

start = time.time()
work()
logging.info("the interpreter reads clocks for all of these, at %s", datetime.now())
time.strftime("%c")
time.sleep(0.0001)
threading.Event().wait(0.0001)
threading.Lock().acquire(timeout=1)
wait()
print(time.time() - start)

for _ in range(3):
    start = now()
    work()
    print(now() - start)  # warning timer-misses-work
wait()

# On one line, since versions differ in the line that they leave it from
with Timer(): work()  # warning timer-misses-work  # noqa: E701  # fmt: skip
wait()

print(timeit.timeit(work, number=1))  # warning timer-misses-work
wait()


def phase(name, last=[0]):  # noqa: B006
    moment = time.time()
    print(name, moment - last[0])
    last[0] = moment


def phases():
    phase("start")
    work()
    phase("product")  # warning timer-misses-work


def stamps():
    print(f"{time.time():.3f}: issuing")
    work()
    print(f"{time.time():.3f}: issued")  # advice timer-misses-work


def listed():
    times = []
    for _ in range(3):
        times.append(now())  # warning timer-misses-work
        work()


class Watch:
    def reset(self):
        self.zero = now()

    def seconds(self):
        return now() - self.zero


def watches():
    whole, host = Watch(), Watch()
    whole.reset()
    work()
    host.reset()
    time.sleep(0.001)
    print(whole.seconds())  # warning timer-misses-work
    print(host.seconds())


for style in (phases, stamps, listed, watches):
    style()
    wait()

start = time.process_time()
work()
time.sleep(0.02)
wait()
print(time.process_time() - start)  # warning timer-cpu-clock

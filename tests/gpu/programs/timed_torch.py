"""Right timers among a logger and a progress bar. With an argument, the marked ones are wrong."""

import logging
import sys
import time
import timeit
from contextlib import contextmanager
from datetime import datetime

import torch
from tqdm import tqdm

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
wait = (lambda: None) if sys.argv[1:] else torch.cuda.synchronize
model = torch.nn.Sequential(*(torch.nn.Linear(4096, 4096) for _ in range(4))).cuda()
optimiser = torch.optim.Adam(model.parameters())
data = torch.utils.data.DataLoader(torch.randn(16 * 512, 4096), batch_size=512, pin_memory=True)
square = torch.randn(4096, 4096, device="cuda")


@contextmanager
def timed(name):
    torch.cuda.synchronize()
    start = time.perf_counter()
    yield
    wait()
    print(name, time.perf_counter() - start)  # warning timer-misses-work


def train():
    for epoch in range(2):
        torch.cuda.synchronize()
        began = time.time()
        for step, batch in enumerate(tqdm(data, mininterval=0)):
            loss = model(batch.cuda(non_blocking=True)).square().mean()
            optimiser.zero_grad()
            loss.backward()
            logging.info("step %d at %s", step, datetime.now())
            optimiser.step()
            time.sleep(0.0001)
            if step % 5 == 0:
                logging.info("loss %g after %.3f s", loss.item(), time.time() - began)
        torch.cuda.synchronize()
        logging.info("epoch %d took %.3f s", epoch, time.time() - began)


def multiply():
    square @ square
    wait()


train()
loss = model(square).sum()
with timed("backward"):
    loss.backward()
multiply()
torch.cuda.synchronize()
print(timeit.timeit(multiply, number=3))  # warning timer-misses-work
first, second = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
first.record()
multiply()
second.record()
second.synchronize()
print(first.elapsed_time(second))

# These libraries have streams of their own.
recurrent = torch.nn.LSTM(512, 512, num_layers=3, bidirectional=True).cuda()
sequences = torch.randn(64, 32, 512, device="cuda")
torch.cuda.synchronize()
side = torch.cuda.Stream()
for _ in range(2):
    with torch.cuda.stream(side):
        started = time.perf_counter()
        first.record()
        recurrent(sequences)[0].sum().backward()
        torch.linalg.qr(torch.fft.fft2(square[:1024, :1024]).real)
        second.record()
        side.synchronize()
        print(time.perf_counter() - started, first.elapsed_time(second))

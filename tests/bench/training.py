"""A small PyTorch training loop in eager mode, served as serve.h describes."""

import os
import resource
import time
from pathlib import Path

import torch

STEPS = 20

torch.manual_seed(0)
layers = [part for _ in range(4) for part in (torch.nn.Linear(256, 256), torch.nn.ReLU())]
model = torch.nn.Sequential(*layers, torch.nn.Linear(256, 10)).cuda()
optimiser = torch.optim.Adam(model.parameters())
inputs, labels = torch.randn(128, 256, device="cuda"), torch.randint(10, (128,), device="cuda")


def train(steps):
    start = time.perf_counter()
    for _ in range(steps):
        optimiser.zero_grad()
        loss = torch.nn.functional.cross_entropy(model(inputs), labels)
        loss.backward()
        optimiser.step()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / steps


def bind(processors):
    """The backward pass has a thread of its own, which takes turns with this one."""
    os.sched_setaffinity(0, processors)
    for thread in Path("/proc/self/task").iterdir():
        if (thread / "comm").read_text().startswith("pt_autograd"):
            os.sched_setaffinity(int(thread.name), processors)


with Path("requests").open() as requests, Path("answers").open("w") as answers:
    for request in requests:
        train(2)
        everywhere = os.sched_getaffinity(0)
        bind({int(request.split()[1])})
        seconds = train(STEPS)
        bind(everywhere)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(seconds, peak, os.getpid(), file=answers, flush=True)

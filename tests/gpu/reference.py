"""What CUPTI saw of a program."""

from collections import defaultdict
from typing import NamedTuple

from tests.gpu.commands import PROGRAMS
from tests.harness import run


class Work(NamedTuple):
    order: int
    start: int
    end: int
    kind: str
    is_in_graph: bool
    symbol: str

    @property
    def nanoseconds(self):
        return self.end - self.start


def cupti_work(command, folder, **variables):
    """Each kernel, copy and memset, in the order of the calls that issued them."""
    folder.mkdir(exist_ok=True)
    lines = folder / "cupti.txt"
    reference = PROGRAMS / "libcupti_reference.so"
    run(command, folder, CUDA_INJECTION64_PATH=reference, CUPTI_REFERENCE_FILE=lines, **variables)
    return sorted(
        Work(int(order), int(start), int(end), kind, in_graph == "1", symbol)
        for kind, start, end, in_graph, order, symbol in map(str.split, lines.open())
    )


def cupti_durations(command, folder):
    """The nanoseconds of each by kind, apart from those that graphs ran."""
    durations = defaultdict(list)
    for work in cupti_work(command, folder):
        if not work.is_in_graph:
            durations[work.kind].append(work.nanoseconds)
    return durations

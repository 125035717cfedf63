"""Times each view of a trace: those given, or else ones of a million calls to the stand-ins."""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from tests.bench.tools import seconds_of
from tests.harness import BUILD, PRELOAD, Report, gputrace, run

VIEWS = ("call", "shape", "site", "tree", "kernel", "stream")
COMMANDS = {view: ["report", "--by", view] for view in VIEWS} | {
    "json": ["report", "--by", "shape", "--format", "json"],
    "dump": ["dump"],
    "check": ["check"],
}


def measure(name, trace, rounds):
    times = [
        median(seconds_of(gputrace, *command, "-o", "/dev/null", trace) for _ in range(rounds))
        for command in COMMANDS.values()
    ]
    calls = Report(trace).total("count")
    print(f"{name:12}{calls:9}", *(f"{time:7.2f}" for time in times), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", nargs="*", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    print(f"Seconds, median of {options.rounds} runs")
    print(f"{'':12}{'calls':>9}", *(f"{name:>7}" for name in COMMANDS))
    for trace in options.traces:
        measure(trace.stem, trace, options.rounds)
    for pattern in [] if options.traces else ["loop", "threads", "shapes", "launches", "timers"]:
        with tempfile.TemporaryDirectory() as folder:
            run([BUILD / "tests" / "bench" / "calls", pattern], folder, LD_PRELOAD=PRELOAD)
            measure(pattern, folder, options.rounds)


if __name__ == "__main__":
    main()

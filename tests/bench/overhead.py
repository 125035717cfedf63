"""What gputrace costs beside Nsight Systems, which must be on the PATH as nsys."""

import argparse
import os
import sys
import time
from collections import defaultdict
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

from tests.bench.tools import CLOCKS, Server, end_all, prefix_for, seconds_of
from tests.harness import BUILD, SOURCE, run

BENCH = BUILD / "tests" / "bench"
LOOP_PROGRAM = [BENCH / "loops"]
LOOPS = ("saxpy", "sgemm32", "sgemm512", "upload", "sdot", "kernel", "threads", "shapes")
CALLS_A_PASS = 5000
SHORT_CALL = 10e-6


def take_turns(command, workloads, options):
    """Each pass's seconds by workload and tool, and each run's peak megabytes by tool."""
    seconds, processors = defaultdict(lambda: defaultdict(list)), cycle(os.sched_getaffinity(0))
    tools = ("bare", *options.tools)
    runs = [{tool: Server(tool, command) for tool in tools} for _ in range(options.runs)]
    servers = [server for by_tool in runs for server in by_tool.values()]
    for workload in workloads:
        for server in servers:
            server.time(workload)
        for turn, by_tool in enumerate(runs * options.passes):
            processor = next(processors)
            for tool in tools[:: -1 if turn % 2 else 1]:
                seconds[workload][tool].append(by_tool[tool].time(workload, processor))
    end_all(servers)
    return seconds, {tool: [by_tool[tool].megabytes for by_tool in runs] for tool in tools}


def added_by(tool, by_tool):
    return [traced - bare for traced, bare in zip(by_tool[tool], by_tool["bare"], strict=True)]


def spread(values, scale, sign=""):
    low, middle, high = (value * scale for value in quantiles(values, method="inclusive"))
    return f"{middle:{sign}.2f} ({low:.2f} to {high:.2f})"


def print_row(name, cells):
    print(f"{name:9}", *(f"{cell:24}" for cell in cells), flush=True)


def loops(options):
    """Microseconds a call, bare and added; then the most memory, in MB"""
    seconds, megabytes = take_turns(LOOP_PROGRAM, options.loops, options)
    print_row("", ("bare", *options.tools))
    for loop, by_tool in seconds.items():
        added = (spread(added_by(tool, by_tool), 1e6, "+") for tool in options.tools)
        print_row(loop, (spread(by_tool["bare"], 1e6), *added))
    short = [by_tool for by_tool in seconds.values() if median(by_tool["bare"]) < SHORT_CALL]
    sums = (sum(median(added_by(tool, by_tool)) for by_tool in short) for tool in options.tools)
    print_row("sum", (f"of {len(short)} under 10 us", *(f"{1e6 * s:+.2f}" for s in sums)))
    added = (f"{median(added_by(tool, megabytes)):+.1f}" for tool in options.tools)
    print_row("memory", (f"{median(megabytes['bare']):.0f}", *added))


def applications(options):
    """Milliseconds a solve or a step, and the percentage added"""
    print_row("", ("bare", *options.tools))
    for command, workloads in (
        ([BENCH / "solvers"], ("lu", "cg")),
        ([sys.executable, SOURCE / "tests" / "bench" / "training.py"], ("training",)),
    ):
        if not Path(command[0]).exists():
            print("solvers was not built, for want of MAGMA")
            continue
        for workload, by_tool in take_turns(command, workloads, options)[0].items():
            percent = 100 / median(by_tool["bare"])
            added = (spread(added_by(tool, by_tool), percent, "+") for tool in options.tools)
            print_row(workload, (spread(by_tool["bare"], 1e3), *added))


def sizes(options):
    """Bytes of trace a call, over 100,000 calls"""
    passes, tools = 100_000 // CALLS_A_PASS, ("auto", "nsys")
    servers = {(loop, tool): Server(tool, LOOP_PROGRAM) for loop in options.loops for tool in tools}
    for (loop, _), server in servers.items():
        for _ in range(passes):
            server.time(loop)
    size = dict(zip(servers, end_all(servers.values()), strict=True))
    print_row("", tools)
    for loop in options.loops:
        print_row(loop, (f"{size[loop, tool] / passes / CALLS_A_PASS:.1f}" for tool in tools))


def use_gpu_briefly(tool):
    server = Server(tool, LOOP_PROGRAM)
    server.time("start")
    end_all([server])


def start(options):
    """Milliseconds from a process's start to its end, bare and added"""
    for name, task, repeats in (
        ("GPU", use_gpu_briefly, 15),
        ("no GPU", lambda tool: run([*prefix_for(tool), "true"]), 300),
    ):
        by_tool = defaultdict(list)
        for _ in range(repeats):
            for tool in ("bare", "auto"):
                by_tool[tool].append(seconds_of(task, tool))
        print_row(name, (spread(by_tool["bare"], 1e3), spread(added_by("auto", by_tool), 1e3, "+")))


def summary(_):
    """Seconds from the exit of a program of 200,000 calls to its printed summary"""
    for tool in ("run", "nsys"):
        server = Server(tool, LOOP_PROGRAM)
        for _ in range(200_000 // CALLS_A_PASS):
            server.time("saxpy")
        server.dismiss()
        exit_time = server.await_program()
        server.await_tool()
        if tool == "nsys":
            run(["nsys", "stats", "trace.nsys-rep"], server.path)
        print_row(tool, [f"{time.perf_counter() - exit_time:.3f}"])


def main():
    parts = {part.__name__: part for part in (loops, applications, sizes, start, summary)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--loops", nargs="+", choices=LOOPS, default=LOOPS)
    tools = (*CLOCKS, "nsys")
    parser.add_argument("--tools", nargs="+", choices=tools, default=tools)
    parser.add_argument("--runs", type=int, default=5, help="processes for each tool")
    parser.add_argument("--passes", type=int, default=3, help="of each workload in a process")
    options = parser.parse_args()

    # More would still be spinning when the next process has its turn.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "4")
    print(run(["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]).stdout)
    print("Figures are medians, with their quartiles in brackets.")
    for name in options.parts:
        print(f"\n{parts[name].__doc__}")
        parts[name](options)


if __name__ == "__main__":
    main()

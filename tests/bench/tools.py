"""Programs that wait under one tool or another, and run a pass when asked."""

import os
import select
import subprocess
import tempfile
import time
from pathlib import Path

from tests.harness import GPUTRACE, PRELOAD

CLOCKS = ("auto", "events", "cupti", "none")


def seconds_of(task, *arguments):
    start = time.perf_counter()
    task(*arguments)
    return time.perf_counter() - start


def prefix_for(tool):
    if tool == "nsys":
        return ["nsys", "profile", "-t", "cuda", "-s", "none", "--cpuctxsw=none", "-o", "trace"]
    if tool == "run":
        return [GPUTRACE, "run", "--"]
    return ["env", *([f"LD_PRELOAD={PRELOAD}", f"GPUTRACE_CLOCK={tool}"] if tool in CLOCKS else [])]


class Server:
    def __init__(self, tool, command):
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name)
        for name in ("requests", "answers"):
            os.mkfifo(self.path / name)
        # Open both ways, so that nothing waits for a program that failed to start.
        self.requests, self.answers = (
            os.open(self.path / name, os.O_RDWR) for name in ("requests", "answers")
        )
        with (self.path / "log").open("w") as log:
            self.process = subprocess.Popen(
                [*prefix_for(tool), *command], cwd=self.path, stdout=log, stderr=log
            )

    def time(self, workload, processor=0):
        os.write(self.requests, f"{workload} {processor}\n".encode())
        while not select.select([self.answers], [], [], 1)[0]:
            assert self.process.poll() is None, (self.path / "log").read_text()
        seconds, kilobytes, pid = os.read(self.answers, 256).split()
        self.megabytes, self.pid = int(kilobytes) / 1000, int(pid)
        return float(seconds)

    def dismiss(self):
        self.program = os.pidfd_open(self.pid)
        os.close(self.requests)

    def await_program(self):
        """Gives the time of its exit, which its tool may outlast."""
        select.select([self.program], [], [])
        return time.perf_counter()

    def await_tool(self):
        """Gives the bytes of its trace."""
        assert self.process.wait() == 0, (self.path / "log").read_text()
        os.close(self.program)
        os.close(self.answers)
        traces = [file for file in self.path.iterdir() if file.suffix in (".gtrace", ".nsys-rep")]
        return sum(file.stat().st_size for file in traces)


def end_all(servers):
    for server in servers:
        server.dismiss()
    return [server.await_tool() for server in servers]

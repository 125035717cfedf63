"""The stand-ins, built for this machine and for aarch64 under qemu-user."""

import os
import re
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests.harness import BUILD, PRELOAD, SOURCE, gputrace, run

STANDIN = BUILD / "standin"
CUBLAS, RUNTIME = STANDIN / "libcublas.so.13", STANDIN / "libcudart.so.13"
PYTHONS = os.environ.get("GPUTRACE_TEST_PYTHONS", sys.executable).split(":")


def build_app(compiler, arguments, folder):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    run([compiler, f"-I{SOURCE}", *arguments, CUBLAS, f"-Wl,-rpath,{STANDIN}", "-o", "app"], folder)
    return folder / "app"


def preload_on(file_system):
    preload = f"{PRELOAD}:{STANDIN / 'file_system.so'}"
    return {"LD_PRELOAD": preload, "FILE_SYSTEM": file_system, "GPUTRACE_QUIET": "1"}


@dataclass
class Machine:
    name: str
    compiler: str
    build: Path
    emulator: tuple = ()

    def trace(self, command, folder):
        preload = f"LD_PRELOAD={self.build / PRELOAD.relative_to(BUILD)}"
        prefix = [*self.emulator, "-E", preload] if self.emulator else ["env", preload]
        return run([*prefix, *command], folder)


NATIVE = Machine("native", "cc", BUILD)
AARCH64 = Machine(
    "aarch64",
    "aarch64-linux-gnu-gcc",
    BUILD / "aarch64",
    ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"),
)


@dataclass
class DumpedCall:
    entered: float
    thread: int
    depth: int
    name: str
    arguments: dict
    ending: str
    ran: tuple | None
    stack: list = field(default_factory=list)
    replayed: list = field(default_factory=list)


def dumped_calls(*arguments):
    calls = []
    for line in gputrace("dump", "--stacks", *arguments).stdout.splitlines()[1:]:
        if line.lstrip().startswith("from "):
            calls[-1].stack.append(line.split()[1])
            continue
        call, _, interval = line[41:].partition("; ran from ")
        if call.lstrip().startswith("replays "):
            calls[-1].replayed.append(line.split()[2:])
            continue
        indent, name, inside, ending = re.fullmatch(r"( *)(\w+)\((.*?)\)( .*|)", call).groups()
        pairs = dict(pair.split("=") for pair in inside.split(", ") if pair)
        thread = int(line.split()[1])
        ran = tuple(map(float, interval.split(" to "))) if interval else None
        entered = float(line.split()[0])
        calls.append(
            DumpedCall(entered, thread, len(indent) // 2, name, pairs, ending.strip(), ran)
        )
    return calls

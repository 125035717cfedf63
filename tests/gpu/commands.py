import sys
from importlib.util import find_spec

import pytest

from tests.harness import BUILD, SOURCE

PROGRAMS = BUILD / "tests" / "gpu"
SOURCES = SOURCE / "tests" / "gpu" / "programs"


def command_for(program):
    name, *arguments = program.split()
    if name.startswith(("with_", "timed_")):
        package = name.split("_")[1]
        if not find_spec(package):
            pytest.skip(f"Python has no {package}")
        return [sys.executable, SOURCES / f"{name}.py", *arguments]
    if not (PROGRAMS / name).exists():
        pytest.skip(f"{name} was not built: it needs a compiler or library that is missing")
    return [PROGRAMS / name, *arguments]

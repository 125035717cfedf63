"""Which line a call is blamed on, in programs that real compilers have built."""

import pytest

from tests.harness import PRELOAD, SOURCE, Report, gputrace, line_of, rows_by, run
from tests.standin.machines import CUBLAS, PYTHONS, STANDIN, build_app

SOURCES = SOURCE / "tests" / "standin" / "programs" / "sites"


def build_and_record(compiler, arguments, folder):
    build_app(compiler, arguments, folder)
    run([folder / "app"], folder, LD_PRELOAD=PRELOAD, LD_LIBRARY_PATH=STANDIN)


def blamed(folder, *options):
    """The function and the site of each size."""
    rows = rows_by("shape,site", "--filter", "saxpy", *options, folder)
    return {row["n"]: (row["function"], row["site"]) for row in rows}


def site(name, text):
    return f"{name}:{line_of(SOURCES / name, text)}"


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_cpp(compiler, level, tmp_path):
    build_and_record(compiler, ["-g", level, SOURCES / "main.cpp"], tmp_path)
    assert blamed(tmp_path) == {
        1: ("solver::Method<float>::step", site("main.cpp", "// inlined")),
        2: ("main", site("main.cpp", "// through Kokkos")),
        3: ("main", site("main.cpp", "// through the standard")),
    }
    outer = ("solver::Method<float>::solve", site("main.cpp", "// inliner"))
    for pattern in ("other.c, *::step", "step", "solver::Method::step"):
        assert blamed(tmp_path, "--skip-frames", pattern)[1] == outer
    assert (
        len(rows_by("site", "--filter", "saxpy", "--filter", "site=sites/main.cpp", tmp_path)) == 3
    )
    assert (
        f"{site('main.cpp', '// inlined')} (inlined)"
        in gputrace("dump", "--stacks", tmp_path).stdout
    )
    (row,) = rows_by("site", "--filter", f"site={site('main.cpp', '// through Kokkos')}", tmp_path)
    assert row["file"] == str(SOURCES / "main.cpp")


@pytest.mark.parametrize("shim_flags", [["-g"], []], ids=["lines", "no lines"])
def test_fortran_through_the_shim(shim_flags, tmp_path):
    run(["cc", f"-I{SOURCE}", *shim_flags, "-O2", "-c", SOURCES / "fortran.c"], tmp_path)
    build_and_record("gfortran", ["-g", "-O2", SOURCES / "solver.f90", "fortran.o"], tmp_path)
    assert blamed(tmp_path) == {
        1: ("iterate", site("solver.f90", "! in a module")),
        2: ("solver", site("solver.f90", "! in the program")),
    }


def test_build_id_that_ends_in_zeros(tmp_path):
    build_and_record("g++", ["-g", "-Wl,--build-id=0x12340000", SOURCES / "main.cpp"], tmp_path)
    assert blamed(tmp_path)[2] == ("main", site("main.cpp", "// through Kokkos"))


def test_without_debug_information(tmp_path):
    build_and_record("g++", ["-O2", SOURCES / "main.cpp"], tmp_path)
    function, text = blamed(tmp_path)[1]
    assert function == "solver::Method<float>::solve"
    assert text.startswith(f"{function}+0x")
    assert "compile it with -g" in gputrace("report", "--by", "site", tmp_path).stdout


def test_rebuilt_program_gives_no_lines(tmp_path):
    build_and_record("g++", ["-g", "-O2", SOURCES / "main.cpp"], tmp_path)
    run(["g++", f"-I{SOURCE}", "-g", SOURCES / "main.cpp", CUBLAS, "-o", "app"], tmp_path)
    assert all(text.startswith("app+0x") for _, text in blamed(tmp_path).values())
    assert "has changed since it ran" in Report("--by", "site", tmp_path).whole["notes"][0]


@pytest.mark.parametrize("python", PYTHONS)
def test_python(python, tmp_path):
    run(
        [python, SOURCES / "script.py", CUBLAS],
        tmp_path,
        LD_PRELOAD=PRELOAD,
        LD_LIBRARY_PATH=STANDIN,
    )
    direct = ("saxpy", site("script.py", "# direct"))
    generator = ("größe", site("script.py", "# generator"))
    assert blamed(tmp_path) == dict.fromkeys((10, 20, 40, 50, 60), direct) | {30: generator}
    rows = rows_by("site", "--filter", "saxpy", "--skip-frames", "saxpy", tmp_path)
    assert {row["site"]: row["count"] for row in rows} == {
        site("script.py", "# first"): 1000,
        site("script.py", "# second"): 1000,
        site("script.py", "# deep"): 1,
        direct[1]: 1,
        generator[1]: 1,
    } | {f"cell{number}:{number + 1}": 1 for number in range(1, 21)}

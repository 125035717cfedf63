"""Every way to read a clock is seen, and none changes the program."""

import platform
import shutil

import pytest

from tests.harness import PRELOAD, SOURCE, Report, assert_as_expected, line_of, run
from tests.standin.machines import CUBLAS, PYTHONS, RUNTIME, STANDIN, build_app
from tests.timers.scenarios import assert_as_marked, check, check_trace, found_in

PROGRAMS = SOURCE / "tests" / "standin" / "programs"
LANGUAGES = PROGRAMS / "languages"
CLOCKS = STANDIN / "clocks"


def the_fault(text="long stop = now()"):
    return {(line_of(PROGRAMS / "clocks.c", text), "warning", "timer-misses-work")}


def test_a_timer_may_start_before_the_first_call(machine, tmp_path):
    machine.trace([machine.build / "standin" / "clocks", "before_the_first_call"], tmp_path)
    (timer,) = check_trace(tmp_path)["timers"]
    assert timer["start"]["function"] == "before_the_first_call"
    assert timer["measured_ns"] > 20e6


@pytest.mark.parametrize(
    "scenario", ["many_places_before_the_first_call", "on_the_smallest_stack", "in_a_child"]
)
def test_earlier_reads_do_no_harm(scenario, tmp_path):
    answer = check([CLOCKS, scenario], tmp_path)
    assert (found_in(answer), answer["complete"]) == (the_fault(), True)
    assert sum(trace.stat().st_size for trace in tmp_path.glob("*.gtrace")) < 1 << 20


@pytest.mark.parametrize("scenario", ["in_a_handler", "on_an_alternate_stack"])
def test_signal_handlers_may_read_and_jump_out_of_reads(scenario, tmp_path):
    output = run([CLOCKS, scenario], tmp_path, LD_PRELOAD=PRELOAD).stdout
    assert_as_expected(output, Report(tmp_path))
    assert found_in(check_trace(tmp_path)) == the_fault()


def test_polling_does_not_grow_the_trace(tmp_path):
    sizes = []
    for rounds in (6400, 640000):
        trace = tmp_path / f"{rounds}.gtrace"
        run([CLOCKS, "polling"], LD_PRELOAD=PRELOAD, GPUTRACE_OUTPUT=trace, ROUNDS=rounds)
        assert found_in(check_trace(trace)) == the_fault()
        sizes.append(len(trace.read_bytes().replace(b"\0", b"")))
    assert sizes[1] < 1.1 * sizes[0]


def test_a_kill_loses_no_read(tmp_path):
    answer = check([CLOCKS, "then_crash"], tmp_path)
    assert (found_in(answer), answer["complete"]) == (the_fault(), False)
    assert answer["findings"][0]["count"] == 2


def test_magmas_clocks_count_only_when_the_program_calls_them(tmp_path):
    answer = check([CLOCKS, "with_magma"], tmp_path)
    assert found_in(answer) == the_fault("double added =")
    assert [timer["verdict"] for timer in answer["timers"]] == ["right", "timer-misses-work"]
    assert "magma_sync_wtime" in answer["findings"][0]["message"]


@pytest.mark.parametrize("python", PYTHONS)
def test_python(python, tmp_path):
    script = LANGUAGES / "script.py"
    answer = check([python, script, CUBLAS, RUNTIME], tmp_path, LD_LIBRARY_PATH=STANDIN)
    assert_as_marked(answer, script)
    timers = [timer for timer in answer["timers"] if timer["compute_ns"]]
    assert [timer["verdict"] == "right" for timer in timers] == [True] + 8 * [False]


@pytest.mark.parametrize("options", [["-O0"], ["-O2", "-static-libgfortran"]])
def test_fortran(options, tmp_path):
    source = LANGUAGES / "clocks.f90"
    app = build_app("gfortran", ["-g", "-fopenmp", *options, source, RUNTIME], tmp_path)
    answer = check([app], tmp_path, LD_LIBRARY_PATH=STANDIN)
    # Its last timer is wrong twice over.
    answer["findings"] = [f for f in answer["findings"] if f["rule"] != "timer-cpu-clock"]
    assert_as_marked(answer, source)
    clocks = ["system_clock", "date_and_time", "omp_get_wtime", "cpu_time"]
    assert [timer["clock"] for timer in answer["timers"]] == clocks
    assert "istat = cudaDeviceSynchronize()" in answer["findings"][0]["fix"]


def test_ranks_share_a_finding(tmp_path):
    source = LANGUAGES / "ranks.c"
    app = build_app("mpicc", ["-g", "-O2", source, RUNTIME], tmp_path)
    launcher = [shutil.which("mpirun"), "--allow-run-as-root", "--oversubscribe", "-n", "2"]
    answer = check(
        [*launcher, "--mca", "btl", "self,vader", app], tmp_path, LD_LIBRARY_PATH=STANDIN
    )
    assert_as_marked(answer, source)
    assert [(timer["clock"], timer["count"]) for timer in answer["timers"]] == [("MPI_Wtime", 2)]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has RDTSC")
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("options", [["-O0"], ["-O2"], ["-Os", "-no-pie"], ["-O2", "-no-pie"]])
def test_the_processors_counter(compiler, options, tmp_path):
    source = PROGRAMS / "counters.c"
    app = build_app(compiler, ["-g", *options, source, RUNTIME], tmp_path)
    answer = check([app], tmp_path, LD_LIBRARY_PATH=STANDIN)
    assert answer["complete"], answer["notes"]
    assert_as_marked(answer, source)
    assert all(1e8 < timer["ticks_per_s"] < 1e10 for timer in answer["timers"])
    assert any("own conversion" in sentence for sentence in answer["unchecked"])

    run([app], LD_PRELOAD=PRELOAD, GPUTRACE_OUTPUT=tmp_path / "plain", LD_LIBRARY_PATH=STANDIN)
    plain = check_trace(*tmp_path.glob("plain*"))
    assert not plain["timers"]
    assert any("a plain recording cannot see" in sentence for sentence in plain["unchecked"])

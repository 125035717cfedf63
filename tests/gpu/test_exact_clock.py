"""The CUPTI clock, graphs under both clocks, and other profilers beside the default one."""

import os
import shutil

import pytest

from tests.gpu.accuracy import by_kernel
from tests.gpu.commands import command_for
from tests.gpu.reference import cupti_work
from tests.harness import PRELOAD, Report, assert_tree_adds_up, rows_by, run, trace_and_compare
from tests.standin.machines import dumped_calls

CUPTI = {"GPUTRACE_CLOCK": "cupti"}


@pytest.mark.parametrize("program", ["legacy_blas", "kernels", "magma_solvers lu", "with_torch"])
def test_every_piece_is_exact(program, tmp_path):
    command = command_for(program)
    report = trace_and_compare(command, tmp_path, **CUPTI)
    truth = cupti_work(command, tmp_path / "reference")
    times = report.total("own_device_ns"), sum(work.nanoseconds for work in truth)
    print(program, "device nanoseconds, ours and the reference's:", *times)
    assert report.whole["notes"] == []
    assert not report.total("sampled") + report.total("device_error_ns")
    kernels = rows_by("kernel", tmp_path)
    assert sum(row["count"] for row in kernels) == sum(w.kind == "kernels" for w in truth)
    assert not any(row["untimed"] for row in kernels)


@pytest.mark.parametrize("library", [None, *os.environ.get("GPUTRACE_TEST_CUPTIS", "").split()])
def test_work_lies_under_its_own_call(library, tmp_path):
    command = command_for("accuracy idle")
    run(command, tmp_path, LD_PRELOAD=f"{PRELOAD} {library or ''}", **CUPTI)
    for row, truth in by_kernel(tmp_path, cupti_work(command, tmp_path / "reference")):
        assert not row["sampled"]
        assert row["device_ns"] == pytest.approx(truth, abs=100 * row["count"])
    launches = [call for call in dumped_calls(tmp_path) if call.ran]
    for launch, after in zip(launches, launches[1:], strict=False):
        assert launch.entered - 5e-6 < launch.ran[0] < launch.ran[1] < after.entered + 5e-6


@pytest.mark.parametrize("clock", ["auto", "events", "cupti"])
def test_graphs(clock, tmp_path):
    report = trace_and_compare(command_for("graphs"), tmp_path, GPUTRACE_CLOCK=clock)
    launches = report["cudaGraphLaunch"]
    print(clock, launches["count"], "launches:", launches["device_ns"])
    assert launches["device_median_ns"] == pytest.approx(1_000_000, rel=0.05)
    assert launches["untimed"] == 0
    tree = rows_by("tree", "--filter", "name=cudaGraphLaunch", tmp_path)
    assert_tree_adds_up(tree)
    replayed = {row["name"]: row for row in tree if row["replayed"] and row["depth"] == 1}
    assert {"cublasSaxpy", "cudaMemsetAsync", "cudaMemcpyAsync", "cudaGraphAddKernelNode"} <= set(
        replayed
    )
    assert replayed["cublasSaxpy"]["replayed"] == launches["count"]
    assert (replayed["cublasSaxpy"]["device_ns"] is not None) == (clock == "cupti")
    (spin,) = (row for row in rows_by("kernel", tmp_path) if row["name"] == "replayed")
    assert spin["replayed"] == launches["count"]
    assert spin["device_median_ns"] == (pytest.approx(1e6, rel=0.01) if clock == "cupti" else None)


@pytest.mark.parametrize("clock", ["auto", "cupti"])
def test_contexts_lose_no_time(clock, tmp_path):
    report = trace_and_compare(command_for("contexts"), tmp_path, GPUTRACE_CLOCK=clock)
    for name in ("cuMemcpyDtoDAsync", "cuMemsetD8"):
        assert report[name]["device_median_ns"] > 10_000
        assert not report[name]["untimed"] + report[name]["sampled"]


def test_torch_profiler_and_graphs_work_beside_the_default_clock(tmp_path):
    trace_and_compare(command_for("with_torch_profiler"), tmp_path)


@pytest.mark.parametrize("clock", ["auto", "cupti"])
def test_nsight_systems_works_beside_it(clock, tmp_path):
    nsys = shutil.which("nsys") or pytest.skip("nsys is not on the PATH")
    profile = [nsys, "profile", "-t", "cuda", "-s", "none", "--cpuctxsw=none", "-o", "theirs"]
    script = f'LD_PRELOAD="$LD_PRELOAD:{PRELOAD}" GPUTRACE_CLOCK={clock} exec "$0"'
    run([*profile, "sh", "-c", script, *command_for("large_dgemm")], tmp_path)
    table = run(
        [nsys, "stats", "-r", "cuda_gpu_kern_sum", "-f", "csv", "theirs.nsys-rep"], tmp_path
    )
    theirs = sum(int(line.split(",")[1]) for line in table.stdout.splitlines() if "gemm" in line)
    report = Report(tmp_path)
    assert report["cublasDgemm"]["device_ns"] == pytest.approx(theirs, rel=0.02)
    assert ("another tool" in "".join(report.whole["notes"])) == (clock == "cupti")

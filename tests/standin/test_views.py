"""Views of work whose true times and counts are known."""

import pytest

from tests.harness import PRELOAD, Report, assert_tree_adds_up, gputrace, rows_by, run
from tests.standin.machines import STANDIN

MILLISECOND = 1_000_000


def record(program, scenario, folder, **variables):
    run([STANDIN / program, scenario], folder, LD_PRELOAD=PRELOAD, **variables)


def test_overlapping_work_counts_once(tmp_path):
    record("work", "overlap", tmp_path)
    report = Report(tmp_path)
    wall = report.whole["wall"]
    # A busy machine can hold the second launch up, by as much as that launch's own start shows.
    starts = [
        float(line.split()[0]) * 1e9
        for line in gputrace("dump", tmp_path).stdout.splitlines()
        if "cuLaunchKernel" in line
    ]
    slack = max(starts[-1] - starts[0] - 50 * MILLISECOND, 0) + 2 * MILLISECOND
    assert report["cudaLaunchKernel"]["device_ns"] == pytest.approx(250 * MILLISECOND, rel=0.01)
    assert wall["compute_ns"] == pytest.approx(150 * MILLISECOND, abs=slack)
    assert wall["transfers_ns"] >= 29 * MILLISECOND
    assert wall["idle_ns"] >= 99 * MILLISECOND
    assert (
        sum(row["run_share"] for row in report.values()) < 1 - 99 * MILLISECOND / wall["total_ns"]
    )
    streams = {
        row["stream"]: (row["kernels"], row["copies"]) for row in rows_by("stream", tmp_path)
    }
    shared = {row["name"]: row["upper_bound_ns"] for row in rows_by("kernel", tmp_path)}
    assert min(shared["first"], shared["beside"]) > 0 or starts[1] - starts[0] > 99 * MILLISECOND
    assert streams == {"1": (2, 0), "2": (1, 0), "default": (0, 1)}


def test_a_wait_is_not_the_hot_spot(tmp_path):
    record("work", "mixed", tmp_path)
    spot = Report(tmp_path).whole["hot_spot"]
    assert (spot["kernel"], spot["shape"], spot["count"]) == ("long", "grid=200000 block=1", 1)
    kernels = {row["name"]: (row["library"], row["count"]) for row in rows_by("kernel", tmp_path)}
    assert kernels == {
        "long": ("cudart", 1),
        "gemm": ("cublas", 3),
        "reduce": ("cublas", 3),
        "axpy": ("cublas", 5),
    }


def test_without_a_device_clock_the_devices_parts_are_unknown(tmp_path):
    record("work", "mixed", tmp_path, GPUTRACE_CLOCK="none")
    whole = Report(tmp_path).whole
    assert (whole["wall"]["compute_ns"], whole["wall"]["idle_ns"], whole["hot_spot"]) == (None,) * 3
    assert whole["wall"]["waiting_ns"] > 0


def test_more_shapes_than_a_writer_remembers(tmp_path):
    record("work", "changing_shapes", tmp_path)
    rows = rows_by("shape", "--filter", "dgemm", tmp_path)
    assert sorted(row["n"] for row in rows) == list(range(30000))
    spot = Report(tmp_path).whole["hot_spot"]
    assert (spot["name"], spot["count"], spot["shape"]) == ("cublasDgemm", 30000, None)


def test_sizes_of_one_octave_are_estimated_apart(tmp_path):
    record("work", "neighbours", tmp_path)
    rows = rows_by("shape", "--filter", "saxpy", tmp_path)
    assert all(row["sampled"] for row in rows)
    means = {row["n"]: row["device_mean_ns"] / 1000 for row in rows}
    assert means == pytest.approx({32: 32, 40: 40, 62: 62}, rel=0.05)


@pytest.mark.parametrize("program", ["work_static_magma", "work_static_cublas"])
def test_static_routines_are_found_on_the_stack(program, tmp_path):
    record(program, "factorise_again", tmp_path)
    tree = rows_by("tree", "--sort", "name", "--filter", "library!=cudart", tmp_path)
    is_shared = program == "work_static_magma"
    routines = [row for row in tree if row["library"] != "cuda"]
    assert [(r["depth"], r["name"], r["count"], r["has_arguments"]) for r in routines] == [
        (0, "cublasDgemm", 4, is_shared),
        (0, "magma_spotrf_gpu", 3, False),
        (1, "magma_saxpy", 3, False),
        (2, "cublasSaxpy", 3, is_shared),
    ]
    assert_tree_adds_up(rows_by("tree", tmp_path))
    outer = Report(tmp_path)["magma_spotrf_gpu"]
    assert outer["device_ns"] == pytest.approx(3 * MILLISECOND, rel=0.02)
    assert (outer["flops"], outer["failed"]) == (None, None)
    assert "magma_spotrf_gpu*" in gputrace("report", tmp_path).stdout
    (site,) = rows_by("site", "--filter", "potrf", tmp_path)
    assert site["function"] == "factorise_again"

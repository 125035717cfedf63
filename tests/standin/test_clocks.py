"""Rarities, graphs, several devices and long runs, by events and by a stand-in CUPTI."""

import re

import pytest

from tests.harness import (
    PRELOAD,
    Report,
    assert_tree_adds_up,
    gputrace,
    rows_by,
    run,
    trace_and_compare,
)
from tests.standin.machines import STANDIN, dumped_calls

MICROSECOND = 1000
WITH_CUPTI = {"GPUTRACE_CLOCK": "cupti", "LD_LIBRARY_PATH": STANDIN / "cupti"}
CLOCKS = pytest.mark.parametrize("clock", [{}, WITH_CUPTI], ids=["auto", "cupti"])


def play(scenario, folder, **variables):
    return trace_and_compare([STANDIN / "timing", scenario], folder, **variables)


def assert_is_right(row, microseconds):
    miss = abs(row["device_ns"] - microseconds * MICROSECOND)
    assert miss <= max(0.03 * microseconds, 1.5 * row["count"]) * MICROSECOND
    assert miss <= row["device_error_ns"] + 1e-4 * row["device_ns"]


@pytest.mark.parametrize("scenario", ["rare_alone", "rare_with_waits", "rare_with_neighbour"])
def test_rare_long_launches_are_billed_to_their_kernel(scenario, tmp_path):
    command = [STANDIN / "timing", scenario]
    preemptions = int(run(command, tmp_path, LD_PRELOAD=PRELOAD, GPUTRACE_QUIET=1).stderr)
    rows = {row["name"]: row for row in rows_by("kernel", tmp_path)}
    rare = rows.pop("rare")
    assert rare["sampled"]
    miss = rare["device_ns"] - (50_000 * 4 + 100 * 3996) * MICROSECOND
    assert abs(miss) <= rare["device_error_ns"]
    # A wait that may have been held up on the host counts only towards the error.
    assert -1500 * 50_000 - preemptions * 4000 * MICROSECOND <= miss <= 1500 * 50_000
    assert rare["device_max_ns"] >= 3900 * MICROSECOND
    for neighbour in rows.values():
        assert_is_right(neighbour, 50_000 * 3)


def test_time_that_no_work_can_be_named_for_is_in_the_error(tmp_path):
    notes = play("long_once", tmp_path).whole["notes"]
    (row,) = rows_by("kernel", "--filter", "name=rare", tmp_path)
    missing = (3000 * 4 + 100_000) * MICROSECOND - row["device_ns"]
    assert missing <= row["device_error_ns"]
    assert missing < 50_000 * MICROSECOND or "later than its samples explain" in "".join(notes)


@CLOCKS
def test_after_an_hour_the_clocks_line_up(clock, tmp_path):
    play("an_hour", tmp_path, **clock)
    *_, endless, last = (call for call in dumped_calls(tmp_path) if call.ran)
    assert last.entered > 3600
    # The clocks have drifted by 180 ms, and a float holds half an hour to 0.1 ms.
    assert last.ran == pytest.approx((last.entered, last.entered + 0.001), abs=0.005)
    assert endless.ran[1] == pytest.approx(endless.entered + 1800, abs=0.005)


@CLOCKS
def test_devices_are_timed_apart_and_lose_nothing(clock, tmp_path):
    report = play("devices", tmp_path, **clock)
    assert sorted(report.whole["devices"]) == ["Virtual device 0", "Virtual device 1"]
    rows = {(row["name"], row["stream"]): row for row in rows_by("kernel,stream", tmp_path)}
    assert_is_right(rows["both", "default"], 2000 * 20)
    assert_is_right(rows["both", "default of device 1"], 2000 * 60)
    assert_is_right(rows["on_other_context", "1"], 5000)
    assert_is_right(rows["after_reset", "default"], 7000)
    assert rows["both", "default"]["upper_bound_ns"] == 0


@CLOCKS
def test_a_launch_lists_what_it_replays(clock, tmp_path):
    report = play("graphs", tmp_path, **clock)
    assert report["cuGraphLaunch"]["device_ns"] == pytest.approx(23_000 * MICROSECOND, rel=0.01)
    assert (report["cublasDgemm"]["count"], report["cublasDgemm"]["device_ns"]) == (3, None)
    assert re.search(r"^cublasDgemm .* captured", gputrace("report", tmp_path).stdout, re.M)

    tree = rows_by("tree", "--filter", "name=cuGraphLaunch", "--sort", "name", tmp_path)
    assert_tree_adds_up(tree)
    assert [(row["depth"], row["kernel"] or row["name"], row["replayed"]) for row in tree] == [
        (0, "cuGraphLaunch", 0),
        (1, "cublasDgemm", 7),
        (2, "gemm", 7),
        (2, "reduce", 7),
        (1, "cudaLaunchKernel", 4),
        (2, "opening", 4),
    ]
    assert tree[1]["host_ns"] is None
    assert tree[1]["device_ns"] == (7 * 3000 * MICROSECOND if clock else None)
    assert sum(row["device_ns"] for row in rows_by("stream", tmp_path)) == tree[0]["device_ns"]

    launches = [call for call in dumped_calls(tmp_path) if call.name == "cuGraphLaunch"]
    products = [[line[0] for line in call.replayed].count("cublasDgemm") for call in launches]
    assert products == [2, 2, 2, 1]


@pytest.mark.parametrize("driver", [12040, 13000])
def test_cupti_times_everything_exactly(driver, tmp_path):
    command = [STANDIN / "work", "short_work"]
    report = trace_and_compare(command, tmp_path, DRIVER_VERSION=driver, **WITH_CUPTI)
    row = report["cublasSaxpy"]
    assert (row["device_ns"], row["device_error_ns"]) == (row["count"] * 10 * MICROSECOND, 0)
    assert not row["sampled"]


def test_cupti_tells_threads_apart(tmp_path):
    row = trace_and_compare([STANDIN / "work", "threads"], tmp_path, **WITH_CUPTI)[
        "cudaLaunchKernel"
    ]
    assert (row["device_ns"], row["upper_bound_ns"]) == (row["count"] * 500 * MICROSECOND, 0)


@pytest.mark.parametrize(
    ("variables", "reason"),
    [({"CUPTI_IS_TAKEN": 1}, "another tool"), ({"DRIVER_VERSION": 11080}, "no libcupti")],
)
def test_without_cupti_events_serve(variables, reason, tmp_path):
    result = run(
        [STANDIN / "work", "mixed"], tmp_path, LD_PRELOAD=PRELOAD, **WITH_CUPTI, **variables
    )
    report = Report(tmp_path)
    assert result.stderr.count(reason) == 1
    assert reason in "".join(report.whole["notes"])
    assert report.whole["complete"]
    assert_is_right(report["cublasDgemm"], 9000)


def test_the_default_leaves_cupti_alone(tmp_path):
    variables = {"LD_PRELOAD": PRELOAD, "LD_LIBRARY_PATH": STANDIN / "cupti", "LD_DEBUG": "files"}
    loaded = run([STANDIN / "work", "mixed"], tmp_path, **variables).stderr
    assert "libcuda.so" in loaded
    assert "libcupti" not in loaded

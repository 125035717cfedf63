"""The default clock against CUPTI, on work that is hard to time."""

import pytest

from tests.gpu.accuracy import by_kernel, by_shape
from tests.gpu.commands import command_for
from tests.gpu.reference import cupti_work
from tests.harness import PRELOAD, Report, run


def compare(scenario, folder):
    command = command_for(f"accuracy {scenario}")
    calls = run(command, folder, LD_PRELOAD=PRELOAD).stdout
    reference = cupti_work(command, folder / "reference")
    return by_shape(folder, reference, calls) if calls else by_kernel(folder, reference), reference


@pytest.mark.parametrize(
    "scenario",
    [
        "idle",
        "paced",
        "busy",
        "periodic",
        "rare",
        "first_calls",
        "several_kernels",
        "shapes",
        "copies",
    ],
)
def test_rows_are_close_and_their_errors_cover_the_truth(scenario, tmp_path):
    rows, _ = compare(scenario, tmp_path)
    close, covered = sum(row.is_close for row in rows), sum(row.is_covered for row in rows)
    print(f"\n{scenario}: of {len(rows)} rows, {close} are close and {covered} covered")
    print(*sorted(rows, key=lambda row: -abs(row.miss) / row.row["count"])[:10], sep="\n")
    # The truth is from another run, in which a single call may itself differ by a microsecond.
    assert close >= len(rows) - max(1, len(rows) // 50)
    assert covered >= len(rows) - max(1, len(rows) // 10)


def test_overlapping_work_is_a_bound_and_counts_once(tmp_path):
    rows, reference = compare("overlap", tmp_path)
    for row, truth in rows:
        assert row["upper_bound_ns"] >= 0.9 * row["device_ns"] >= 0.9 * truth
    busy = reached = 0
    for work in sorted(reference, key=lambda work: work.start):
        busy += max(work.end - max(work.start, reached), 0)
        reached = max(reached, work.end)
    ours = Report(tmp_path).whole["wall"]["compute_ns"]
    print(f"\nbusy for {ours} ns, and {busy} ns by CUPTI")
    assert ours == pytest.approx(busy, rel=0.03)

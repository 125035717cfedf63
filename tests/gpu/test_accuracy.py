"""The default clock against CUPTI, on work that is hard to time."""

from statistics import median

import pytest

from tests.gpu.accuracy import Comparison, by_kernel, by_shape
from tests.gpu.commands import command_for
from tests.gpu.reference import cupti_work
from tests.harness import PRELOAD, Report, run


def compare(scenario, folder):
    command = command_for(f"accuracy {scenario}")
    calls = run(command, folder, LD_PRELOAD=PRELOAD).stdout
    reference = cupti_work(command, folder / "reference")
    return by_shape(folder, reference, calls) if calls else by_kernel(folder, reference), reference


# The truth is from another run, in which a copy may itself differ by a microsecond. The
# kernels of one call each have their own bias, and shapes of one size share an estimate.
MOST_FAR_ROWS = {"several_kernels": 1, "copies": 2, "shapes": 10}


@pytest.mark.parametrize("scenario", ["idle", "paced", "busy", "periodic", "rare", *MOST_FAR_ROWS])
def test_rows_are_close_and_their_errors_cover_the_truth(scenario, tmp_path):
    rows, _ = compare(scenario, tmp_path)
    close, covered = sum(row.is_close for row in rows), sum(row.is_covered for row in rows)
    print(f"\n{scenario}: of {len(rows)} rows, {close} are close and {covered} covered")
    print(*sorted(rows, key=lambda row: -abs(row.miss) / row.row["count"])[:10], sep="\n")
    assert len(rows) - close <= MOST_FAR_ROWS.get(scenario, 0)
    assert covered >= 0.9 * len(rows)


def test_first_calls_leave_out_the_loading_of_their_code(tmp_path):
    """A single call differs from run to run, by CUPTI too, so the truth is a median."""
    runs = []
    for number in range(7):
        (tmp_path / str(number)).mkdir()
        runs.append(compare("first_calls", tmp_path / str(number))[0])
    singles, middles = [], []
    for calls in zip(*runs, strict=True):
        truths = [call.truth for call in calls]
        rows = sorted((call.row for call in calls), key=lambda row: row["device_ns"])
        singles += [Comparison(row, median(truths)) for row in rows]
        middles.append(Comparison(rows[len(rows) // 2], median(truths)))
        print(middles[-1], f"; CUPTI's runs spread over {max(truths) - min(truths)} ns")
    close, covered = sum(c.is_close for c in singles), sum(c.is_covered for c in singles)
    print(f"first_calls: of {len(singles)} rows, {close} are close and {covered} covered")
    assert sum(not middle.is_close for middle in middles) <= 1
    assert covered >= 0.9 * len(singles)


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

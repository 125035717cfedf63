"""Verdicts on recordings of real programs, whose binaries and sources are not at hand."""

import pytest

from tests.report.traces import BLAS, GRAPHS, MAGMA_CG, MAGMA_LU, RATES, TIMED
from tests.timers.scenarios import check_trace


@pytest.mark.parametrize(
    ("name", "verdicts", "findings"),
    [
        ("event_timer", ["right", "event-misuse"], [("error", "event-misuse", 3)]),
        ("sparse_solve", ["timer-misses-work"], [("warning", "timer-misses-work", 1)]),
        (
            "zgemm_phases",
            ["right", "right", "timer-misses-work", "right"],
            [("advice", "timer-misses-work", 1), ("advice", "timer-includes-warmup", 1)],
        ),
    ],
)
def test_the_examples(name, verdicts, findings):
    answer = check_trace(TIMED[name])
    assert [timer["verdict"] for timer in answer["timers"]] == verdicts
    assert [(f["severity"], f["rule"], f["count"]) for f in answer["findings"]] == findings
    assert answer["complete"]


@pytest.mark.parametrize("trace", [BLAS, GRAPHS, MAGMA_CG, MAGMA_LU, RATES], ids=lambda t: t.stem)
def test_a_trace_without_reads_of_clocks_says_so(trace):
    answer = check_trace(trace)
    assert (answer["findings"], answer["status"]) == ([], 0)
    assert "without the program's clocks" in answer["unchecked"][0]

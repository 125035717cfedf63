"""The timer audit of real programs on a real GPU."""

import pytest

from tests.gpu.commands import SOURCES, command_for
from tests.harness import SOURCE, line_of
from tests.timers.scenarios import SCENARIOS, assert_as_marked, check, scenarios_in

RETRIES = 3


@pytest.mark.parametrize("scenario", SCENARIOS + scenarios_in(SOURCES / "library_timers.cu"))
def test_scenarios(scenario, tmp_path):
    (binary,) = command_for(scenario.program)
    answer = scenario.assert_findings(binary, tmp_path)
    reading = scenario.mended_reading(binary)
    if not reading:
        return
    actual = answer["findings"][0]["actual_ns"]
    # Whatever else runs on the machine only ever adds time.
    for _ in range(0 if actual == pytest.approx(reading, rel=0.1) else RETRIES):
        actual = min(actual, check([binary, scenario.name], tmp_path)["findings"][0]["actual_ns"])
        reading = min(reading, scenario.mended_reading(binary))
    print(f"\n{scenario.name}: actual {actual}, mended {reading:.0f}, {actual / reading - 1:+.1%}")
    assert actual == pytest.approx(reading, rel=0.1)


@pytest.mark.parametrize("program", ["timed_torch", "timed_cupy", "timed_jax"])
def test_frameworks(program, tmp_path):
    right = check(command_for(program), tmp_path)
    assert {finding["rule"] for finding in right["findings"]} <= {"timer-includes-warmup"}
    assert right["status"] == 0
    assert len(right["timers"]) >= 2
    wrong = check(command_for(f"{program} wrongly"), tmp_path)
    wrong["findings"] = [f for f in wrong["findings"] if f["rule"] != "timer-includes-warmup"]
    assert_as_marked(wrong, SOURCES / f"{program}.py")


@pytest.mark.parametrize(
    "program",
    ["magma_solvers lu", "magma_solvers cholesky", "magma_solvers_static timed_lu 2000", "rates"],
)
def test_right_timers_get_no_warning(program, tmp_path):
    answer = check(command_for(program), tmp_path)
    assert answer["timers"]
    assert {finding["rule"] for finding in answer["findings"]} <= {"timer-includes-warmup"}


@pytest.mark.parametrize(
    ("program", "source", "timers", "findings"),
    [
        ("sparse_solve", "sparse_solve.cpp", 1, {}),
        ("sparse_solve other", "sparse_solve.cpp", 1, {"timer-misses-work": "double seconds ="}),
        ("which_clock", "which_clock.f90", 2, {"timer-cpu-clock": "GPU, all rounds"}),
        ("which_clock rdtsc", "which_clock.f90", 2, {}),
        ("event_timer", "event_timer.cpp", 2, {}),
        ("event_timer hasty", "event_timer.cpp", 2, {"event-misuse": "a product:"}),
        (
            "zgemm_phases",
            "zgemm_phases.c",
            4,
            dict.fromkeys(["timer-includes-warmup", "timer-misses-work"], "double multiplied"),
        ),
    ],
)
def test_examples(program, source, timers, findings, tmp_path):
    answer = check(command_for(program), tmp_path)
    assert len(answer["timers"]) == timers
    assert {finding["rule"] for finding in answer["findings"]} == set(findings)
    for finding in answer["findings"]:
        line = line_of(SOURCE / "examples" / source, findings[finding["rule"]])
        assert finding["line"] == line - source.endswith("f90")

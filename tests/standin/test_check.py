"""gputrace check as CI uses it: formats, exit statuses, suppressions and incomplete traces."""

import csv
import json
import os
import pty
import struct

import pytest

from tests.harness import GPUTRACE, PRELOAD, SOURCE, gputrace, run
from tests.report.traces import CHUNK, HEADER
from tests.standin.machines import RUNTIME, STANDIN, build_app
from tests.timers.scenarios import SCENARIOS, check, check_trace, found_in

HOST_TIMERS = STANDIN / "standin_host_timers"
RULES = ["timer-misses-work", "timer-includes-earlier-work"]


@pytest.fixture(scope="module")
def laps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("laps")
    run([HOST_TIMERS, "laps"], folder, LD_PRELOAD=PRELOAD)
    return folder


def output_of(*arguments, **options):
    return gputrace("check", *arguments, check=False, **options).stdout


def test_text_has_timers_findings_and_gaps_in_that_order(laps):
    text = output_of(laps)
    parts = [
        "TIMER",
        "right",
        "warning[timer-misses-work]",
        "const double t2 = now();",
        "fix: call",
        "Not checked",
    ]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert text.endswith("3 timers, 1 right; 0 errors, 2 warnings, 0 advice.\n")
    assert "\33" not in text


@pytest.mark.parametrize(("refusal", "has_colour"), [("", True), ("1", False)])
def test_colour_on_a_terminal(laps, refusal, has_colour):
    reading, writing = pty.openpty()
    words = [GPUTRACE, "check", "--fail-on", "never", "-o", os.ttyname(writing), laps]
    run(words, NO_COLOR=refusal, TERM="xterm")
    assert (b"\33[" in os.read(reading, 4096)) == has_colour


def test_formats_agree(laps):
    findings = check_trace(laps)["findings"]
    assert [finding["rule"] for finding in findings] == RULES
    expected = [(f["rule"], f["line"], f["actual_ns"]) for f in findings]
    assert {role["role"] for role in findings[0]["related"]} == {"start", "work"}
    assert [frame["function"] for frame in findings[0]["stack"]] == ["now", "laps", "play", "main"]

    rows = csv.DictReader(output_of("--format", "csv", laps).splitlines())
    assert [(row["rule"], int(row["line"]), int(row["actual_ns"])) for row in rows] == expected

    (sarif,) = json.loads(output_of("--format", "sarif", laps, folder=SOURCE))["runs"]
    places = [result["locations"][0]["physicalLocation"] for result in sarif["results"]]
    assert {place["artifactLocation"]["uri"] for place in places} == {
        "tests/timers/host_timers.cpp"
    }
    assert expected == [
        (result["ruleId"], place["region"]["startLine"], result["properties"]["actual_ns"])
        for result, place in zip(sarif["results"], places, strict=True)
    ]


@pytest.mark.parametrize(
    ("level", "status"), [("advice", 1), ("warning", 1), ("error", 0), ("never", 0)]
)
def test_fail_on(laps, level, status):
    assert check_trace("--fail-on", level, laps)["status"] == status


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--", "true"], 3, "No trace: true made no"),
        (["--", "/nonexistent"], 3, "cannot run"),
        (["--", "sh", "-c", f"{HOST_TIMERS} dates; exit 5"], 3, "failed with status 5"),
        (["--", "sh", "-c", f"{HOST_TIMERS} no_wait; exit 5"], 1, "failed with status 5"),
        ([], 3, "no .gtrace file"),
        (["--"], 2, "no program"),
        ([".", "--", "true"], 2, "not both"),
        ([SOURCE / "README.md"], 2, "not a gputrace trace"),
        (["--fail-on", "all"], 2, "advice, warning, error, never"),
    ],
)
def test_exit_statuses(arguments, status, words, tmp_path):
    result = gputrace("check", *arguments, folder=tmp_path, check=False)
    assert (result.returncode, words in result.stderr) == (status, True)


def test_generated_suppressions_hide_those_findings_alone(laps, tmp_path):
    file = tmp_path / "known"
    output_of("--format", "suppressions", "-o", file, laps)
    answer = check_trace("--suppressions", file, laps)
    assert (answer["findings"], answer["suppressed"], answer["status"]) == ([], 2, 0)
    assert check([HOST_TIMERS, "no_wait"], tmp_path, "--suppressions", file)["status"] == 1


@pytest.mark.parametrize(
    ("content", "left"),
    [
        (b"timer-misses-work laps", RULES[1:]),
        (b"\xef\xbb\xbf\r\n# known\r\n\r\n\tTimer-Misses-Work:  LAPS  # why\r\n", RULES[1:]),
        (b"timer-* host_timers.cpp\r", []),
        (b"* main\n", RULES),
        (b"", RULES),
    ],
)
def test_suppressions_as_people_save_them(laps, content, left, tmp_path):
    (tmp_path / "known").write_bytes(content)
    findings = check_trace("--suppressions", tmp_path / "known", laps)["findings"]
    assert [finding["rule"] for finding in findings] == left


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (
            b"\r\n\r\ntimer-miss laps",
            "known:3: there is no rule 'timer-miss'; the rules are event-",
        ),
        (b"# all\nevent-misuse\n", "known:2: 'event-misuse' needs a function"),
        (b"event-misuse a.c:12", "known:1: 'a.c:12' has a line number"),
        (b"event-misuse caf\xe9", "known:1: this is not UTF-8"),
        ("event-misuse main".encode("utf-16"), "UTF-16"),
        (b"#" * (2 << 20), "over 1 MB"),
    ],
    ids=range(6),
)
def test_bad_suppressions_are_refused_with_their_line(laps, content, words, tmp_path):
    (tmp_path / "known").write_bytes(content)
    result = gputrace("check", "--suppressions", tmp_path / "known", laps, check=False)
    assert (result.returncode, words in result.stderr) == (2, True)


def test_without_device_times_the_order_still_tells(tmp_path):
    (finding,) = check([HOST_TIMERS, "no_wait"], tmp_path, "--clock", "none")["findings"]
    assert (finding["rule"], finding["severity"], finding["actual_ns"]) == (
        RULES[0],
        "warning",
        None,
    )


def test_warm_up_is_advice(tmp_path):
    (finding,) = check([STANDIN / "clocks", "before_the_first_call"], tmp_path, INIT_DELAY=1)[
        "findings"
    ]
    assert (finding["rule"], finding["severity"]) == ("timer-includes-warmup", "advice")


def test_a_source_that_changed_since_is_not_quoted(tmp_path):
    source = tmp_path / "timers.cpp"
    source.write_text((SOURCE / "tests" / "timers" / "event_timers.cpp").read_text())
    app = build_app("g++", ["-g", "-std=c++17", source, RUNTIME], tmp_path)
    run([app, "unfinished"], tmp_path, LD_PRELOAD=PRELOAD, LD_LIBRARY_PATH=STANDIN)
    assert "cudaEventElapsedTime(&" in output_of(tmp_path)
    source.write_text("\n" + source.read_text())
    text = output_of(tmp_path)
    assert ("MEND(" in text, "timers.cpp has changed" in text) == (False, True)


@pytest.mark.parametrize("build", ["standin", "blind"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_no_cut_invents_a_finding(scenario, build, tmp_path):
    whole = check([STANDIN / f"{build}_{scenario.program}", scenario.name], tmp_path)
    known = {(line, rule) for line, _, rule in found_in(whole)}
    (trace,) = tmp_path.glob("*.gtrace")
    chunks = [trace.read_bytes()[at : at + CHUNK] for at in range(0, trace.stat().st_size, CHUNK)]
    # The main thread's chunk goes last, where a cut can fall among its records.
    chunks.sort(key=lambda chunk: struct.unpack_from("<I", chunk, 12) == (2,))
    (length,) = struct.unpack_from("<I", chunks[-1], 24)
    for lost in range(1, min(length, 700), 47):
        trace.write_bytes(b"".join(chunks)[: HEADER + length - lost - CHUNK])
        answer = check_trace(trace)
        assert {(line, rule) for line, _, rule in found_in(answer)} <= known
        assert answer["status"] in (1, 3)

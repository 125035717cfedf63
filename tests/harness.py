"""Runs programs bare and traced, and reads their reports."""

import json
import os
import subprocess
from collections import Counter
from itertools import takewhile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("GPUTRACE_BUILD", SOURCE / "build")).resolve()
GPUTRACE = BUILD / "bin" / "gputrace"
PRELOAD = BUILD / "lib" / "libgputrace.so"


def run(command, folder=None, check=True, **variables):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GPUTRACE_")}
    result = subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        env=environment | {name: str(value) for name, value in variables.items()},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert not check or result.returncode == 0, result.stdout[-2000:] + result.stderr[-4000:]
    return result


def gputrace(*arguments, **options):
    return run([GPUTRACE, *arguments], **options)


class Report(dict):
    """The rows of a JSON report by name, with the rest of it in `whole`."""

    def __init__(self, *arguments):
        self.whole = json.loads(gputrace("report", "--format", "json", *arguments).stdout)
        super().__init__({row.get("name"): row for row in self.whole["calls"]})

    def total(self, key):
        return sum(row[key] or 0 for row in self.values())


def rows_by(view, *arguments):
    return Report("--by", view, *arguments).whole["calls"]


def line_of(source, text):
    (number,) = (i for i, line in enumerate(source.read_text().splitlines(), 1) if text in line)
    return number


def assert_tree_adds_up(rows):
    """Each row is its own time and that of the rows beneath it, give or take their rounding."""
    for index, row in enumerate(rows):
        beneath = takewhile(lambda other, top=row: other["depth"] > top["depth"], rows[index + 1 :])
        children = [other for other in beneath if other["depth"] == row["depth"] + 1]
        for key in ("host_ns", "device_ns"):
            parts = (row[f"own_{key}"] or 0) + sum(child[key] or 0 for child in children)
            assert abs((row[key] or 0) - parts) <= len(children), (row["name"], key)
        assert row["replayed"] or row["own_host_ns"] >= 0


def assert_wall_adds_up(wall):
    parts = [wall[f"{part}_ns"] for part in ("setup", "transfers", "compute", "waiting", "idle")]
    assert min(parts) >= 0
    assert abs(sum(parts) - wall["total_ns"]) <= len(parts)


def expectations(output):
    expected = Counter()
    for line in output.splitlines():
        if line.startswith("expect "):
            _, name, key, figure = line.split()
            expected[name, key] += float(figure)
    return dict(expected)


def assert_as_expected(output, report):
    expected = expectations(output)
    assert expected
    found = {(name, key): report[name][key] if name in report else 0 for name, key in expected}
    assert found == expected


def trace_and_compare(command, folder, preload=PRELOAD, **variables):
    """Checks that tracing changes nothing and that the report is as the program expects."""
    bare = run(command, folder, **variables)
    traced = run(command, folder, **variables | {"LD_PRELOAD": preload, "GPUTRACE_QUIET": 1})
    assert traced.stdout == bare.stdout
    assert "gputrace:" not in traced.stderr
    report = Report(folder)
    assert_as_expected(traced.stdout, report)
    assert report.whole["complete"], report.whole["notes"]
    return report

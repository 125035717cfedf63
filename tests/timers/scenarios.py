"""Checks the scenarios beside this file against the findings that their comments give."""

import json
import re
from statistics import mean

import pytest

from tests.harness import SOURCE, gputrace

FOLDER = SOURCE / "tests" / "timers"
MARK = re.compile(r"(?://|#|!|,) (blind )?(advice|warning|error) ([a-z-]+)")


def check(command, folder, *options, **variables):
    """The JSON of `gputrace check -- command`, with the program's stderr and the exit status"""
    output = folder / "check.json"
    words = ["check", "--quiet", "--trace", folder, "--format", "json", "-o", output, *options]
    result = gputrace(*words, "--", *command, check=False, **variables)
    assert output.stat().st_size, result.stderr
    return json.loads(output.read_text()) | {"stderr": result.stderr, "status": result.returncode}


def found_in(answer):
    return {(f["line"], f["severity"], f["rule"]) for f in answer["findings"]}


def marks_in(text, first_line=1, is_blind=False):
    return {
        (number, severity, rule)
        for number, line in enumerate(text.split("\n"), first_line)
        for blind, severity, rule in MARK.findall(line)
        if is_blind or not blind
    }


class Scenario:
    def __init__(self, program, name, text):
        self.program, self.name = program, name
        body = re.search(rf"^static void {name}\(\)\n.*?^}}[^\n]*", text, re.M | re.S)
        self.body, self.first_line = body[0], text.count("\n", 0, body.start()) + 1

    def assert_findings(self, binary, folder, is_blind=False):
        answer = check([binary, self.name], folder)
        assert answer["timers"]
        assert found_in(answer) == marks_in(self.body, self.first_line, is_blind)
        assert answer["status"] == any(f["severity"] != "advice" for f in answer["findings"])
        if "mend" not in self.body.lower():
            return None
        mended = check([binary, self.name, "mended"], folder)
        assert (mended["findings"], mended["status"]) == ([], 0)
        assert {timer["verdict"] for timer in mended["timers"]} == {"right"}
        readings = [int(time) for time in re.findall(r"measured (\d+)", mended["stderr"])]
        return (answer["findings"][0]["actual_ns"], mean(readings)) if readings else None


SCENARIOS = [
    pytest.param(Scenario(path.stem, name, text), id=name)
    for path in sorted(FOLDER.glob("*_timers.cpp"))
    for text in [path.read_text()]
    for name in re.findall(r"SCENARIO\((\w+)\)", text)
]

"""Checks the scenarios beside this file against the findings that their comments give."""

import json
import re
from statistics import mean

import pytest

from tests.harness import SOURCE, gputrace, run

FOLDER = SOURCE / "tests" / "timers"
MARK = re.compile(r"(?://|#|!|,) (blind )?(advice|warning|error) ([a-z-]+)")


def check(command, folder, *options, **variables):
    """The JSON of `gputrace check -- command`, with the program's stderr and the exit status"""
    output = folder / "check.json"
    words = ["check", "--quiet", "--trace", folder, "--format", "json", "-o", output, *options]
    result = gputrace(*words, "--", *command, check=False, **variables)
    assert output.stat().st_size, result.stderr
    return json.loads(output.read_text()) | {"stderr": result.stderr, "status": result.returncode}


def check_trace(*arguments):
    result = gputrace("check", "--format", "json", *arguments, check=False)
    return json.loads(result.stdout) | {"status": result.returncode}


def found_in(answer):
    return {(f["line"], f["severity"], f["rule"]) for f in answer["findings"]}


def marks_in(text, first_line=1, is_blind=False):
    return {
        (number, severity, rule)
        for number, line in enumerate(text.split("\n"), first_line)
        for blind, severity, rule in MARK.findall(line)
        if is_blind or not blind
    }


def assert_as_marked(answer, source):
    assert found_in(answer) == marks_in(source.read_text())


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
        if "mend" in self.body.lower():
            mended = check([binary, self.name, "mended"], folder)
            assert (mended["findings"], mended["status"]) == ([], 0)
            assert {timer["verdict"] for timer in mended["timers"]} == {"right"}
        return answer

    def mended_reading(self, binary):
        """What the timer of the first finding reads when it is mended and not traced, or None"""
        if "mend" not in self.body.lower():
            return None
        readings = re.findall(r"measured (\d+)", run([binary, self.name, "mended"]).stderr)
        return mean(map(int, readings)) if readings else None


def scenarios_in(path):
    text = path.read_text()
    names = re.findall(r"SCENARIO\((\w+)\)", text)
    return [pytest.param(Scenario(path.stem, name, text), id=name) for name in names]


SCENARIOS = scenarios_in(FOLDER / "host_timers.cpp") + scenarios_in(FOLDER / "event_timers.cpp")

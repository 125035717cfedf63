"""Timers that are right and wrong, with their source at hand and without."""

import pytest

from tests.standin.machines import STANDIN
from tests.timers.scenarios import SCENARIOS


@pytest.mark.parametrize("build", ["standin", "blind"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_findings_are_as_marked(scenario, build, tmp_path):
    scenario.assert_findings(STANDIN / f"{build}_{scenario.program}", tmp_path, build == "blind")

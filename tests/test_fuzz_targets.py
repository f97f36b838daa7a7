"""Each fuzz target on its seeds, and on every input with which fuzzing once found a fault."""

import pytest

from fuzz.targets import TARGETS
from tests.support import ROOT


@pytest.mark.parametrize("name", TARGETS)
def test_a_parser_survives_its_seeds_and_past_findings(name):
    findings = [path.read_bytes() for path in (ROOT / "tests/fixtures/fuzz").glob(f"{name}-*")]
    inputs = [*TARGETS[name].seeds(), *findings]
    assert inputs
    for data in inputs:
        TARGETS[name].run(data)

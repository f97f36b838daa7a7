"""Cases as `play` saved them. Those of release 1 are in tests/release."""

import pytest

from tests.support import ROOT, referee_json


@pytest.mark.parametrize("name", ["simultaneous", "history"])
def test_a_saved_case_gives_its_verdict(name):
    if name == "history":
        pytest.importorskip("pyspiel")
    (case,) = referee_json("test", ROOT / "tests/fixtures/cases-v1" / f"{name}.xml")["cases"]
    assert case["status"] == "pass"

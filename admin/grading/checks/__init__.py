"""The kinds of check."""

from typing import Any

from admin.grading.checks.base import Check, Starts
from admin.grading.checks.cases import PlayerCases, TesterCases
from admin.grading.checks.matches import CleanPlay, Scenario, WinRate
from admin.grading.checks.probing import Probe
from admin.grading.checks.standing import Standing
from admin.grading.checks.suite import TestSuite

KINDS: dict[str, type[Check[Any]]] = {
    "starts": Starts,
    "clean-play": CleanPlay,
    "win-rate": WinRate,
    "scenario": Scenario,
    "player-cases": PlayerCases,
    "tester-cases": TesterCases,
    "test-suite": TestSuite,
    "probe": Probe,
    "standing": Standing,
}

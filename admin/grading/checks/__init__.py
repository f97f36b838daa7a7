"""The kinds of check."""

from typing import Any

from referee.admin.grading.checks.base import Check, Starts
from referee.admin.grading.checks.cases import PlayerCases, TesterCases
from referee.admin.grading.checks.matches import CleanPlay, ScenarioCheck, WinRate
from referee.admin.grading.checks.probing import Probe
from referee.admin.grading.checks.standing import StandingCheck
from referee.admin.grading.checks.suite import TestSuite

KINDS: dict[str, type[Check[Any]]] = {
    "starts": Starts,
    "clean-play": CleanPlay,
    "win-rate": WinRate,
    "scenario": ScenarioCheck,
    "player-cases": PlayerCases,
    "tester-cases": TesterCases,
    "test-suite": TestSuite,
    "probe": Probe,
    "standing": StandingCheck,
}

"""The kinds of check."""

from typing import Any

from referee.admin.grading.checks.base import Check, Manual, Starts
from referee.admin.grading.checks.cases import PlayerCases
from referee.admin.grading.checks.matches.clean_play import CleanPlay
from referee.admin.grading.checks.matches.scenario import ScenarioCheck
from referee.admin.grading.checks.matches.score import ScoreCheck
from referee.admin.grading.checks.matches.win_rate import WinRate
from referee.admin.grading.checks.probing import Probe
from referee.admin.grading.checks.standing import StandingCheck
from referee.admin.grading.checks.suite import TestSuite
from referee.admin.grading.checks.tester import TesterCases

KINDS: dict[str, type[Check[Any]]] = {
    "starts": Starts,
    "clean-play": CleanPlay,
    "win-rate": WinRate,
    "ladder": WinRate,
    "score": ScoreCheck,
    "scenario": ScenarioCheck,
    "player-cases": PlayerCases,
    "tester-cases": TesterCases,
    "test-suite": TestSuite,
    "probe": Probe,
    "standing": StandingCheck,
    "manual": Manual,
}

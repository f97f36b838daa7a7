"""Runs many case files. A broken one is reported while the rest run."""

from pathlib import Path
from typing import NamedTuple

from admin.cases.judging import judge_player, judge_script
from admin.cases.reading import CASE, load_case
from admin.cases.verdict import Verdict, invalid, skipped
from admin.cases.writing import DEFAULT_GAME
from admin.settings import MatchSettings, match_settings
from engine.errors import InputError
from engine.game import GameSpec
from engine.registry import make_game
from proxy.bot import Bot, Tier
from proxy.player import GameNotOffered


class Subjects(NamedTuple):
    """Whom the cases test, in place of our own admin."""

    settings: MatchSettings
    player: Bot | None = None
    tester: Bot | None = None
    seed: int = 0


def case_settings(time: str | None, startup: str, memory: str, tier: Tier) -> MatchSettings:
    """Limits for bots under test. Each case brings its own game."""
    game = make_game(GameSpec(DEFAULT_GAME))
    return match_settings(game, 2, time=time, startup=startup, memory=memory, sandbox=tier)


def run_case(path: Path, subjects: Subjects | None = None, plugin: str | None = None) -> Verdict:
    try:
        case = load_case(path, plugin)
    except InputError as error:
        return invalid(str(path), error)
    if subjects and subjects.player and (case.root == CASE or not subjects.tester):
        try:
            verdict = judge_player(case, subjects.player, subjects.settings, subjects.seed)
        except GameNotOffered as refusal:  # A folder may hold the cases of many games.
            verdict = skipped(case, refusal.message)
    elif subjects and subjects.tester:
        from admin.cases.tester import judge_tester

        verdict = judge_tester(case, subjects.tester, subjects.settings)
    else:
        verdict = judge_script(case)
    warnings = [f"{path}:{line}: warning: {text}" for line, text in case.scene.warnings]
    return verdict._replace(warnings=warnings)

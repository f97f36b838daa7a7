"""Runs many case files. A broken one is reported while the rest run."""

from pathlib import Path
from typing import NamedTuple

from referee.admin.cases.judging import judge_player, judge_script
from referee.admin.cases.reading import CASE, load_case
from referee.admin.cases.verdict import Verdict, invalid, skipped
from referee.admin.match.settings import MatchSettings
from referee.engine.files.errors import InputError
from referee.proxy.bot import Bot
from referee.proxy.players.player import GameNotOffered


class Subjects(NamedTuple):
    """Whom the cases test, in place of our own admin."""

    settings: MatchSettings
    player: Bot | None = None
    tester: Bot | None = None
    seed: int = 0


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
        from referee.admin.cases.tester import judge_tester

        verdict = judge_tester(case, subjects.tester, subjects.settings)
    else:
        verdict = judge_script(case)
    warnings = [f"{path}:{line}: warning: {text}" for line, text in case.setup.warnings]
    return verdict._replace(warnings=warnings)

"""What may differ between the run that started a contest and a run that resumes it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from referee.admin.contest.formats import Format
from referee.admin.contest.setup import Contest
from referee.admin.contest.store.results import Results
from referee.admin.contest.store.writer import ContestWriter
from referee.admin.series.store.database import Database
from referee.engine.files.errors import InputError, excerpt
from referee.engine.seeds import seed_or_fresh

_MAY_CHANGE = ("rounds", "budget", "lowest-score")


def as_begun(contest: Contest, database: Database | None) -> Contest:
    """The contest with what its file leaves open settled as it was at the start, and checked."""
    if database and ContestWriter(database, contest.sides).has_results():
        rank_by = contest.config.value.rank_by or Results(database).rank_by()
        contest = replace(contest, rank_by=rank_by)
    if database and database.fact("listed_by_file"):
        settings = contest.settings._replace(reuse=bool(contest.settings.reuse))
        contest = replace(contest, listed_by_file=True, settings=settings)
    contest.check_format()
    return contest


def settle_seed(contest: Contest, database: Database) -> int:
    """The master seed. Refuses a config that differs from the stored one, if that has results.

    Without any, the contest starts again: a game or a trigger file that failed may be mended.
    """
    given, writer = contest.config.value.seed, ContestWriter(database, contest.sides)
    if database.fact("settings"):
        changes = _changed_settings(contest, database)
        if not changes or writer.has_results():
            refuse(changes, database)
            return int(database.fact("seed"))
        writer.clear()
    return seed_or_fresh(given)


def _changed_settings(contest: Contest, database: Database) -> list[str]:
    given, stored = contest.config.value.seed, database.fact("settings")
    seed: int = database.fact("seed")
    if database.fact("about")["left-out"]:  # Naming the compiler that they lack must be possible.
        del stored["environment"]
    found = differences({"rank-by": "wins"} | stored, contest.description())
    if given != seed and (given is not None or database.fact("seed_given")):
        found.append("seed: differs from the one that the contest started with")
    return found


def differences(stored: Mapping[str, Any], description: Mapping[str, Any]) -> list[str]:
    return list(_differences(stored, json.loads(json.dumps(description))))


def _differences(old: Mapping[str, Any], new: Mapping[str, Any], within: str = "") -> Iterator[str]:
    for key in old:  # A key that a later Referee adds is no difference.
        was, now = old[key], new.get(key)
        if isinstance(was, dict) and isinstance(now, dict):
            yield from _differences(was, now, f"{key}: ")
        elif was != now and (within or key not in _MAY_CHANGE):
            yield f"{within}{key}: was {_shown(was)}, is now {_shown(now)}"


def _shown(value: object) -> str:
    return "not set" if value in (None, []) else excerpt(str(value))


def changed_rounds(contest: Contest, schedule: Format, old: int | None, seed: int) -> list[str]:
    new = contest.config.value.rounds
    if old == new:
        return []
    before = contest.format(schedule.entrants, seed, old, schedule.plan.absent)
    growth = schedule.matches() - before.matches()
    if growth == 0 or (growth > 0 and schedule.admits_rounds):
        return []
    why = "rounds can only be added" if growth < 0 else f"a {schedule.name} cannot add rounds"
    return [f"rounds: was {_shown(old)}, is now {_shown(new)} ({why})"]


def refuse(differences: list[str], database: Database) -> None:
    if differences:
        lines = "".join(f"  {difference}\n" for difference in differences[:20])
        message = f"this folder holds a contest that was set up differently:\n{lines}"
        advice = "Undo the change to resume it, or give --out a new folder. Nothing was altered."
        raise InputError(message + advice, str(database.folder))

"""The floor of a rubric: what the starter kit earns unchanged, and a bot that does nothing."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from referee.admin.classlist.handin import Handin
from referee.admin.grading.marking import mark_works
from referee.admin.grading.marks import points_earned
from referee.admin.grading.rubric import Rubric, left_out
from referee.admin.grading.scheduler import Scheduler
from referee.admin.grading.work import BOT, Work, prepare_all
from referee.admin.series.workers import Workers
from referee.engine.files.writing import write_folder
from referee.proxy.kits import write_kit

_IDLE_BOT = b"""import sys

print('<REGISTER name="idle"/>', flush=True)
for line in sys.stdin:
    print("<RESIGN/>" if line.startswith("<TURN") else "<TRUE/>", flush=True)
"""
_IDLE_ADMIN = b"""import sys

sys.stdin.read()
print('<CHEATING msg="always"/>')
"""
_ADMIN_FILE = "tester.py"


class FloorMark(NamedTuple):
    name: str
    points: float
    score: float | None
    summary: str


class Floor(NamedTuple):
    name: str
    total: float | None
    points: float  # Of the checks that could be tried.
    checks: Sequence[FloorMark]


def floor_works(rubric: Rubric, folder: Path, workers: Workers) -> list[Work]:
    """The course's own starter code, or else our Python kit. They are written into `folder`."""
    config, kit, idle = rubric.course.config, folder / "kit", folder / "idle"
    if named := config.value.starter:
        kit = config.path(named)
    else:
        game = next((c.game for c in rubric.checks if c.program == BOT), rubric.checks[0].game)
        write_kit("python", kit, game, game.name)
    write_folder([("bot.py", _IDLE_BOT), (_ADMIN_FILE, _IDLE_ADMIN)], idle)
    admins = dict.fromkeys(rubric.programs() - {BOT}, _ADMIN_FILE)
    handins = Handin("Starter kit", kit), Handin("Do-nothing bot", idle, commands=admins)
    return prepare_all(handins, rubric.course.builder, rubric.programs(), workers)


def grade_floor(
    rubric: Rubric, works: Sequence[Work], seed: int, scheduler: Scheduler
) -> list[Floor]:
    checks = [check.briefly() for check in rubric.checks if not left_out(check.options)]
    brief, floors = rubric._replace(checks=checks), []
    for work, marks in zip(works, mark_works(brief, works, seed, scheduler), strict=True):
        pairs = zip(checks, marks, strict=True)
        rows = [FloorMark(check.name, check.points, m.score, m.summary) for check, m in pairs]
        earned = points_earned(marks)
        floors.append(Floor(work.handin.name, earned and round(earned, 2), brief.points, rows))
    return floors if checks else []

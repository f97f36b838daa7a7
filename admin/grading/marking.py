"""Takes every submission through every check."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from referee.admin.classlist.join import Class
from referee.admin.classlist.overrides_file import students_named
from referee.admin.grading.marks import Mark, Ungraded
from referee.admin.grading.rubric import Rubric
from referee.admin.grading.scheduler import Scheduler
from referee.admin.grading.work import Work, prepare_class
from referee.admin.series.store.database import Database
from referee.admin.series.workers import Workers
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.units import counted


class Again(NamedTuple):
    """The stored trials that the operator wants run again."""

    students: Sequence[str] = ()
    starved: bool = False

    def submissions(self, group: Class) -> set[int]:
        places: set[int] = set()
        for who in self.students:
            found = [s.handin for s in students_named(group, who) if s.handin is not None]
            if not found:
                raise InputError(f"there is nothing to redo: '{excerpt(who)}' has no submission")
            places.update(found)
        return places


class Marked(NamedTuple):
    works: Sequence[Work]
    marks: Sequence[Sequence[Mark]]  # By submission, and then by check.
    jobs_run: int
    starved: int
    notices: Sequence[str]


def mark_all(
    rubric: Rubric,
    group: Class,
    seed: int,
    database: Database,
    workers: Workers,
    again: Again | None = None,
    deadline: float = math.inf,
) -> Marked:
    redo = again.submissions(group) if again else set()
    with workers:
        works = prepare_class(group, rubric.course.builder, rubric.programs(), workers)
        with rubric.course.scheduler(works, workers, database, deadline) as scheduler:
            scheduler.replay_starved = bool(again and again.starved)
            marks = mark_works(rubric, works, seed, scheduler, redo)
    return Marked(works, marks, scheduler.ran, len(scheduler.starved), list(_notices(scheduler)))


def mark_works(
    rubric: Rubric,
    works: Sequence[Work],
    seed: int,
    scheduler: Scheduler,
    redo: Collection[int] = (),
) -> list[list[Mark]]:
    marks: dict[tuple[int, int], Mark] = {}
    # Hidden checks come last, so that a bot cannot carry them into what its author sees.
    for hidden in (False, True):
        pairs = [
            (place, index)
            for place in range(len(works))
            for index, check in enumerate(rubric.checks)
            if check.hidden == hidden
        ]
        tasks = [rubric.checks[index].grade(works[place], seed) for place, index in pairs]
        redone = [number for number, (place, _) in enumerate(pairs) if place in redo]
        marks |= zip(pairs, map(_as_mark, scheduler.drive(tasks, redone)), strict=True)
    indexes = range(len(rubric.checks))
    return [[marks[place, index] for index in indexes] for place in range(len(works))]


def _as_mark(ended: Mark | Ungraded) -> Mark:
    if isinstance(ended, Ungraded):
        return Mark(None, f"Not graded, through no fault of the submission: {ended}")
    return ended


def _notices(scheduler: Scheduler) -> Iterator[str]:
    if scheduler.outdated:
        trials = counted(scheduler.outdated, "stored trial")
        yield f"Run again on the same deals, because Referee's rules have changed: {trials}."
    if scheduler.starved:
        yield (
            f"warning: the host took much of a bot's thinking time in "
            f"{counted(len(scheduler.starved), 'match')}, which can change who wins. On a quieter "
            "host or with fewer --jobs, `referee grade --replay-starved` plays those again."
        )

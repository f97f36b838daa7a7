"""The visible checks of a ladder's `check:`, as `referee check` runs them."""

import time
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from referee.admin.classlist.join import join
from referee.admin.contest.ladder.setup import Ladder
from referee.admin.contest.ladder.store.checks import Checked
from referee.admin.contest.ladder.work.bots import Stored
from referee.admin.grading.exports.feedback import PAGE, feedback_files
from referee.admin.grading.gradebook.grades import assemble
from referee.admin.grading.marking import mark_works
from referee.admin.grading.marks import Mark, points_earned, told_once
from referee.admin.grading.rubric import Rubric, load_for_one_student, read_course_for_class
from referee.admin.grading.run import KIND
from referee.admin.grading.work import prepare_class
from referee.admin.series.store.database import Database
from referee.admin.series.store.jobs import Jobs
from referee.admin.series.workers import Workers
from referee.engine.files.errors import RefereeError

_SECONDS = 3.0  # After which no further trial begins in one call.


class UploadChecks(NamedTuple):
    path: Path
    sandbox: str  # The ladder's, whatever the rubric says.
    seconds: float = _SECONDS

    def rubric(self) -> Rubric:
        """Without the hidden checks, whose files are not even read."""
        course = read_course_for_class(self.path, {"sandbox": self.sandbox})
        return load_for_one_student(course, hidden=False)

    def __call__(self, stored: Stored, seed: int, folder: Path) -> Checked | None:
        """The rubric's own seed is not used, as the feedback would give its deals away."""
        rubric = self.rubric()
        builder = rubric.course.builder
        with (
            stored.handin(builder.environment.max_size) as handin,
            Database(folder, KIND, write=True) as database,
            Workers(jobs=1) as workers,
        ):
            group = join([handin], ())
            works = prepare_class(group, builder, rubric.programs(), workers)
            deadline = time.monotonic() + self.seconds
            with rubric.course.scheduler(works, workers, database, deadline) as scheduler:
                (marks,) = mark_works(rubric, works, seed, scheduler)
            ungraded = [mark.summary for mark in marks if mark.score is None]
            if ungraded and scheduler.stored():
                return None
            if ungraded:
                raise RefereeError(ungraded[0])
            (grade,) = assemble(rubric, group, works, [marks], {})
            page = feedback_files(rubric, grade, Jobs(database))[PAGE]
        return Checked(_as_json(rubric, marks), zlib.compress(page))


def upload_checks(ladder: Ladder) -> UploadChecks | None:
    """The rubric is read now, so that a mistake in it is found before anything starts."""
    if not ladder.check:
        return None
    checks = UploadChecks(ladder.check.resolve(), ladder.config.value.sandbox)
    checks.rubric()
    return checks


def _as_json(rubric: Rubric, marks: Sequence[Mark]) -> dict[str, Any]:
    told = told_once((check.name for check in rubric.checks), marks)
    return {
        "title": rubric.title,
        "points": rubric.points,
        "score": points_earned(marks),
        "skipped": rubric.skipped,
        "checks": [
            {"name": check.name, "points": check.points, **_mark_json(mark)}
            for check, mark in zip(rubric.checks, told, strict=True)
        ],
    }


def _mark_json(mark: Mark) -> dict[str, Any]:
    losses = [
        {
            "points": loss.points,
            "reason": loss.reason,
            "exhibits": [{"title": each.title, "detail": each.detail} for each in loss.exhibits],
        }
        for loss in mark.losses
    ]
    return {"score": mark.score, "summary": mark.summary, "losses": losses}

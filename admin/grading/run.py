"""Grades a class, or one submission."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from referee.admin.classlist.handin import Handin
from referee.admin.classlist.join import Class, join
from referee.admin.classlist.several_archives import with_archives_opened
from referee.admin.contest.ladder.class_list import open_submissions
from referee.admin.grading.checks.base import Course
from referee.admin.grading.exports import claim_folder, write_exports
from referee.admin.grading.exports.gradebooks import upload_notices
from referee.admin.grading.gradebook.changes import with_changes
from referee.admin.grading.gradebook.grades import Gradebook, assemble, identical_groups
from referee.admin.grading.gradebook.overrides import read_overrides, with_build_overrides
from referee.admin.grading.marking import Again, mark_all
from referee.admin.grading.rubric import Rubric
from referee.admin.grading.same_game import check_same_games
from referee.admin.grading.similarity.pairs import compare_works
from referee.admin.grading.work import Work
from referee.admin.series.bots import sandbox_notice
from referee.admin.series.fixtures import is_guessable
from referee.admin.series.store.database import FILE_NAME, Database, has_store
from referee.admin.series.store.jobs import Jobs
from referee.admin.series.workers import Workers
from referee.engine.files.errors import InputError
from referee.engine.files.units import counted
from referee.engine.seeds import fresh_seed
from referee.proxy.intake.names import default_name

KIND = "grading"


class Lists(NamedTuple):
    roster: Path | None = None
    overrides: Path | None = None


def grade_class(
    rubric: Rubric,
    submissions: Path,
    out: Path,
    given: Lists,
    workers: Workers,
    again: Again | None = None,
) -> Gradebook:
    """Does what `out` still lacks, and writes every export."""
    lists = settle_lists(rubric.course, out, given)
    with open_class(rubric.course, submissions, out, lists) as group:
        overrides = read_overrides(lists.overrides, rubric, group) if lists.overrides else {}
        claim_folder(out)
        with Database(out, KIND, write=True) as database:
            check_same_games([check.game for check in rubric.checks], database)
            seed = master_seed(rubric, database)
            database.set_facts(seed=seed)
            remember_lists(given, database)
            workers.reporter.notice("\n".join(_opening(rubric, group, lists, seed)))
            marked = mark_all(rubric, group, seed, database, workers, again)
            grades = assemble(rubric, group, marked.works, marked.marks, overrides)
            book = Gradebook(rubric, grades, jobs_run=marked.jobs_run, roster=group.roster)
            book = with_changes(book._replace(starved=marked.starved), database)
            notices = [*_notices(rubric, group, marked.works), *marked.notices]
            notices += upload_notices(book)
            similarity = compare_works(rubric.course, marked.works, database)
            notices += [f"warning: {similarity.failure}"] if similarity.failure else []
            book = book._replace(notices=notices, similarity=similarity)
            write_exports(book, out, Jobs(database))
            database.set_facts(grades=book.record(), changed_at=book.changed_at)
    return book


@contextmanager
def grade_one(
    rubric: Rubric, submission: Path, workers: Workers, deadline: float = math.inf
) -> Iterator[tuple[Gradebook, Jobs]]:
    """Nothing is kept: the logs can be read from the store until the block ends."""
    if not submission.exists():
        raise InputError("no such file or folder", str(submission))
    with (
        TemporaryDirectory(prefix="referee-check-") as folder,
        Database(Path(folder), KIND, write=True) as database,
    ):
        handin = Handin(default_name(submission), submission)
        limit = rubric.course.builder.environment.max_size
        group = join([with_archives_opened(handin, lambda: Path(folder, "opened"), limit)], ())
        seed = master_seed(rubric, None)
        marked = mark_all(rubric, group, seed, database, workers, deadline=deadline)
        grades = assemble(rubric, group, marked.works, marked.marks, {})
        book = Gradebook(rubric, grades, [*rubric.skipped, *rubric.warnings()])
        yield book._replace(jobs_run=marked.jobs_run, starved=marked.starved), Jobs(database)


def master_seed(rubric: Rubric, database: Database | None) -> int:
    choices = rubric.file.seed, database and database.fact("seed")
    return next((seed for seed in choices if isinstance(seed, int)), fresh_seed())


def settle_lists(course: Course, out: Path | None, given: Lists) -> Lists:
    """The command line's files, or else the rubric's, or else those last used for `out`."""
    config, remembered = course.config, {}
    if out and has_store(out) and (out / FILE_NAME).stat().st_size:
        with Database(out, KIND) as database:
            remembered = {key: database.fact(key) for key in Lists._fields}
    paths = {}
    for key, path in given._asdict().items():
        written, last = getattr(config.value, key), remembered.get(key)
        if not path and not written and last and not Path(last).exists():
            advice = f"name its new place with --{key}"
            raise InputError(f"the last run used this file, which is gone; {advice}", last)
        paths[key] = path or (config.path(written) if written else last and Path(last))
    return Lists(**paths)


def remember_lists(given: Lists, database: Database) -> None:
    database.set_facts(
        **{key: str(path.resolve()) for key, path in given._asdict().items() if path}
    )


@contextmanager
def open_class(
    course: Course, submissions: Path, out: Path | None, lists: Lists
) -> Iterator[Class]:
    top = submissions.resolve()
    if out and out.resolve().is_relative_to(top) and out.resolve().parent != top:
        # The next run would take the seed and the grades for a part of somebody's work.
        raise InputError("--out must lie apart from the submissions", str(out))
    ours, limit = (course.path, out, lists.overrides), course.builder.environment.max_size
    with open_submissions(submissions, lists.roster, ours, max_size=limit, for_marks=True) as group:
        yield with_build_overrides(lists.overrides, course, group) if lists.overrides else group


def seed_warning(seed: int | None) -> Iterator[str]:
    if is_guessable(seed):
        yield "a student could guess this short seed; for real grades, start afresh without one"


def _opening(rubric: Rubric, group: Class, lists: Lists, seed: int) -> Iterator[str]:
    sizes = counted(len(group.handins), "submission"), counted(len(rubric.checks), "check")
    yield f"{rubric.title}: {', '.join(sizes)}"
    yield from (f"Using the {key} in {path}" for key, path in lists._asdict().items() if path)
    yield sandbox_notice(rubric.course.builder.tier)
    yield from (f"warning: {line}" for line in seed_warning(seed))


def _notices(rubric: Rubric, group: Class, works: Sequence[Work]) -> Iterator[str]:
    yield from group.notices
    for twins in identical_groups(works):
        yield f"Identical submissions: {'; '.join(works[place].handin.name for place in twins)}"
    handins = group.handins
    if not rubric.late and (late := [each.name for each in handins if each.late or each.overdue]):
        yield f"Late, but the rubric has no 'late' policy: {'; '.join(late)}"
    if rubric.late and not rubric.late.due and any(each.submitted for each in handins):
        yield "The download has times, but 'late' has no 'due' date, so nobody counts as late."
    yield from (f"warning: {line}" for line in rubric.warnings())

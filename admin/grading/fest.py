"""A test fest: every student's valid cases against every student's admin."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path

from referee.admin.cases.tester import unfit_for_testers
from referee.admin.classlist.entries import entries
from referee.admin.grading.checks.base import Course
from referee.admin.grading.checks.one_answer import Answers, one_answer
from referee.admin.grading.checks.tester import tester_job
from referee.admin.grading.exports.fest_files import Failure, Fest, FestRow, write_fest
from referee.admin.grading.gradebook.overrides import admin_command
from referee.admin.grading.marks import Ungraded
from referee.admin.grading.own_cases.copies import Originals, original_of, read_originals
from referee.admin.grading.own_cases.reading import case_files, read_own_cases
from referee.admin.grading.rubric_file import FestOptions, SuiteOptions
from referee.admin.grading.run import KIND, Lists, open_class, remember_lists, settle_lists
from referee.admin.grading.same_game import check_same_games
from referee.admin.grading.scheduler import Job, Product, Scheduler, make_job
from referee.admin.grading.work import Work, prepare_all
from referee.admin.match.config import read_game, read_settings
from referee.admin.match.settings import MatchSettings
from referee.admin.series.bots import sandbox_notice
from referee.admin.series.store.database import Database
from referee.admin.series.workers import Workers
from referee.engine.files.text import Source
from referee.engine.files.units import counted
from referee.engine.game import GameSpec
from referee.engine.game_files import refuse_students_cases
from referee.engine.registry import make_game
from referee.proxy.bot import Bot
from referee.proxy.intake import Submission

_FILES_READ = 200
_FIRST_CASES = 5
_ADMINS_AT_A_TIME = 8  # A whole class's jobs would not fit in memory.


class _Member:
    """One submission's part in the fest."""

    def __init__(self, name: str, work: Work, run: str) -> None:
        self.name, self.work = name, work
        self.cases: list[Source] = []
        self.copies: set[str] = set()  # Of its cases, those that it was given.
        self.failed: dict[int, int] = {}  # By author.
        self.caught_by: set[int] = set()  # The authors with a case of their own that it fails.
        self.answers, self.has_one_answer = Answers(), False
        self.notes: list[str] = []
        self.cases_known = self.admin_known = True  # False after a failure of ours.
        program = work.programs.get(run, work.error or "")
        self.admin = program if isinstance(program, Bot) and not program.failure else None
        if isinstance(program, str):
            self.admin_known, self.cases_known = False, bool(work.submission)
            self.notes.append(f"not graded, through no fault of its own: {program}")
        elif program.failure:
            self.notes.append(f"its admin cannot run: {program.failure}")


_Trial = tuple[_Member, int, Source, Job]  # Whose admin, the place of the author, and the case.


def run_fest(course: Course, submissions: Path, out: Path, given: Lists, workers: Workers) -> Fest:
    config, file = course.config, course.config.value
    suites = (check.folder for check in file.checks if isinstance(check, SuiteOptions))
    folder = file.fest.folder or next(suites, str(SuiteOptions.model_fields["folder"].default))
    run = admin_command(course)
    game = read_game(config, file)
    with config.at("game"):
        refuse_students_cases(game.spec)
    settings = read_settings(config, file, file.seats or game.seats[0], course.builder.tier)
    fingerprint = settings.fingerprint(course.environment)
    originals = read_originals(course.given_cases(), game)
    lists = settle_lists(course, out, given)
    if lists.overrides and not (given.overrides or lists.overrides.exists()):
        lists = lists._replace(overrides=None)  # The rubric names one for the appeals to come.
    with (
        open_class(course, submissions, out, lists) as group,
        Database(out, KIND, write=True) as database,
        workers,
    ):
        check_same_games([game], database)
        remember_lists(given, database)
        workers.reporter.notice(f"Test fest: {counted(len(group.handins), 'submission')}")
        workers.reporter.notice(sandbox_notice(course.builder.tier))
        works = prepare_all(group.handins, course.builder, [run], workers)
        names = [" & ".join(each.name for each in entry.members) for entry in entries(group)]
        members = [_Member(*each, run) for each in zip(names, works, strict=True)]
        with course.scheduler(works, workers, database) as scheduler:
            reading = game.spec, folder, file.fest.max_cases, originals
            _collect_cases(members, scheduler, fingerprint, reading)
            trial = partial(tester_job, settings=settings, fingerprint=fingerprint)
            _drop_endless(members, scheduler, trial)
            failures: list[Failure] = []
            for first in range(0, len(members), _ADMINS_AT_A_TIME):
                trials = [
                    (member, place, case, trial(member.admin, case=case))
                    for member in members[first : first + _ADMINS_AT_A_TIME]
                    if member.admin
                    for place, author in enumerate(members)
                    for case in author.cases
                ]
                failures += _try_cases(trials, members, scheduler)
            _find_one_answers(members, scheduler, settings, fingerprint)
    rows = [_row(members, place, file.fest) for place in range(len(works))]
    fest = Fest(file.title or game.name, rows, failures, group.notices, file.fest)
    write_fest(fest, out)
    return fest


def _collect_cases(
    members: Sequence[_Member],
    scheduler: Scheduler,
    fingerprint: str,
    given: tuple[GameSpec, str, int, Originals],
) -> None:
    jobs = {
        member: make_job(
            "fest", (fingerprint, own.digest, given[1:]), _valid_cases, own, *given, game=given[0]
        )
        for member in members
        if (own := member.work.submission)
    }
    errors = scheduler.run(jobs.values())
    for member, job in jobs.items():
        if job.key in errors:
            member.cases_known = False
            member.notes.append(f"our own failure in reading its cases: {errors[job.key]}")
        else:
            result = scheduler.store.get(job.key)
            member.cases = [Source(*case) for case in result["cases"]]
            member.copies = set(result["copies"])
            member.notes += result["notes"]


def _valid_cases(
    submission: Submission, spec: GameSpec, folder: str, most: int, originals: Originals
) -> Product:
    files = dict(islice(case_files(submission, folder).items(), max(most, _FILES_READ)))
    names: dict[str, str] = {}  # By text, so that copies count once.
    notes, copies = [], set()
    for own in read_own_cases(files, make_game(spec)):
        if problem := unfit_for_testers(own.case) if own.case else own.problem:
            notes.append(f"{own.name}: {problem}")
            continue
        names.setdefault(own.text, own.name)
        if own.case and (original := original_of(own.case, originals)):
            copies.add(own.name)
            notes.append(f"{own.name}: it earns nothing, as it is the same as {original}")
    if len(names) > most:
        notes.append(f"only the first {most} of its {len(names)} valid cases were used")
    cases = sorted(((name, text) for text, name in names.items()), key=lambda c: c[0] in copies)
    return Product({"cases": cases[:most], "copies": sorted(copies), "notes": notes})


def _drop_endless(
    members: Sequence[_Member], scheduler: Scheduler, trial: Callable[..., Job]
) -> None:
    """An admin that hangs would cost its whole time limit for every case in the class."""
    by_turns = (case for row in zip_longest(*(e.cases for e in members)) for case in row if case)
    first = list({case.text: case for case in by_turns}.values())[:_FIRST_CASES]
    if len(first) < _FIRST_CASES:
        return
    tried = {e: [trial(e.admin, case=case) for case in first] for e in members if e.admin}
    scheduler.run(job for jobs in tried.values() for job in jobs)
    for member, jobs in tried.items():
        if all((scheduler.store.get(job.key) or {}).get("hung") for job in jobs):
            member.admin = None
            member.notes.insert(0, f"its admin ran out of time on the first {len(first)} cases")


def _try_cases(
    trials: Sequence[_Trial], members: Sequence[_Member], scheduler: Scheduler
) -> Iterator[Failure]:
    errors = scheduler.run(job for *_, job in trials)
    for member, place, case, job in trials:
        author = members[place]
        member.failed.setdefault(place, 0)
        if job.key in errors:
            if member.admin_known:
                member.notes.append(f"our own failure in trying its admin: {errors[job.key]}")
            member.admin_known = author.cases_known = False
            continue
        member.answers.add(case, result := scheduler.store.get(job.key))
        if not result["passed"]:
            member.failed[place] += 1
            if case.name not in author.copies:
                member.caught_by.add(place)
            yield Failure(member.name, author.name, case.name, result["message"])


def _find_one_answers(
    members: Sequence[_Member], scheduler: Scheduler, settings: MatchSettings, fingerprint: str
) -> None:
    tasks = {e: one_answer(e.admin, settings, fingerprint, e.answers) for e in members if e.admin}
    for member, proof in zip(tasks, scheduler.drive(list(tasks.values())), strict=True):
        if isinstance(proof, Ungraded):
            member.admin_known = False
            member.notes.append(f"our own failure in trying its admin: {proof}")
        elif proof:
            member.has_one_answer = True
            member.notes.append("its admin gives one answer whatever it is shown")


def _row(members: Sequence[_Member], place: int, points: FestOptions) -> FestRow:
    member = members[place]
    exposed_by = [{author for author, count in each.failed.items() if count} for each in members]
    # A fault that only its author's cases show does not count, or one could be planted.
    faulty = {
        at: place in members[at].caught_by
        for at, authors in enumerate(exposed_by)
        if authors - {at}
    }
    exposed = sum(faulty.values())
    # Nor does exposing one's own admin earn anything, though missing its fault counts.
    to_find = [caught for at, caught in faulty.items() if not (at == place and caught)]
    wrote_one = any(case.name not in member.copies for case in member.cases)
    finding = sum(to_find) / len(to_find) if to_find else float(wrote_one)
    # Each author weighs the same, however many cases they wrote.
    written = {at: len(each.cases) for at, each in enumerate(members) if at != place}
    passed = [1 - member.failed.get(at, 0) / count for at, count in written.items() if count]
    judges = member.admin and not member.has_one_answer
    surviving = 0.0 if not judges else sum(passed) / len(passed) if passed else 1.0
    found = round(points.found * finding, 2) if member.cases_known else None
    survived = round(points.survived * surviving, 2) if member.admin_known else None
    total = None if found is None or survived is None else round(found + survived, 2)
    failed = [member.failed.get(at) for at in range(len(members))]
    marks = found, survived, total
    return FestRow(member.name, len(member.cases), exposed, *marks, failed, member.notes)

"""A rubric, read and checked in full before any student's code runs."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from referee.admin.grading.checks import KINDS
from referee.admin.grading.checks.base import Check, Course, MissingOpponent
from referee.admin.grading.handout.environment import FOLDER as ENVIRONMENT_FOLDER
from referee.admin.grading.handout.environment import environment_files
from referee.admin.grading.late import LatePolicy, read_late_policy
from referee.admin.grading.rubric_file import CheckOptions, RubricFile
from referee.admin.grading.work import FOLDER
from referee.admin.match.config import read_builder, read_game
from referee.admin.match.settings import digest
from referee.admin.series.bots import demand_sandbox
from referee.engine.files.config_file import Config, read_config
from referee.engine.files.errors import excerpt
from referee.engine.files.text import single_spaced
from referee.engine.files.writing import FileNames
from referee.proxy.intake import Environment

_LEFT_OUT = {"standing": "it needs the whole class", "manual": "the staff mark it"}


class Rubric(NamedTuple):
    course: Course
    title: str
    checks: Sequence[Check[Any]]
    late: LatePolicy | None = None
    skipped: Sequence[str] = ()  # A sentence for each visible check that one student cannot try.

    @property
    def file(self) -> RubricFile:
        return self.course.config.value

    @property
    def points(self) -> float:
        return round(sum(check.points for check in self.checks), 2)

    def programs(self) -> set[str]:
        return {check.program for check in self.checks if check.program is not None}

    def warnings(self) -> list[str]:
        return list(dict.fromkeys(line for check in self.checks for line in check.warnings))


def read_course(path: Path, flags: Mapping[str, Any] | None = None) -> Course:
    """`flags` are keys given on the command line."""
    config = read_config(path, RubricFile, flags)
    read_game(config, config.value)
    builder = read_builder(config)
    provided = "" if config.value.environment is None else _digest(builder.environment)
    return Course(config, builder, provided, environment_files(config, builder.environment))


def read_course_for_class(path: Path, flags: Mapping[str, Any]) -> Course:
    """Only a student's own work may run unconfined without being asked to."""
    course = read_course(path, flags)
    demand_sandbox(course.builder.tier, course.config.value.sandbox)
    return course


def load_rubric(course: Course) -> Rubric:
    """For a whole class."""
    _demand_starter(course)
    checks = [_check(course, *entry) for entry in _entries(course.config)]
    return Rubric(course, _title(course), checks, read_late_policy(course.config))


def load_for_one_student(course: Course, hidden: bool) -> Rubric:
    """The files of the checks that are left out need not exist.

    With `hidden` it is for the staff's autograder, which must have every reference bot.
    """
    checks, skipped = [], []
    if hidden:
        _demand_starter(course)
    for index, options, folder in _entries(course.config):
        if options.hidden and not hidden:
            continue
        why = left_out(options)
        try:
            checks += [] if why else [_check(course, index, options, folder)]
        except MissingOpponent as missing:
            if hidden:
                raise
            why = f"it plays against {missing.spec}, which you do not have or which cannot run here"
        if why and not options.hidden:
            skipped.append(f"'{options.name}' ({options.points:g} points) is skipped: {why}.")
    if not checks:
        message = " ".join(["no check here can be tried on one submission.", *skipped])
        raise course.config.error(("checks",), message.removesuffix("."))
    return Rubric(course, _title(course), checks, skipped=skipped)


def left_out(check: CheckOptions) -> str | None:
    """Why it cannot be tried on one submission, if so."""
    return _LEFT_OUT.get(check.kind)


def _check(course: Course, index: int, options: CheckOptions, folder: str) -> Check[Any]:
    return KINDS[options.kind](course, index, options, folder)


def _entries(config: Config[RubricFile]) -> Iterator[tuple[int, CheckOptions, str]]:
    """Each check's place in the file, its options, and the folder for its files in feedback."""
    if not config.value.checks:
        raise config.error(("checks",), "the rubric has no 'checks'")
    seen, folders = set(), FileNames(taken=[FOLDER, ENVIRONMENT_FOLDER])
    for index, entry in enumerate(config.value.checks):
        for options in entry.over(config.value).parts():
            if options.name.casefold() in seen:
                message = f"two checks are called '{excerpt(options.name)}'; rename one"
                raise config.error(("checks", index, "name"), message)
            seen.add(options.name.casefold())
            yield index, options, folders.new(options.name.lower())


def _title(course: Course) -> str:
    config, file = course.config, course.config.value
    return single_spaced(file.title or "") or f"{read_game(config, file).name.capitalize()} bot"


def _demand_starter(course: Course) -> None:
    if (named := course.config.value.starter) and not course.config.path(named).exists():
        raise course.config.error(("starter",), f"there is no file or folder '{excerpt(named)}'")


def _digest(environment: Environment) -> str:
    files = filter(None, (environment.requirements, *environment.jars))
    contents = [hashlib.sha256(path.read_bytes()).hexdigest() for path in files]
    inside = (path for folder in environment.folders for path in sorted(folder.rglob("*")))
    stamps = [(path, path.lstat().st_size, path.lstat().st_mtime) for path in inside]
    later = (environment.call, environment.share_rules)  # Bots' own digests cover the overlay.
    added = later if later != ("", None) else ()  # So that version 1.0's trials are found.
    return digest(contents, stamps, environment.tools, environment.languages, *added)

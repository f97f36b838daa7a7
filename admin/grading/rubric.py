"""A rubric, read and checked in full before any student's code runs."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from referee.admin.grading.checks import KINDS
from referee.admin.grading.checks.base import Check, Course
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


class Rubric(NamedTuple):
    course: Course
    title: str
    checks: Sequence[Check[Any]]
    late: LatePolicy | None = None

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
    return Course(config, builder, provided)


def read_course_for_class(path: Path, flags: Mapping[str, Any]) -> Course:
    """Only a student's own work may run unconfined without being asked to."""
    course = read_course(path, flags)
    demand_sandbox(course.builder.tier, course.config.value.sandbox)
    return course


def load_rubric(course: Course) -> Rubric:
    """For a whole class."""
    return _load(course, lambda check: True)._replace(late=read_late_policy(course.config))


def load_for_one_student(course: Course, hidden: bool) -> Rubric:
    """The files of the checks that are left out need not exist."""
    rubric = _load(course, lambda check: not needs_class(check) and (hidden or not check.hidden))
    if not rubric.checks:
        raise course.config.error(("checks",), "no check here can be tried on one submission")
    return rubric


def needs_class(check: CheckOptions) -> bool:
    return check.kind == "standing"


def _load(course: Course, wanted: Callable[[CheckOptions], bool]) -> Rubric:
    config, file = course.config, course.config.value
    if not file.checks:
        raise config.error(("checks",), "the rubric has no 'checks'")
    folders = FileNames(taken=[FOLDER])
    checks = [
        KINDS[options.kind](course, index, options.over(file), folders.new(options.name.lower()))
        for index, options in _distinct(config)
        if wanted(options)
    ]
    title = single_spaced(file.title or "") or f"{read_game(config, file).name.capitalize()} bot"
    return Rubric(course, title, checks)


def _distinct(config: Config[RubricFile]) -> Iterator[tuple[int, CheckOptions]]:
    seen = set()
    for index, options in enumerate(config.value.checks):
        if options.name.casefold() in seen:
            message = f"two checks are called '{excerpt(options.name)}'; rename one"
            raise config.error(("checks", index, "name"), message)
        seen.add(options.name.casefold())
        yield index, options


def _digest(environment: Environment) -> str:
    files = filter(None, (environment.requirements, *environment.jars))
    contents = [hashlib.sha256(path.read_bytes()).hexdigest() for path in files]
    inside = (path for folder in environment.folders for path in sorted(folder.rglob("*")))
    stamps = [(path, path.lstat().st_size, path.lstat().st_mtime) for path in inside]
    return digest(contents, stamps, environment.tools, environment.languages)

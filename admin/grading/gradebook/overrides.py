"""The overrides file: what the instructor has settled by hand."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from referee.admin.classlist.join import Class
from referee.admin.classlist.overrides_file import build_keys, each_row, with_bot_overrides
from referee.admin.grading.checks.base import Course
from referee.admin.grading.late import Extension
from referee.admin.grading.marks import Mark, points_text
from referee.admin.grading.rubric import Rubric
from referee.admin.grading.rubric_file import TesterOptions
from referee.engine.files.csv_file import CsvRow
from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import single_spaced
from referee.engine.files.units import parse_date

MANUAL = "manual"  # The kind of check whose points come from this file.
BY_THE_STAFF = "Marked by the staff."  # The reason for such points, if no other is given.

_FEST = "fest"  # Under `check`, it stands for the admin that a fest runs.
# Three decimals are refused, because 1.234 may mean a thousand.
_NUMBER = re.compile(r"\d{1,7}(?:[.,]\d{0,2})?|[.,]\d{1,2}|\d(?:[.,]\d+)?[Ee][-+]0\d")
_SPAN = re.compile(r"(\d{1,4}(?:[.,]\d{1,2})?) ?(d|days?|h|hours?|)", re.IGNORECASE)


class SetPoints(NamedTuple):
    points: float | None  # None is excused.
    reason: str


@dataclass
class Overrides:
    """For one student."""

    checks: dict[str, SetPoints] = field(default_factory=dict)
    total: SetPoints | None = None
    extension: Extension | None = None
    extended_for: str = field(default="", compare=False)  # The extension's reason.
    mended_for: str = ""  # Why the file says how to build or run the work.

    def applied(self, check: str, mark: Mark) -> Mark:
        given = self.checks.get(check)
        return mark._replace(score=given.points, override=given.reason) if given else mark


def read_overrides(path: Path, rubric: Rubric, group: Class) -> dict[str, Overrides]:
    """By student. Of two rows about the same thing, the lower one counts."""
    overrides: dict[str, Overrides] = defaultdict(Overrides)
    each_row(path, group, lambda row, student: _apply(row, rubric, overrides[student.name]))
    return dict(overrides)


def with_build_overrides(path: Path, course: Course, group: Class) -> Class:
    testers = (check for check in course.config.value.checks if isinstance(check, TesterOptions))
    admins = {_FEST: admin_command(course)} | {_key(check.name): check.run for check in testers}
    return with_bot_overrides(path, group, admins)


def admin_command(course: Course) -> str:
    """What starts a student's admin in a fest."""
    file = course.config.value
    usual = (check.run for check in file.checks if isinstance(check, TesterOptions))
    return file.fest.run or next(usual, str(TesterOptions.model_fields["run"].default))


def _key(check: str) -> str:
    return single_spaced(check).casefold()


def _apply(row: CsvRow, rubric: Rubric, overrides: Overrides) -> None:
    keys = "check", "points", "extension", "reason"
    name, points, extension, reason = (row.cells.get(key, "") for key in keys)
    check = next((check for check in rubric.checks if _key(check.name) == _key(name)), None)
    builds = build_keys(row)
    if check and check.options.kind == MANUAL and not (extension or builds):
        reason = reason or BY_THE_STAFF
    elif not reason:
        raise InputError("give a 'reason': it is the record of why this mark was changed")
    elif not (points or extension or builds):
        raise InputError(
            "give either 'points', an 'extension', or a command under 'run' or 'build'"
        )
    known = check or _key(name) in ("", "total") or (_key(name) == _FEST and not points)
    if (points or builds) and not known:
        hint = suggest(name, [check.name for check in rubric.checks])
        raise InputError(f"no check is called '{excerpt(name)}'; {hint}")
    if extension:
        overrides.extension, overrides.extended_for = _extension(extension, rubric), reason
    if builds:
        overrides.mended_for = reason
    if points and check:
        if (score := _points(points)) > check.points:
            raise InputError(f"'{check.name}' has only {points_text(check.points)} points")
        overrides.checks[check.name] = SetPoints(score, reason)
    elif points:
        excused = points.casefold() in ("ex", "excused")
        overrides.total = SetPoints(None if excused else _points(points), reason)


def _points(text: str) -> float:
    if not _NUMBER.fullmatch(text):
        advice = "write the new score, without a sign and with at most two decimals"
        raise InputError(f"'{excerpt(text)}' is not a number of points; {advice}")
    return round(float(text.replace(",", ".")), 2)


def _extension(text: str, rubric: Rubric) -> Extension:
    if span := _SPAN.fullmatch(text):
        hours = 1 if span[2].lower().startswith("h") else 24
        return timedelta(hours=float(span[1].replace(",", ".")) * hours)
    if not (rubric.late and rubric.late.due):
        advice = "write it like 2d or 36h, or give the rubric a 'due' date under 'late'"
        raise InputError(f"'{excerpt(text)}' is not a length of time; {advice}")
    return parse_date(text, rubric.late.zone)

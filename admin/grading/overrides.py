"""The overrides file: what the instructor has settled by hand."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from referee.admin.classlist.join import Class, Directory
from referee.admin.grading.late import Extension
from referee.admin.grading.marks import Mark, points_text
from referee.admin.grading.rubric import Rubric
from referee.engine.files.csv_file import CsvRow, read_csv
from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import single_spaced
from referee.engine.files.units import parse_date

_TITLES = {
    "student": ("student", "name", "team"),
    "check": ("check",),
    "points": ("points", "score"),
    "extension": ("extension",),
    "reason": ("reason",),
}
# Three decimals are refused, because 1.234 may mean a thousand.
_NUMBER = re.compile(r"\d{1,7}(?:[.,]\d{0,2})?|[.,]\d{1,2}|\d[.,]\d+[Ee][-+]0\d")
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

    def applied(self, check: str, mark: Mark) -> Mark:
        given = self.checks.get(check)
        return mark._replace(score=given.points, override=given.reason) if given else mark


def read_overrides(path: Path, rubric: Rubric, students: Class) -> dict[str, Overrides]:
    """By student. Of two rows about the same thing, the lower one counts."""
    table = read_csv(path, _TITLES, ["student"])
    rows = students.students
    labels = [(s.name, "" if s.handin is None else students.handins[s.handin].name) for s in rows]
    directory = Directory([student.person for student in rows], labels)
    overrides: dict[str, Overrides] = defaultdict(Overrides)
    for row in table.rows():
        try:
            if not (who := row.cells["student"]):
                raise InputError("this row names nobody; give each row its 'student'")
            if not (places := directory.named(who)):
                hint = suggest(who, [student.name for student in rows])
                raise InputError(f"'{excerpt(who)}' is not exactly one student or team; {hint}")
            for place in places:
                _apply(row, rubric, overrides[rows[place].name])
        except InputError as error:
            raise table.source.error(error.message, row.line) from None
    return dict(overrides)


def _apply(row: CsvRow, rubric: Rubric, overrides: Overrides) -> None:
    keys = "check", "points", "extension", "reason"
    name, points, extension, reason = (row.cells.get(key, "") for key in keys)
    if not reason:
        raise InputError("give a 'reason': it is the record of why this mark was changed")
    if not (points or extension):
        raise InputError("give either 'points' or an 'extension'")
    if extension:
        overrides.extension, overrides.extended_for = _extension(extension, rubric), reason
    if not points:
        return
    checks = {single_spaced(check.name).casefold(): check for check in rubric.checks}
    if check := checks.get(name.casefold()):
        score = _points(points)
        if score > check.points:
            raise InputError(f"'{check.name}' has only {points_text(check.points)} points")
        overrides.checks[check.name] = SetPoints(score, reason)
    elif name.casefold() in ("", "total"):
        excused = points.casefold() in ("ex", "excused")
        overrides.total = SetPoints(None if excused else _points(points), reason)
    else:
        hint = suggest(name, [check.name for check in rubric.checks])
        raise InputError(f"no check is called '{excerpt(name)}'; {hint}")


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

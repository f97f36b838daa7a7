"""The roster: a plain list, or one exported from Canvas, Moodle or GitHub Classroom."""

import re
from datetime import timedelta
from pathlib import Path

from referee.admin.classlist.handin import Person
from referee.engine.files.csv_file import CsvFile, CsvRow, read_csv
from referee.engine.files.errors import excerpt

_TITLES = {
    "name": ("name", "student", "full name", "student name"),
    "first": ("first name", "given name", "first"),
    "last": ("last name", "surname", "family name", "last"),
    "id": ("id",),
    "canvas_id": ("canvas id", "canvas user id"),
    "student_id": ("student id", "sid", "id number", "student number"),
    "sis_id": ("sis user id",),
    "login": ("login", "username", "login id", "handle"),
    "sis_login": ("sis login id",),
    "email": ("email", "email address"),
    "section": ("section", "sections"),
    "team": ("team", "team name", "group", "group name"),
    "github": ("github", "github username"),
    "identifier": ("identifier",),
    "status": ("status",),
    "graded_at": ("last modified (grade)",),
}
_NAMING = ("name", "last", "identifier", "login", "email", "github", "student_id", "id")
_UNIQUE = ("canvas_id", "student_id", "login", "email", "github", "participant")
_NOT_STUDENTS = re.compile(r"points possible.*|student, test|test student|total", re.IGNORECASE)
_NO_VALUE = ("-", "–", "—", "n/a", "#n/a", "null")
_PARTICIPANT = re.compile(r"participant ?(\d+)", re.IGNORECASE)
_OVERDUE = re.compile(r"((?:\d{1,5} (?:day|hour|min|sec)s? )+)late\b")
_SECONDS = {"day": 86400, "hour": 3600, "min": 60, "sec": 1}


def read_roster(path: Path) -> list[Person]:
    table = read_csv(path, _TITLES, _NAMING)
    people: dict[Person, None] = {}
    lines: dict[tuple[str, str], int] = {}
    for row in table.rows():
        person = _person(table, row)
        if not person.name or _NOT_STUDENTS.fullmatch(person.name) or person in people:
            continue
        people[person] = None
        for field in _UNIQUE:
            value = getattr(person, field).casefold()
            if value and (first := lines.setdefault((field, value), row.line)) != row.line:
                what = f"the {field.replace('_', ' ')} '{excerpt(value)}'"
                raise table.source.error(f"{what} is also on line {first}", row.line)
    if not people:
        raise table.source.error("the roster lists nobody")
    return list(people)


def _person(table: CsvFile, row: CsvRow) -> Person:
    cells = dict.fromkeys(_TITLES, "")
    cells |= {key: text for key, text in row.cells.items() if text.lower() not in _NO_VALUE}
    for field in ("id", "canvas_id", "student_id", "sis_id"):
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", cells[field], re.IGNORECASE):
            problem = f"a spreadsheet has rounded the id {cells[field]}; format the column as text"
            raise table.source.error(problem, row.line)
        cells[field] = _whole(cells[field])
    # Only in Canvas's own export is a column called ID sure to hold Canvas's id.
    from_canvas = "sis_id" in table.columns or "sis_login" in table.columns
    participant = _PARTICIPANT.fullmatch(cells["identifier"])
    full_name = cells["name"] or f"{cells['first']} {cells['last']}".strip()
    return Person(
        name=full_name or next(filter(None, (cells[field] for field in _NAMING)), ""),
        canvas_id=cells["canvas_id"] or (cells["id"] if from_canvas else ""),
        student_id=cells["student_id"] or cells["sis_id"] or ("" if from_canvas else cells["id"]),
        login=cells["login"] or cells["sis_login"],
        email=cells["email"],
        section=cells["section"],
        team=cells["team"],
        github=cells["github"].removeprefix("@"),
        participant=participant[1] if participant else "",
        identifier="" if participant else cells["identifier"],
        graded_at=cells["graded_at"],
        overdue=_overdue(cells["status"]),
    )


def _whole(text: str) -> str:
    """An id that a spreadsheet took for a number: 48213.0 or 48,213."""
    if number := re.fullmatch(r"(\d+|\d{1,3}(?:[,. ']\d{3})+)(?:[.,]00?)?", text):
        return re.sub(r"\D", "", number[1])
    return text


def _overdue(status: str) -> timedelta | None:
    """From a status such as `Submitted for grading - 1 day 2 hours late`."""
    if not (found := _OVERDUE.search(status)):
        return None
    parts = re.findall(r"(\d+) (day|hour|min|sec)", found[1])
    return timedelta(seconds=sum(int(number) * _SECONDS[unit] for number, unit in parts))

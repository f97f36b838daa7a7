"""The roster: a plain list, or a course system's own export."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from referee.admin.classlist import worksheet
from referee.admin.classlist.handin import Person
from referee.engine.files.csv_file import CsvFile, CsvRow, read_csv
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.text import folded, single_spaced

_IN_ENGLISH = {
    "name": ("name", "student", "full name", "student name"),
    "first": ("first name", "given name", "first"),
    "last": ("last name", "surname", "family name", "last"),
    "id": ("id",),
    "canvas_id": ("canvas id", "canvas user id"),
    "student_id": ("student id", "sid", "id number", "student number", "org defined id"),
    "sis_id": ("sis user id",),
    "login": ("login", "username", "login id", "handle"),
    "sis_login": ("sis login id",),
    "email": ("email", "email address"),
    "section": ("section", "sections"),
    "team": ("team", "team name", "group", "group name"),
    "github": ("github", "github username"),
    "identifier": ("identifier",),
    "submission": ("submission",),
    "line_end": ("end-of-line indicator",),
}
_TITLES = {
    field: (*_IN_ENGLISH.get(field, ()), *worksheet.TITLES.get(field, ()))
    for field in (*_IN_ENGLISH, *worksheet.TITLES)
}
_NAMING = ("name", "last", "identifier", "login", "email", "github", "student_id", "id")
_UNIQUE = ("canvas_id", "student_id", "login", "email", "github", "participant")
_NOT_STUDENTS = re.compile(r"points possible.*|student, test|test student|total", re.IGNORECASE)
_NO_VALUE = ("-", "–", "—", "n/a", "#n/a", "null")
_WORKSHEET_COLUMNS = 6  # At least.
_OTHER_LANGUAGE = f"Moodle's worksheet is read in {worksheet.LANGUAGES}; {worksheet.IN_ENGLISH}"


class Roster(NamedTuple):
    people: Sequence[Person] = ()
    header: Sequence[str] = ()
    headings: Mapping[str, str] = {}  # By field, as the file words them.
    maximum: float | None = None  # The highest grade that Moodle takes.


def read_roster(path: Path) -> Roster:
    try:
        table = read_csv(path, _TITLES, _NAMING)
    except InputError as error:
        hint = f". If it is in another language: {_OTHER_LANGUAGE}" if error.line == 1 else ""
        raise InputError(error.message + hint, error.file, error.line) from None
    if not _is_worksheet(table):  # In a list of one's own, `Gruppe` or `Note` may mean anything.
        table = table._replace(columns=_plain_columns(table))
    rows = list(table.rows())
    if _is_foreign_worksheet(table):
        raise table.source.error(
            f"these headings are not known. {_OTHER_LANGUAGE}", table.header_line
        )
    people = _people(table, rows)
    headings = {field: table.header[index] for field, index in table.columns.items()}
    headings.setdefault("identifier", headings.get("id", "Identifier"))
    most = re.fullmatch(r"(\d{1,7})[.,](\d+)", rows[0].cells.get("maximum", ""))
    return Roster(people, table.header, headings, float(".".join(most.groups())) if most else None)


def _is_worksheet(table: CsvFile) -> bool:
    places = {table.columns[field] for field in ("identifier", "id") if field in table.columns}
    cells = (cell for _, row in table.records() for at, cell in enumerate(row) if at in places)
    return any(worksheet.participant_number(single_spaced(cell)) for cell in cells)


def _plain_columns(table: CsvFile) -> dict[str, int]:
    in_english = {folded(title) for titles in _IN_ENGLISH.values() for title in titles}
    return {
        field: index
        for field, index in table.columns.items()
        if field in ("name", "email", "identifier", "status")
        or folded(table.header[index]) in in_english
    }


def _is_foreign_worksheet(table: CsvFile) -> bool:
    """Its rows start like `Deelnemer 12` and have a maximum grade, but no column is a name."""
    rows = [cells for line, cells in table.records() if line > table.header_line and any(cells)]
    return (
        bool(rows)
        and not table.columns.keys() & {"name", "last"}
        and all(
            re.fullmatch(r"\D{3,}\d+", cells[0])
            and not worksheet.participant_number(cells[0])
            and any(re.fullmatch(r"\d+[.,]00", cell) for cell in cells)
            and len(cells) >= _WORKSHEET_COLUMNS
            for cells in rows
        )
    )


def _people(table: CsvFile, rows: Sequence[CsvRow]) -> list[Person]:
    people: dict[Person, None] = {}
    lines: dict[tuple[str, str], int] = {}
    for row in rows:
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
    for field in ("student_id", "login"):  # Brightspace marks them as text.
        cells[field] = cells[field].removeprefix("#")
    record = next(filter(worksheet.participant_number, (cells["identifier"], cells["id"])), "")
    if record == cells["id"]:  # As a German worksheet calls that column.
        cells |= {"id": "", "identifier": record or cells["identifier"]}
    for field in ("id", "canvas_id", "student_id", "sis_id"):
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", cells[field], re.IGNORECASE):
            problem = f"a spreadsheet has rounded the id {cells[field]}; format the column as text"
            raise table.source.error(problem, row.line)
        cells[field] = _whole(cells[field])
    # Only in Canvas's own export is a column called ID sure to hold Canvas's id.
    from_canvas = "sis_id" in table.columns or "sis_login" in table.columns
    full_name = cells["name"] or f"{cells['first']} {cells['last']}".strip()
    return Person(
        name=full_name or next(filter(None, (cells[field] for field in _NAMING)), ""),
        canvas_id=cells["canvas_id"] or (cells["id"] if from_canvas else ""),
        student_id=cells["student_id"] or cells["sis_id"] or ("" if from_canvas else cells["id"]),
        login=cells["login"] or cells["sis_login"],
        email=cells["email"],
        section=cells["section"],
        team=re.sub(r"^(\d+)[.,]0$", r"\1", cells["team"]),  # Or team 1.0 would pass for team 10.
        github=cells["github"].removeprefix("@"),
        participant=worksheet.participant_number(record),
        identifier="" if record else cells["identifier"],
        submission=cells["submission"],
        record=record,
        graded_at=cells["graded_at"],
        state=worksheet.state_of(cells["status"]) if record else "",
        overdue=worksheet.overdue_by(cells["status"]),
    )


def _whole(text: str) -> str:
    """An id that a spreadsheet took for a number: 48213.0 or 48,213."""
    if number := re.fullmatch(r"(\d+|\d{1,3}(?:[,. ']\d{3})+)(?:[.,]00?)?", text):
        return re.sub(r"\D", "", number[1])
    return text

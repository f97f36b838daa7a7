"""The CSV files: ours, and each course system's. An ungraded student's cell is left empty."""

import re
from collections.abc import Iterator

from referee.admin.classlist.worksheet import is_blind
from referee.admin.grading.gradebook.grades import EXCUSED, Grade, Gradebook
from referee.engine.files.csv_file import csv_text
from referee.engine.files.errors import excerpt

_IGNORED_BY_CANVAS = re.compile(r"\b(Current|Final|Override) (Score|Points|Grade)")
_CANVAS_HEADER = "Student", "ID", "SIS User ID", "SIS Login ID", "Section"
_WORKSHEET_HEADINGS = {
    "identifier": "Identifier",
    "name": "Full name",
    "grade": "Grade",
    "graded_at": "Last modified (grade)",
    "comments": "Feedback comments",
}


def grades_csv(book: Gradebook) -> str:
    checks = [check.name for check in book.rubric.checks]
    header = "name", "total", "status", *checks, "late_penalty", "id", "team", "submission", "notes"
    lucky = any(grade.interval for grade in book.grades)
    rows = [
        (
            *(grade.name, number(grade.total), grade.status),
            *(number(mark.score) for mark in grade.marks),
            number(grade.penalty and round(grade.penalty.share, 6)),
            grade.student.person.student_id or grade.student.person.canvas_id,
            grade.student.person.team,
            grade.work and grade.work.handin.name,
            " ".join(grade.remarks()),
            *(map(number, grade.interval or (None, None)) if lucky else ()),
        )
        for grade in book.grades
    ]
    return csv_text([(*header, *(("total_low", "total_high") if lucky else ())), *rows])


def canvas_csv(book: Gradebook) -> str:
    title = _IGNORED_BY_CANVAS.sub(r"\1-\2", book.rubric.title)
    rows: list[tuple[object, ...]] = [
        (*_CANVAS_HEADER, title),
        ("Points Possible", "", "", "", "", number(book.rubric.points)),
    ]
    for grade in book.grades:
        person = grade.student.person
        if grade.student.matched or person.canvas_id:
            ids = person.canvas_id, person.student_id, person.login
            score = "EX" if grade.status == EXCUSED else number(grade.total)
            rows.append((person.name, *ids, person.section, score))
    return csv_text(rows)


def moodle_csv(book: Gradebook) -> str:
    """Without the work that matched nobody, since one unknown user fails the whole import."""
    title = book.rubric.title
    header = "Full name", "ID number", "Username", "Email address", title, f"{title} (feedback)"
    rows = [
        (p.name, p.student_id, p.login, p.email, number(grade.total), _comment(book, grade))
        for grade in book.grades
        if grade.student.matched
        for p in [grade.student.person]
    ]
    return csv_text([header, *rows])


def moodle_worksheet(book: Gradebook) -> str | None:
    """The offline grading worksheet, in the words of the one that served as the roster.

    Moodle skips a row whose date is before its own last change, so a regrade dates its changes.
    """
    own = book.roster.headings if any(p.record for p in book.roster.people) else {}
    header = [own.get(field, usual) for field, usual in _WORKSHEET_HEADINGS.items()]
    rows = [
        (
            p.record,
            p.name,
            number(g.total),
            book.changed_at.get(g.name, p.graded_at),
            _comment(book, g),
        )
        for g in book.grades
        if (p := g.student.person).record and (g.student.matched or not own)
    ]
    return csv_text([header, *rows]) if rows else None


def blackboard_csv(book: Gradebook) -> str | None:
    """Any further column would become a column of grades. One without its id is made anew."""
    columns = [cell for cell in book.roster.header if re.search(r"\|\s*\d+$", cell)]
    if not (columns or _comes_from(book, "blackboard")):
        return None
    title = book.rubric.title
    column = next(
        (c for c in columns if re.split(r" ?[\[|]", c)[0].casefold() == title.casefold()), title
    )
    rows = [(g.student.person.login, number(g.total)) for g in book.grades if g.student.matched]
    return csv_text([("Username", column), *(row for row in rows if row[0])], quote_all=True)


def brightspace_csv(book: Gradebook) -> str | None:
    """Its download has neither of the ids that its import wants, so they come from the roster."""
    if not ("line_end" in book.roster.headings or _comes_from(book, "brightspace")):
        return None
    header = (
        "OrgDefinedId",
        "Username",
        f"{book.rubric.title} Points Grade",
        "End-of-Line Indicator",
    )
    rows = [
        (p.student_id, p.login, number(grade.total), "#")
        for grade in book.grades
        if grade.student.matched and ((p := grade.student.person).student_id or p.login)
    ]
    return csv_text([header, *rows]) if rows else None


def upload_notices(book: Gradebook) -> Iterator[str]:
    """What would make an upload fail, or change less than it seems to."""
    points, most = book.rubric.points, book.roster.maximum
    # It may be a bonus, or a slip.
    if names := [grade.name for grade in book.grades if (grade.total or 0) > points]:
        yield f"An override puts the total above {points:g}: {'; '.join(names)}"
    if most and most > points:
        yield f"The rubric has {points:g} points, and Moodle's assignment is out of {most:g}."
    elif most and (most < points or names):
        yield f"The rubric has {points:g} points, and Moodle skips any total above its {most:g}."
    people = [(g.name, g.student.person) for g in book.grades if g.student.matched]
    if _comes_from(book, "moodle") and not all(person.record for _, person in people):
        unknown = excerpt("; ".join(name for name, person in people if not person.record))
        yield (
            f"Not in moodle-worksheet.csv: {unknown}. A folder's number may be a group's, so give "
            "the assignment's grading worksheet as --roster to get a row for everyone."
        )
    if not book.roster.people and any(p.record and not is_blind(p.name) for _, p in people):
        yield (
            "moodle-worksheet.csv takes each folder for one student's, going by the names. If they "
            "are groups', do not upload it: give the assignment's grading worksheet as --roster."
        )
    if book.changed_at and moodle_worksheet(book):
        yield (
            "moodle-worksheet.csv dates each changed mark, so that Moodle takes it. If it "
            "skips one, allow it to update records that were modified more recently."
        )
    if _comes_from(book, "brightspace") and not brightspace_csv(book):
        yield "brightspace.csv needs a roster with usernames, such as the gradebook's export."


def _comes_from(book: Gradebook, system: str) -> bool:
    return any(grade.work and grade.work.handin.system == system for grade in book.grades)


def number(value: float | None) -> float | None:
    return int(value) if value is not None and value == int(value) else value


def _comment(book: Gradebook, grade: Grade) -> str:
    """Moodle shows it as HTML, so it holds our own words only."""
    if grade.total is None:
        return "Excused." if grade.status == EXCUSED else "Not graded yet."
    if not grade.work:
        return "Nothing was handed in."
    late = f" {grade.penalty.reason}" if grade.penalty else ""
    return f"{number(grade.total)} of {number(book.rubric.points)}.{late} See the feedback page."

"""The CSV files: ours, Canvas's and Moodle's. An ungraded student's cell is left empty."""

import re

from referee.admin.grading.gradebook import EXCUSED, Grade, Gradebook
from referee.engine.files.csv_file import csv_text

_IGNORED_BY_CANVAS = re.compile(r"\b(Current|Final|Override) (Score|Points|Grade)")
_CANVAS_HEADER = "Student", "ID", "SIS User ID", "SIS Login ID", "Section"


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
    """The offline grading worksheet, which goes by the numbers in Moodle's download."""
    header = "Identifier", "Full name", "Grade", "Last modified (grade)", "Feedback comments"
    rows = [
        (f"Participant {p.participant}", p.name, number(g.total), p.graded_at, _comment(book, g))
        for g in book.grades
        if (p := g.student.person).participant
    ]
    return csv_text([header, *rows]) if rows else None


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

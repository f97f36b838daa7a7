"""A person, and one piece of work as a download presents it."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from referee.proxy.intake import Override


class Person(NamedTuple):
    """Every field is text, and empty when unknown."""

    name: str
    canvas_id: str = ""
    student_id: str = ""
    login: str = ""
    email: str = ""
    section: str = ""
    team: str = ""
    github: str = ""
    participant: str = ""  # Moodle's number for this person in this assignment.
    identifier: str = ""  # GitHub Classroom's.
    graded_at: str = ""  # From Moodle's worksheet, which wants it back.
    overdue: timedelta | None = None  # From Moodle's worksheet.


class Handin(NamedTuple):
    name: str
    source: Path | Mapping[str, Path]
    people: tuple[Person, ...] = ()  # Whose it is, as far as the download says.
    system: str = ""  # "canvas", "moodle", "gradescope" or "classroom".
    return_name: str = ""  # The name under which Canvas takes feedback back.
    order: float | None = None  # Higher is later.
    submitted: datetime | None = None
    overdue: timedelta | None = None
    late: bool = False
    notes: tuple[str, ...] = ()
    problem: str | None = None  # Why it holds nothing to grade.
    override: Override = Override()  # The instructor's word on how to build and run its bot.
    commands: Mapping[str, str] = {}  # The instructor's for a second program, by the usual one.

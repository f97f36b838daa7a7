"""A person, and one piece of work as a download presents it."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from referee.proxy.intake import Override


class Person(NamedTuple):
    """A field is empty when unknown."""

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
    submission: str = ""  # The name of the work that the roster says is theirs.
    # The rest is from Moodle's worksheet.
    record: str = ""  # `Participant 12`, in the site's language. Never made of a group's number.
    graded_at: str = ""
    state: str = ""  # "submitted", "draft", or "none" for no submission.
    overdue: timedelta | None = None


class Hold(NamedTuple):
    """Why a student's work is not taken, which is no reason for a zero."""

    reason: str  # For the student.
    cure: str  # For the staff.


class Handin(NamedTuple):
    name: str
    source: Path | Mapping[str, Path]
    people: tuple[Person, ...] = ()  # Whose it is, as far as the download says.
    system: str = ""  # The name of a module in `systems`, or "classroom".
    number: str = ""  # The system's, for its author or its group.
    by_group: bool = False  # The system takes it for a group's, so all members see its feedback.
    return_name: str = ""  # The name under which Canvas takes feedback back.
    order: float | None = None  # Higher is later.
    submitted: datetime | None = None  # Without a zone, if the download names none.
    overdue: timedelta | None = None
    late: bool = False
    notes: tuple[str, ...] = ()  # For the student, on how the files were read.
    left_out: tuple[str, ...] = ()  # Each file that does not count, and why.
    guess: str = ""  # A choice of ours that may be wrong, so that it proves no zero.
    problem: str | None = None  # Why it holds nothing to grade.
    override: Override = Override()  # The instructor's word on how to build and run its bot.
    commands: Mapping[str, str] = {}  # The instructor's for a second program, by the usual one.
    extended_to: datetime | None = None  # A deadline of its own, given on a ladder.
    rejected: bool = False  # By a ladder, which accepted no other upload of the team's either.

    @property
    def label(self) -> str:
        """Tells it from a namesake's."""
        return f"{self.name} ({self.number})" if self.number else self.name

    def files(self) -> dict[str, Path]:
        """As they were handed in, by their paths in the work. Links are not followed."""
        source = self.source
        if not isinstance(source, Path):
            return dict(source)
        if not source.is_dir():
            return {source.name: source}
        inside = (path for path in source.rglob("*") if path.is_file() and not path.is_symlink())
        return {path.relative_to(source).as_posix(): path for path in sorted(inside)}

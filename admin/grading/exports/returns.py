"""The zips in which Canvas and Moodle take feedback back."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from referee.admin.grading.gradebook.grades import Grade

T = TypeVar("T")

CANVAS_ZIP, MOODLE_ZIP = "feedback-canvas.zip", "feedback-moodle.zip"


class Address(NamedTuple):
    archive: str
    name: str  # Of the file in it.


def own_address(grade: Grade) -> Address | None:
    """What takes a page to this student, and to no teammate."""
    person, handin = grade.student.person, grade.work and grade.work.handin
    if not handin or handin.by_group:
        return None
    if handin.system == "moodle" and person.participant:
        return _in_moodle(person.name, person.participant)
    if handin.return_name and handin.people[0].canvas_id in ("", person.canvas_id):
        return Address(CANVAS_ZIP, handin.return_name)
    return None


def group_addresses(grades: Sequence[Grade]) -> Iterator[tuple[Address, Grade]]:
    """A group gets one page, under the group's own number."""
    members = defaultdict(list)
    for grade in grades:
        if grade.work and grade.work.handin.by_group:
            members[grade.student.handin].append(grade)
    for grade in map(_team_grade, members.values()):
        assert grade.work
        handin = grade.work.handin
        if handin.system == "moodle" and handin.number:
            yield _in_moodle(handin.name, handin.number), grade
        elif handin.return_name:
            yield Address(CANVAS_ZIP, handin.return_name), grade


def _team_grade(members: Sequence[Grade]) -> Grade:
    """For a page that the whole team will see: without what was settled for only some of them."""
    first = members[0]
    if len(members) == 1:
        return first

    def shared(values: Sequence[T], otherwise: T) -> T:
        return values[0] if all(value == values[0] for value in values) else otherwise

    by_check = zip(*(grade.marks for grade in members), strict=True)
    name = first.student.person.team or " & ".join(grade.name for grade in members)
    if any(grade.total != first.total for grade in members):
        name += " (before changes for single members)"
    penalties = (grade.penalty for grade in members if grade.penalty and not grade.extended_for)
    return first._replace(
        student=first.student._replace(name=name),
        marks=[shared(*each) for each in zip(by_check, first.judged, strict=True)],
        penalty=shared([grade.penalty for grade in members], next(penalties, None)),
        settled=shared([grade.settled for grade in members], None),
        extended_for=shared([grade.extended_for for grade in members], ""),
    )


def _in_moodle(name: str, number: str) -> Address:
    name = re.sub(r"[_/\\]", " ", name)  # Moodle's number follows the first underscore.
    return Address(MOODLE_ZIP, f"{name}_{number}_assignsubmission_file_/feedback.html")

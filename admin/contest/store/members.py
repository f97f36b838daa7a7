"""Who is in each entrant, so that grading can find a student's."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from referee.admin.classlist.directory import Directory
from referee.admin.classlist.handin import Person

# Not Moodle's `participant`, which differs from one assignment to the next.
_IDENTITY = "name", "canvas_id", "student_id", "login", "email", "team", "github", "identifier"


def identity(person: Person) -> dict[str, str]:
    """What is stored of a member."""
    return {key: getattr(person, key) for key in _IDENTITY}


class Members:
    def __init__(
        self, stored: Mapping[str, Sequence[Mapping[str, Any]]], gone: Container[str]
    ) -> None:
        """`gone` are the entrants that are left out or withdrawn."""
        self._entrants = [name for name, people in stored.items() for _ in people]
        self._directory = Directory([Person(**each) for own in stored.values() for each in own])
        self._gone = gone

    def entrant_of(self, people: Iterable[Person]) -> str | None:
        """The one entrant that has any of these people. One that is gone is the last resort."""
        names = {self._entrants[at] for person in people for at in self._directory.same_as(person)}
        names = {name for name in names if name not in self._gone} or names
        return names.pop() if len(names) == 1 else None

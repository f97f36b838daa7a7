"""Gives each submission to its students. A doubtful match is no match, and is listed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from referee.admin.classlist.handin import Handin, Person
from referee.engine.files.text import folded
from referee.engine.files.writing import unused_name

_IDS = ("canvas_id", "participant", "student_id", "email")


class Student(NamedTuple):
    """One row of the grades."""

    name: str  # Unique in the class.
    person: Person
    handin: int | None  # Its place among the class's submissions.
    matched: bool = True  # False for work that the roster gives to nobody.


class Class(NamedTuple):
    students: Sequence[Student]
    handins: Sequence[Handin]
    notices: Sequence[str]


class Directory:
    """Finds people by anything that they go by, trying the more exact spellings first."""

    def __init__(self, people: Sequence[Person], extra: Sequence[Iterable[str]] = ()) -> None:
        """`extra` gives each person further names."""
        self.people = people
        self._index: dict[tuple[str, str], set[int]] = defaultdict(set)
        for place, person in enumerate(people):
            ids = (getattr(person, field) for field in _IDS if field != "participant")
            handles = {person.name, person.login, person.github, person.identifier, *ids}
            handles |= {*(extra[place] if extra else ())}
            loose = {folded(text) for text in (*handles, person.email.partition("@")[0])}
            # Moodle may write the group before the name.
            loose |= {folded(person.team) + text for text in _spellings(person.name)}
            keys = [(field, _plain(getattr(person, field))) for field in _IDS]
            keys += [("exact", text) for text in handles]
            keys += [("any case", _plain(text)) for text in handles]
            keys += [("loose", text) for text in loose | _spellings(person.name)]
            keys += [("exact team", person.team), ("team", folded(person.team))]
            for key in keys:
                if key[1]:
                    self._index[key].add(place)

    def named(self, text: str) -> list[int]:
        """One person, or all of a team. Empty if nobody fits, or if several do."""
        for key in (
            ("exact", text),
            ("exact team", text),
            ("any case", _plain(text)),
            ("team", folded(text)),
            ("loose", folded(text)),
        ):
            if found := sorted(self._index.get(key, ())):
                teams = {self.people[place].team.casefold() for place in found}
                return found if len(teams if "team" in key[0] else found) == 1 else []
        return []

    def same_as(self, person: Person) -> list[int]:
        keys = [(field, _plain(getattr(person, field))) for field in _IDS]
        if not any(other.canvas_id for other in self.people):  # A plain `id` may be Canvas's.
            by_id = self._index.get(("student_id", _plain(person.canvas_id)), set())
            if by_id and self.named(person.name) in ([], sorted(by_id)):
                return sorted(by_id)
        if found := next(filter(None, map(self._index.get, keys)), None):
            return sorted(found)
        named = self.named(person.name)
        return [] if len(named) == 1 and _differ(person, self.people[named[0]]) else named


def join(handins: Sequence[Handin], roster: Sequence[Person]) -> Class:
    students, notices = _by_roster(handins, roster) if roster else (_as_given(handins), [])
    used = sorted({student.handin for student in students if student.handin is not None})
    places = {old: new for new, old in enumerate(used)}
    kept = {place: handins[place] for place in used}
    for at, student in enumerate(students):
        if student.handin is not None:
            students[at] = student._replace(handin=places[student.handin])
            if overdue := student.person.overdue:
                kept[student.handin] = kept[student.handin]._replace(overdue=overdue)
    return Class(_told_apart(students), list(kept.values()), notices)


def _as_given(handins: Sequence[Handin]) -> list[Student]:
    return [
        Student(person.name, person, place)
        for place, handin in enumerate(handins)
        for person in handin.people or [Person(handin.name)]
    ]


def _by_roster(
    handins: Sequence[Handin], roster: Sequence[Person]
) -> tuple[list[Student], list[str]]:
    directory = Directory(roster)
    own: dict[int, list[int]] = defaultdict(list)  # By student, the work that names them.
    known = dict(enumerate(roster))
    strangers = []
    for place, handin in enumerate(handins):
        for person in handin.people or [Person(handin.name)]:
            owners = directory.same_as(person)
            for owner in owners:
                own[owner].append(place)
            if len(owners) == 1:
                known[owners[0]] = _filled(known[owners[0]], person)
            elif not owners:
                strangers.append(Student(person.name, person, place, matched=False))
    teams = defaultdict(list)
    for place, person in enumerate(roster):
        teams[person.team.casefold() or place].append(place)
    chosen: dict[int, int] = {}
    notices: list[str] = []
    for members in teams.values():
        chosen |= _choose(members, own, handins, roster, notices.append, strangers.append)
    students = [Student(person.name, person, chosen.get(at)) for at, person in known.items()]
    if missing := [student.name for student in students if student.handin is None]:
        notices.append(f"Handed in nothing: {'; '.join(missing)}")
    if strangers:
        names = "; ".join(student.name for student in strangers)
        notices.append(f"Matched nobody on the roster, or more than one: {names}")
    return students + strangers, notices


def _choose(
    members: Sequence[int],
    own: dict[int, list[int]],
    handins: Sequence[Handin],
    roster: Sequence[Person],
    notify: Callable[[str], None],
    set_aside: Callable[[Student], None],
) -> dict[int, int]:
    """The work that counts for each member of one team, or for one student alone."""
    offered = list(dict.fromkeys(place for member in members for place in own[member]))
    if len(offered) < 2:
        return {member: place for member in members for place in offered}
    who = roster[members[0]].team or roster[members[0]].name
    names = ", ".join(handins[place].name for place in offered)
    if all(handins[place].order is not None for place in offered):
        latest = max(offered, key=lambda place: handins[place].order or 0)
        notify(f"{who} handed in {names}. The latest counts: {handins[latest].name}")
        return dict.fromkeys(members, latest)
    chosen = {member: (own[member] or offered)[0] for member in members}
    notify(f"{who} handed in {names}, in an unknown order. Remove those that should not count.")
    for place in offered:
        if place not in chosen.values():
            set_aside(Student(handins[place].name, Person(handins[place].name), place, False))
    return chosen


def _spellings(name: str) -> set[str]:
    """A name folded with its words in every rotation, since systems put the surname anywhere."""
    words = [folded(word) for word in re.split(r"[\s,]+", name)]
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))} - {""}


def _plain(text: str) -> str:
    """Spreadsheets drop the zeros before a number."""
    return text.lstrip("0") if text.isdigit() else text.casefold()


def _differ(one: Person, other: Person) -> bool:
    pairs = ((one.canvas_id, other.canvas_id), (one.participant, other.participant))
    return any(a and b and a != b for a, b in (*pairs, (one.student_id, other.student_id)))


def _filled(person: Person, more: Person) -> Person:
    return person._replace(**{f: getattr(person, f) or getattr(more, f) for f in _IDS})


def _told_apart(students: Sequence[Student]) -> list[Student]:
    """Namesakes get an id after their name."""
    uses, taken, result = Counter(student.name for student in students), set[str](), []
    for student in students:
        name = student.name
        ids = filter(None, (getattr(student.person, field) for field in (*_IDS, "login")))
        if uses[name] > 1 and (detail := next(ids, None)):
            name = f"{name} ({detail})"
        taken.add(name := unused_name(name, taken, "{} ({})"))
        result.append(student._replace(name=name))
    return result

"""Who on a roster that is read again is who from before, and which team is which."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from referee.admin.classlist.directory import Directory
from referee.admin.classlist.handin import Person
from referee.engine.files.text import folded

_Search = Callable[[Directory, Person], list[int]]

_IDS = "email", "login", "canvas_id", "student_id", "github", "identifier"


class Group(NamedTuple):
    key: str
    name: str
    members: frozenset[int]  # People's ids.


def same_people(before: Mapping[int, Person], now: Sequence[Person]) -> dict[int, int]:
    """The id of each place in `now` that is known: by its whole row, by an id, or else by name.

    Whoever is in doubt is new, which is better than having somebody else's link.
    """
    rows = {person: at for at, person in before.items()}
    found = {place: rows.pop(person) for place, person in enumerate(now) if person in rows}
    by_ids: list[_Search] = [partial(_by_id, field) for field in _IDS]
    for search in [*by_ids, _by_name_in_team, _by_name]:
        ids = sorted(before.keys() - found.values())
        unknown = {place: person for place, person in enumerate(now) if place not in found}
        names = {folded(person.name) for person in unknown.values()}
        directory, claims = Directory([before[at] for at in ids]), dict[int, list[int]]()
        for place, person in unknown.items():
            if len(fits := search(directory, person)) == 1:
                # Where `id` numbers the rows, a new row gives everyone below it another's.
                was = folded(directory.people[fits[0]].name)
                if was == folded(person.name) or was not in names:
                    claims.setdefault(ids[fits[0]], []).append(place)
        found |= {places[0]: at for at, places in claims.items() if len(places) == 1}
    return found


def _by_id(field: str, directory: Directory, person: Person) -> list[int]:
    value = getattr(person, field)
    return directory.with_id(field, value) or [
        at for at in directory.named(value) if getattr(directory.people[at], field) == value
    ]


def _by_name_in_team(directory: Directory, person: Person) -> list[int]:
    mates = directory.team(person.team)
    fits = [at for at in mates if directory.people[at].name == person.name]
    return directory.unless_other(person, fits)


def _by_name(directory: Directory, person: Person) -> list[int]:
    return directory.unless_other(person, directory.called(person.name))


def same_teams(before: Mapping[int, Group], now: Sequence[Group]) -> dict[str, int]:
    """The id of each key in `now` that is known. Of teams that fit equally, the first is taken.

    Members count for more than the name, so that renumbering gives no team another's code.
    """
    tests: list[Callable[[Group, Group], object]] = [
        lambda old, new: old.key == new.key and old.members & new.members,
        lambda old, new: 2 * len(old.members & new.members) > len(old.members),
        lambda old, new: old.name == new.name and old.members & new.members,
        lambda old, new: old.key == new.key,
    ]
    found, free = dict[str, int](), dict(before)
    for test in tests:
        for new in now:
            fits = (at for at, old in free.items() if test(old, new))
            if new.key not in found and (team := next(fits, None)):
                found[new.key] = team
                del free[team]
    return found

"""Who on a roster that is read again is who from before, and which team is which."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from referee.admin.classlist.directory import Directory
from referee.admin.classlist.handin import Person

_IDS = "canvas_id", "student_id", "login", "email", "github", "identifier"


class Group(NamedTuple):
    key: str
    members: frozenset[int]  # People's ids.


def same_people(before: Mapping[int, Person], now: Sequence[Person]) -> dict[int, int]:
    """The id of each place in `now` that is known: by its whole row, by an id, or else by name."""
    found: dict[int, int] = {}

    def claim(search: Callable[[Directory, Person], list[int]], with_teams: bool = False) -> None:
        ids = sorted(before.keys() - found.values())
        known = [before[at] if with_teams else before[at]._replace(team="") for at in ids]
        directory, claims = Directory(known), dict[int, list[int]]()
        for place, person in enumerate(now):
            if place not in found and len(fits := search(directory, person)) == 1:
                claims.setdefault(ids[fits[0]], []).append(place)
        found.update({places[0]: at for at, places in claims.items() if len(places) == 1})

    rows = {person: at for at, person in before.items()}
    found |= {place: rows.pop(person) for place, person in enumerate(now) if person in rows}
    for field in _IDS:
        claim(_by_id(field))
    claim(_by_name_in_team, with_teams=True)
    claim(lambda directory, person: directory.unless_other(person, directory.called(person.name)))
    return found


def _by_id(field: str) -> Callable[[Directory, Person], list[int]]:
    return lambda directory, person: directory.with_id(field, getattr(person, field))


def _by_name_in_team(directory: Directory, person: Person) -> list[int]:
    mates = directory.team(person.team)
    fits = [at for at in mates if directory.people[at].name == person.name]
    return directory.unless_other(person, fits)


def same_teams(before: Mapping[int, Group], now: Sequence[Group]) -> dict[str, int]:
    """The id of each key in `now` that is known. Of teams that fit equally, the first is taken.

    Members count for more than the name, so that renumbering gives no team another's code.
    """
    tests: list[Callable[[Group, Group], object]] = [
        lambda old, new: old == new,
        lambda old, new: old.members == new.members,
        lambda old, new: old.key == new.key and old.members & new.members,
        lambda old, new: 2 * len(old.members & new.members) > len(old.members),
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

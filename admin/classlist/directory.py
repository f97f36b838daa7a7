"""Finds people on a roster by their ids and names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from referee.admin.classlist.handin import Person
from referee.engine.files.text import folded

IDS = ("canvas_id", "participant", "student_id", "email")
GROUP_WORDS = ("team", "group", "grupo", "equip")

_SHORTEST_WORD = 3  # A shorter one turns up inside other words by chance.


class Directory:
    """Each search tries the more exact spellings first, and gives places in `people`."""

    def __init__(self, people: Sequence[Person], extra: Sequence[Iterable[str]] = ()) -> None:
        """`extra` gives each person further names."""
        self.people = people
        self._words = [_words(person.name) for person in people]
        self._index: dict[tuple[str, str], set[int]] = defaultdict(set)
        for place, person in enumerate(people):
            ids = (getattr(person, field) for field in IDS if field != "participant")
            handles = {person.name, person.login, person.github, person.identifier, *ids}
            handles |= {*(extra[place] if extra else ())}
            spellings = _spellings(person.name)
            # Moodle before 4.1 writes the group before the name.
            spellings |= {folded(person.team) + text for text in spellings}
            loose = {folded(text) for text in (*handles, person.email.partition("@")[0])}
            keys = [(field, _plain(getattr(person, field))) for field in (*IDS, "login")]
            keys += [("exact", text) for text in handles]
            keys += [("any case", _plain(text)) for text in handles]
            keys += [("loose", text) for text in loose | spellings]
            keys += [("exact name", person.name), *(("name", text) for text in spellings)]
            if person.name in (person.login, person.email, person.student_id, person.identifier):
                keys += [("nameless", text) for text in loose]
            keys += [("exact team", person.team), ("team", folded(person.team))]
            for key in keys:
                if key[1]:
                    self._index[key].add(place)

    def named(self, text: str) -> list[int]:
        """One person, or all of a team. Empty if nobody fits, or if several do."""
        exact = ("exact", text), ("exact team", text), ("any case", _plain(text))
        return self._first(*exact, ("team", folded(text)), ("loose", folded(text)))

    def called(self, name: str) -> list[int]:
        """The one person who has this name, or who is listed only by a login that looks like it."""
        # Canvas's `leeann` may be Ann Lee or Lee Ann, but Moodle's `Ann Lee` is exact.
        return self._first(("exact name", name), ("name", folded(name)), ("nameless", folded(name)))

    def team(self, name: str) -> list[int]:
        return self._first(("exact team", name), ("team", folded(name)))

    def with_id(self, field: str, value: str) -> list[int]:
        """The one person who has it."""
        found = self._holders(field, value)
        return list(found) if len(found) == 1 else []

    def same_as(self, person: Person) -> list[int]:
        """By ids, which must not point to different people, or else by name."""
        if by_id := [found for f in IDS if (found := self._holders(f, getattr(person, f)))]:
            return sorted(set.intersection(*by_id))
        return self.unless_other(person, self.named(person.name))

    def unless_other(self, person: Person, found: list[int]) -> list[int]:
        """`found`, unless it is a namesake who has another id."""
        if len(found) != 1:
            return found
        for field in ("canvas_id", "participant", "student_id", "login"):
            one, other = getattr(person, field), getattr(self.people[found[0]], field)
            if one and other and _plain(one) != _plain(other):
                return []
        return found

    def is_name_of(self, name: str, place: int) -> bool:
        """Whether `name` is this person's, and no group's. One of them may lack a middle name."""
        text, own = folded(name), self._words[place]
        if place in self._index.get(("name", text), ()):
            return True
        rest, missing = text, 0
        for word in sorted(own, key=len, reverse=True):
            missing += word not in rest
            rest = rest.replace(word, "", 1)
        if not rest:
            return len(own) - missing >= 2
        if missing or len(text) - len(rest) < _SHORTEST_WORD:
            return False
        others = {word for words in self._words for word in words if len(word) >= _SHORTEST_WORD}
        return not any(word in rest for word in (*GROUP_WORDS, *others.difference(own)))

    def _holders(self, field: str, value: str) -> set[int]:
        found = self._index.get((field, _plain(value)), set())
        return {place for place in found if getattr(self.people[place], field) == value} or found

    def _first(self, *keys: tuple[str, str]) -> list[int]:
        for key in keys:
            if found := sorted(self._index.get(key, ())):
                teams = {self.people[place].team.casefold() for place in found}
                return found if len(teams if "team" in key[0] else found) == 1 else []
        return []


def _words(name: str) -> list[str]:
    return [word for word in map(folded, re.split(r"[\s,]+", name)) if word]


def _spellings(name: str) -> set[str]:
    """A name folded with its words in every rotation, since systems put the surname anywhere."""
    words = _words(name)
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))}


def _plain(text: str) -> str:
    """Spreadsheets drop the zeros before a number."""
    return text.lstrip("0") if text.isdigit() else text.casefold()

"""Whose each submission is, by the rules of the system that it came from."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from referee.admin.classlist.directory import Directory
from referee.admin.classlist.handin import Handin, Person
from referee.admin.classlist.worksheet import is_blind

# These give each person at most one submission, so two that fit one person are two people's.
_ONE_EACH = ("canvas", "moodle", "blackboard", "brightspace")


class Claim(NamedTuple):
    person: Person  # As the download has them.
    owners: Sequence[int]  # Places on the roster. Empty if nobody fits, or if several might.
    by_id: bool = False
    by_group: bool = False  # The name is a group's, or may be.
    stated: bool = False  # By the roster's `submission` column.


def find_claims(handins: Sequence[Handin], roster: Sequence[Person]) -> list[list[Claim]]:
    """By submission: a claim for each of the people whom it names."""
    finder = _Finder(handins, roster)
    claims = [
        [finder.claim(handin, person) for person in handin.people or [Person(handin.name)]]
        for handin in handins
    ]
    alone = [own for handin, own in zip(handins, claims, strict=True) if handin.system in _ONE_EACH]
    uses = Counter(place for (claim,) in alone if not claim.by_group for place in claim.owners)
    for own in alone:
        if not (own[0].by_id or own[0].by_group) and any(uses[at] > 1 for at in own[0].owners):
            own[0] = own[0]._replace(owners=[])
    return _as_the_roster_says(handins, roster, claims)


class _Finder:
    def __init__(self, handins: Sequence[Handin], roster: Sequence[Person]) -> None:
        self._directory = directory = Directory(roster)
        users = [person.canvas_id for handin in handins for person in handin.people]
        listed = sum(bool(directory.with_id("student_id", user)) for user in users)
        self._has_canvas_ids = any(person.canvas_id for person in roster)
        self._ids_are_canvas = 2 * listed > len(users)  # A column called `id` may hold them.
        self._has_logins = any(person.login for person in roster)
        # An assignment is for groups or it is not, so the names that agree vouch for the rest.
        agreeing = sum(self._is_participant(p) for handin in handins for p in handin.people)
        self._has_participants = 2 * agreeing > len(handins)

    def claim(self, handin: Handin, person: Person) -> Claim:
        match handin.system:
            case "canvas":
                return self._canvas(person)
            case "moodle":
                return self._moodle(person)
            case "blackboard":
                return self._blackboard(person)
            case "brightspace":
                return self._brightspace(person)
        return Claim(person, self._directory.same_as(person))

    def _canvas(self, person: Person) -> Claim:
        """A group's entry has the group's name and one member's id."""
        directory = self._directory
        field = "canvas_id" if self._has_canvas_ids else "student_id"
        if not (found := directory.with_id(field, person.canvas_id)):
            return self._by_name(person)
        own_name = directory.is_name_of(person.name, found[0])
        if not (self._has_canvas_ids or own_name):
            named = directory.named(person.name)
            if not self._ids_are_canvas or (named and found[0] not in named):
                return self._by_name(person)
        return Claim(person, found, by_id=True, by_group=not own_name)

    def _moodle(self, person: Person) -> Claim:
        """The number is a participant's or a group's, so it counts only if the name agrees."""
        directory = self._directory
        team = directory.team(person.name)
        if not person.participant:  # All who are in no group share it, and any may have made it.
            return Claim(person, team if len(team) == 1 else [], by_group=True)
        found = directory.with_id("participant", person.participant)
        if found and not team and (self._has_participants or self._is_participant(person)):
            return Claim(person, found, by_id=True)
        claim = self._by_name(person)
        # What fits only a login may be a group that is named after it.
        own_name = all(directory.is_name_of(person.name, at) for at in claim.owners)
        return claim._replace(by_group=claim.by_group or not own_name)

    def _is_participant(self, person: Person) -> bool:
        found = self._directory.with_id("participant", person.participant)
        return any(
            is_blind(person.name) or self._directory.is_name_of(person.name, at) for at in found
        )

    def _blackboard(self, person: Person) -> Claim:
        directory = self._directory
        if found := directory.with_id("login", person.login):
            return Claim(person, found, by_id=True)
        if team := directory.team(person.login):
            return Claim(person, team, by_group=True)
        by_name = self._by_name(person)
        if by_name.owners or self._has_logins:
            return by_name
        return Claim(person, directory.named(person.login))  # An id, or an e-mail address's start.

    def _brightspace(self, person: Person) -> Claim:
        """The name may follow a group's, or a login."""
        directory = self._directory
        before, _, name = person.name.rpartition(" - ")
        if (whole := self._by_name(person)).owners or not before:
            return whole
        member = directory.called(name)
        if team := directory.team(before):
            return Claim(person, team if set(member) <= set(team) else [], by_group=True)
        return Claim(person, member, by_group=directory.named(before) != member)

    def _by_name(self, person: Person) -> Claim:
        directory = self._directory
        one = directory.unless_other(person, directory.called(person.name))
        if team := directory.team(person.name):
            return Claim(person, team if set(one) <= set(team) else [], by_group=True)
        return Claim(person, one)


def _as_the_roster_says(
    handins: Sequence[Handin], roster: Sequence[Person], claims: list[list[Claim]]
) -> list[list[Claim]]:
    """Its `submission` column settles whose a piece of work is."""
    places: dict[str, set[int]] = {}
    for place, handin in enumerate(handins):
        for name in (handin.name, handin.label):
            places.setdefault(name.casefold(), set()).add(place)
    given = {
        at: min(found)
        for at, person in enumerate(roster)
        if len(found := places.get(person.submission.casefold(), set())) == 1
    }
    settled = []
    for place, own in enumerate(claims):
        own = [
            c._replace(owners=[at for at in c.owners if given.get(at, place) == place]) for c in own
        ]
        if owners := [at for at, work in given.items() if work == place]:
            # Moodle's number may be a group's, so feedback goes back under that very number.
            stated = Claim(
                Person(""), owners, by_group=handins[place].system == "moodle", stated=True
            )
            own = [*(claim for claim in own if claim.owners), stated]
        settled.append(own)
    return settled

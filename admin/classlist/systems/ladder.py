"""A ladder as a class list. It knows whose each upload is, so only people need to be matched."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from referee.admin.classlist.directory import IDS, Directory
from referee.admin.classlist.handin import Handin, Hold, Person

SYSTEM = "ladder"

WITHDRAWN = Hold(
    "the team is withdrawn from the ladder",
    "Enter it again, or give a total or 'excused' in the overrides file.",
)
WAITING = Hold(
    "the team's latest upload still waits for its verdict", "Let the ladder run until it has one."
)
NOT_ENROLLED = Hold(
    "nobody on the ladder's roster is known to be this student",
    "Put their team in a `submission` column of the roster, or give a total in the overrides file.",
)


class LadderTeam(NamedTuple):
    name: str
    people: Sequence[Person]
    handin: Handin | None = None
    hold: Hold | None = None


class Member(NamedTuple):
    person: Person
    team: int | None  # Its place among the teams. None for one who is not on the ladder.
    matched: bool = True


def members(teams: Sequence[LadderTeam], roster: Sequence[Person]) -> list[Member]:
    """Each person of the ladder, and of another `roster` if there is one.

    That roster gives the ids for the gradebook, and the ladder says who worked with whom.
    """
    enrolled = [Member(person, at) for at, team in enumerate(teams) for person in team.people]
    if not roster:
        return enrolled
    same = _same_people([member.person for member in enrolled], roster)
    by_name = {team.name.casefold(): at for at, team in enumerate(teams)}
    listed = [
        _as_listed(enrolled[same[place]], person)
        if place in same
        else Member(person, by_name.get(person.submission.casefold()))
        for place, person in enumerate(roster)
    ]
    others = sorted(set(range(len(enrolled))) - set(same.values()))
    return listed + [enrolled[at]._replace(matched=False) for at in others]


def _same_people(enrolled: Sequence[Person], roster: Sequence[Person]) -> dict[int, int]:
    """From places on the roster to those on the ladder. A doubtful match is no match."""
    directory, found = Directory([p._replace(team="") for p in roster]), defaultdict(list)
    unchanged = {person: place for place, person in enumerate(roster)}
    for at, person in enumerate(enrolled):
        # Moodle numbers its participants afresh for each assignment.
        places = directory.same_as(person._replace(participant=""))
        if person in unchanged or len(places) == 1:
            found[unchanged[person] if person in unchanged else places[0]].append(at)
    return {place: each[0] for place, each in found.items() if len(each) == 1}


def _as_listed(member: Member, listed: Person) -> Member:
    fields = (field for field in (*IDS, "login") if field != "participant")
    ids = {field: getattr(listed, field) or getattr(member.person, field) for field in fields}
    return member._replace(person=listed._replace(team=member.person.team, **ids))

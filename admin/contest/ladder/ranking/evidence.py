"""All that ratings and pairings go by. A player here is a version, named by its id."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from referee.admin.contest.formats.base import Table
from referee.admin.contest.ratings.played import PlayedMatch, SeatResult
from referee.admin.contest.store.standings import seats_by_name
from referee.admin.series.seating import lineups
from referee.engine.kinds import Measure

FEWEST_MATCHES = 10  # For every version.
MOST_MATCHES = 400  # After these, a version plays only as somebody's opponent.


def stand_ins(count: int) -> list[str]:
    """They fill a table that the teams cannot, and have no row."""
    return [str(-number) for number in range(1, count + 1)]


def sorted_table(table: Collection[str]) -> Table:
    return tuple(sorted(table))


class Constraints(NamedTuple):
    most: int  # Tables.
    under_way: Sequence[Table] = ()
    benched: Collection[str] = ()  # Versions that cannot play just now.
    barred: Collection[Table] = ()  # Sorted tables that cannot.


@dataclass(frozen=True)
class Evidence:
    sides: tuple[int, ...]
    rank_by: Measure
    lowest_score: float | None
    rows: Sequence[str]  # The active versions.
    teams: Mapping[str, int]  # Of every accepted version, oldest first.
    played: Sequence[PlayedMatch]
    replaced: Sequence[str] = ()  # Not active, but still to be given their fewest matches.
    courses: Mapping[int, object] = field(default_factory=dict)  # By deal: equal for equal play.

    @cached_property
    def seats(self) -> Mapping[str, Sequence[SeatResult]]:
        """Any name gives a list."""
        return seats_by_name(self.played)

    @cached_property
    def field(self) -> list[str]:
        """The rows, and the stand-ins that it takes to fill a table."""
        return [*self.rows, *stand_ins(len(self.sides) - len(self.rows))]

    @cached_property
    def deals(self) -> Mapping[Table, set[int]]:
        """By sorted table."""
        deals = defaultdict(set)
        for match in self.played:
            deals[sorted_table([seat.name for seat in match.seats])].add(match.deal)
        return dict(deals)

    @cached_property
    def repeating(self) -> set[Table]:
        """The tables whose deals all go the same way, move for move, for a choice of partners."""
        found, choices = set(), len(lineups(self.sides, self.sides))
        for table, deals in self.deals.items():
            courses = Counter(self.courses.get(deal, deal) for deal in deals)
            if len(courses) <= choices and min(courses.values()) > 1:
                found.add(table)
        return found

    def founders(self) -> list[str]:
        """Each team's first version to have played."""
        first: dict[int, str] = {}
        for name, team in self.teams.items():
            if self.seats[name]:
                first.setdefault(team, name)
        return list(first.values())

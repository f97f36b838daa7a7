"""What every format provides. A format is a pure function of its plan and the finished batches."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import ClassVar, NamedTuple

from referee.admin.contest.ratings.played import DealKey, MatchRanks
from referee.engine.files.errors import InputError, excerpt
from referee.engine.kinds import Measure
from referee.engine.seeds import derive

Table = tuple[str, ...]


class Plan(NamedTuple):
    entrants: tuple[str, ...]  # In any order. Enough for a table, and all who are named below.
    sides: tuple[int, ...]  # Each seat's side.
    seed: int
    rounds: int | None = None  # None gives the format's own default.
    budget: int | None = None  # Matches. An adaptive contest spends it.
    challengers: tuple[str, ...] = ()  # Gauntlet: who plays all the others.
    seeding: tuple[str, ...] = ()  # Knockout and Swiss: best first. The rest follow by lot.
    rank_by: Measure = "wins"
    absent: tuple[str, ...] = ()  # Left out or withdrawn, and so not among the entrants.
    late: tuple[tuple[str, int], ...] = ()  # Who joined after how many batches.
    by_lot: bool = False  # Whether a fixed schedule takes the entrants by lot, and not by name.


class Deal(NamedTuple):
    """One match for each of `rotations(table, sides)`. No two in a contest share a key."""

    table: Table
    number: int

    @property
    def key(self) -> DealKey:
        return self.number, tuple(sorted(self.table))


class Batch(NamedTuple):
    deals: Sequence[Deal]
    played: Sequence[MatchRanks]  # In any order, without the matches that ended in our own error.
    unfinished: Collection[DealKey] = ()  # Only for showing a knockout that is under way.


class Tie(NamedTuple):
    """One table of a knockout."""

    stage: int  # From 1.
    players: Table
    points: tuple[float, ...]
    through: Table  # Empty until it is decided.
    decided_by: str  # bye, points, extra deals, score or seeding; empty until it is decided.


class Format(ABC):
    name: ClassVar[str]
    admits_entrants: ClassVar[bool]  # Whether a bot may join, or be replaced, after the start.
    admits_rounds: ClassVar[bool]  # Whether `rounds` may grow after the start.
    fixed_bracket: ClassVar[bool] = False  # Whether later tables follow from earlier results.
    ranks_by_score: ClassVar[bool] = False  # Whether it gives everyone like opposition.

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.entrants = tuple(sorted(plan.entrants))
        self.seats = len(plan.sides)
        self.check(plan.sides, plan.rank_by)
        for key, names in (("challengers", plan.challengers), ("seeding", plan.seeding)):
            for index, name in enumerate(names):
                if name in names[:index]:
                    raise InputError(f"{key}: '{excerpt(name)}' is listed twice")

    @classmethod
    def check(cls, sides: Sequence[int], rank_by: Measure) -> None:
        if len(sides) == 1 and not cls.ranks_by_score:
            raise InputError(
                f"'{cls.name}' chooses opponents, and this game has one player; "
                "leave out 'format', and everyone plays the same deals"
            )
        if rank_by == "score" and not cls.ranks_by_score:
            raise InputError(
                f"'{cls.name}' gives bots different opponents, so their scores cannot be compared; "
                "write 'format: round-robin', or 'rank-by: wins'"
            )
        if rank_by == "wins" and len(set(sides)) < 2 <= len(sides):
            raise InputError(
                f"a contest needs two sides, and {len(sides)} at this game make one; "
                "if it gives scores, write 'rank-by: score'"
            )

    @abstractmethod
    def next_batch(self, history: Sequence[Batch]) -> list[Deal]:
        """The deals to play next, in the best order to be cut short; none when it is over."""

    @abstractmethod
    def matches(self) -> int:
        """How many matches the whole contest takes, tie-breaks aside."""

    def note(self, history: Sequence[Batch] = ()) -> str | None:
        """A sentence for the organiser where the schedule is not what the name promises."""
        return None

    def places(self, history: Sequence[Batch]) -> dict[str, int] | None:
        """Each entrant's place so far, in a format that ranks by something other than ratings."""
        return None

    def bracket(self, history: Sequence[Batch]) -> list[Tie]:
        return []

    def seeded(self, names: Sequence[str]) -> list[str]:
        """In the order of the plan's seeding, and then by lot."""
        rest = [name for name in names if name not in self.plan.seeding]
        rest.sort(key=lambda name: derive(self.plan.seed, "lot", name))
        return [name for name in self.plan.seeding if name in names] + rest

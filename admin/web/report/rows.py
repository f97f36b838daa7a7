"""A contest's bots and matches, as its pages list them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from referee.admin.contest.store.records import Standing, TurnTimes


class SeatRow(NamedTuple):
    bot: "BotRecord"
    side: int
    rank: int
    score: float
    outcome: str
    kind: str  # Of its foul, or empty.
    rule: str
    times: TurnTimes
    counted: float  # What its score counts for.
    resigned: bool


class MatchRow(NamedTuple):
    """A match that was played to a result."""

    id: int  # Its number in the pages.
    stored: int  # Its number in the store, which differs under pseudonyms.
    deal: int  # Its number at its table.
    turns: int
    reason: str
    seats: Sequence[SeatRow]
    sides: int

    @property
    def has_foul(self) -> bool:
        return any(seat.kind for seat in self.seats)


@dataclass(eq=False)
class BotRecord:
    name: str
    page: str
    standing: Standing
    notes: Sequence[str]
    build_output: str
    matches: list[tuple[MatchRow, SeatRow]] = field(default_factory=list)
    offences: list["Offence"] = field(default_factory=list)
    # Against each opponent: the matches in which it finished above, level and below.
    records: dict["BotRecord", list[int]] = field(
        default_factory=lambda: defaultdict(lambda: [0] * 3)
    )
    # Its scores with each other bot at the table, or in a solo contest on each deal.
    scores: dict["BotRecord | int", list[float]] = field(default_factory=lambda: defaultdict(list))

    def mean_score(self, met: "BotRecord | int") -> float | None:
        return fmean(self.scores[met]) if met in self.scores else None


class Offence(NamedTuple):
    """All of one bot's fouls under one rule."""

    bot: BotRecord
    kind: str
    rule: str
    matches: list[MatchRow]
    message: str  # Of the first.

"""A finished match, reduced to what standings and pairings need."""

from typing import NamedTuple

DealKey = tuple[int, tuple[str, ...]]


class MatchRanks(NamedTuple):
    """Every sequence is in seat order. A match that ended in our own error has no record."""

    deal: int  # With the names, it tells which matches are rotations of one deal.
    names: tuple[str, ...]
    sides: tuple[int, ...]
    ranks: tuple[int, ...]  # Lower is better, and equal players share a rank.
    scores: tuple[float, ...] = ()  # Only for breaking ties in a knockout.

    @property
    def deal_key(self) -> DealKey:
        return self.deal, tuple(sorted(self.names))

    def share(self, seat: int) -> float:
        """The part of its opponents that `seat` beat, a draw counting half."""
        mine = self.ranks[seat]
        others = [r for r, s in zip(self.ranks, self.sides, strict=True) if s != self.sides[seat]]
        return sum((mine < rank) + (mine == rank) / 2 for rank in others) / len(others)


class SeatResult(NamedTuple):
    name: str
    side: int
    rank: int
    score: float
    outcome: str
    foul: str | None = None  # Its kind.
    resigned: bool = False


class PlayedMatch(NamedTuple):
    """With all that the standings need."""

    deal: int  # As in `MatchRanks`.
    seats: tuple[SeatResult, ...]

    def ranks(self) -> MatchRanks:
        names, sides, ranks, scores, *_ = zip(*self.seats, strict=True)
        return MatchRanks(self.deal, names, sides, ranks, scores)

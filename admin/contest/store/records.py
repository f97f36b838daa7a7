"""What a contest's store holds, as plain values."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self


class Entrant(NamedTuple):
    name: str
    edition: int  # 0, and one more for each resubmission.
    spec: str
    digest: str
    notes: Sequence[str]
    failure: str | None  # Why it forfeits.
    build_output: str


class TurnTimes(NamedTuple):
    """One seat's charged seconds a turn, in one match."""

    turns: int = 0
    mean: float = 0.0
    median: float = 0.0
    p95: float = 0.0
    longest: float = 0.0

    @classmethod
    def of(cls, seconds: Sequence[float]) -> Self:
        if not seconds:
            return cls()
        ordered, count = sorted(seconds), len(seconds)
        figures = sum(ordered) / count, ordered[count // 2], ordered[count * 95 // 100], ordered[-1]
        return cls(count, *(round(figure, 6) for figure in figures))


class Finished(NamedTuple):
    """A match on its way from a worker to the store."""

    result: dict[str, Any]
    times: Sequence[TurnTimes]
    log: bytes  # XML, compressed with zlib.
    sandbox: str
    seconds: float


class StoredMatch(NamedTuple):
    id: int
    deal: int  # The same for all rotations of one deal.
    batch: int  # From 1.
    finished: float  # Unix time.
    sandbox: str | None
    result: dict[str, Any]  # With an error: `game`, `seed`, `error`, and each player's `name`.
    times: Sequence[TurnTimes]  # By seat.
    error: str | None
    superseded: bool  # A player was resubmitted, so it no longer counts.


class Standing(NamedTuple):
    rank: int
    name: str
    rating: float
    low: float
    high: float
    above_next: float | None  # The chance that it is stronger than the next row.
    played: int
    wins: int
    draws: int
    losses: int
    fouls: int
    forfeit: str | None  # Why it could not be built or started.


class Status(NamedTuple):
    matches: int  # Stored and counting, our own errors included.
    planned: int
    errors: int
    fouls: int
    finished: bool
    running: bool

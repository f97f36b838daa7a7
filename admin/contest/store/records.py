"""What a contest's store holds, as plain values."""

import json
import math
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from referee.admin.match.log import Log
from referee.admin.match.log_xml import write_log
from referee.admin.match.result import Result
from referee.admin.series.statistics import Interval
from referee.engine.kinds import Measure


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


class Archive(NamedTuple):
    """What a contest keeps of a match's log."""

    times: Sequence[TurnTimes]  # By seat.
    log: bytes  # XML, compressed with zlib.


def archive(log: Log) -> Archive:
    seats = range(len(log.result.players))
    times = [TurnTimes.of([turn.charged for turn in log.turn_times(seat)]) for seat in seats]
    return Archive(times, zlib.compress(write_log(log)))


class FailedMatch(NamedTuple):
    """The referee failed, so it has no result and counts against nobody."""

    game: str
    seed: int
    names: Sequence[str]
    error: str

    def to_json(self) -> dict[str, Any]:
        players = [{"name": name} for name in self.names]
        return {"game": self.game, "seed": self.seed, "players": players, "error": self.error}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        names = [player["name"] for player in stored["players"]]
        return cls(stored["game"], stored["seed"], names, stored["error"])


class StoredMatch(NamedTuple):
    id: int
    deal: int  # The same for all rotations of one deal.
    batch: int  # From 1.
    finished: float  # Unix time.
    sandbox: str | None
    result: Result | FailedMatch
    times: Sequence[TurnTimes]  # By seat.
    error: str | None
    superseded: bool  # A player was resubmitted or withdrawn, so it no longer counts.
    number: int  # Of the deal at its table, from 1.

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> Self:
        raw = cls(*row)
        result = (Result if raw.error is None else FailedMatch).from_json(json.loads(row[5]))
        times = [TurnTimes(*seat) for seat in json.loads(row[6])]
        return raw._replace(result=result, times=times, superseded=bool(raw.superseded))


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
    score: float | None  # The mean for a match.
    score_low: float | None  # Its 95% interval, from two deals on.
    score_high: float | None
    score_rough: bool  # The interval rests on few deals.

    def measure(self, rank_by: Measure) -> Interval | None:
        """The rating or the mean score. None while there is no score."""
        if rank_by == "wins":
            return Interval(self.rating, self.low, self.high)
        if self.score is None:
            return None
        if self.score_low is None or self.score_high is None:
            return Interval(self.score, -math.inf, math.inf)
        return Interval(self.score, self.score_low, self.score_high)


class Status(NamedTuple):
    matches: int  # Stored and counting, our own errors included.
    planned: int
    errors: int
    fouls: int
    starved: int  # Matches in which the host took much of a bot's thinking time.
    finished: bool
    running: bool

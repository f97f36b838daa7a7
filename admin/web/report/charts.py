"""The geometry of the charts. The templates draw them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from referee.admin.contest.store.records import Standing
from referee.admin.web.report.overview import BotRecord, MatchRow, SeatRow
from referee.proxy.protocol.rules import TIMEOUT

_COLUMNS = 100
_SHORTEST = 1e-5


class RatingAxis:
    """Places ratings along a bar, in per cent."""

    def __init__(self, standings: Sequence[Standing]) -> None:
        low = min((standing.low for standing in standings), default=1400)
        high = max((standing.high for standing in standings), default=1600)
        span = max(high - low, 50)
        self._low, self._span = low - span * 0.03, span * 1.06
        step = next((s for s in (10, 20, 50, 100, 200, 500, 1000) if span / s <= 5), 2000)
        self.ticks = range(math.ceil(low / step) * step, math.floor(high) + 1, step)

    def at(self, rating: float) -> float:
        return round((rating - self._low) / self._span * 100, 1)


class Column(NamedTuple):
    """One match, or a run of them where there are too many to draw."""

    first: int
    last: int
    median: float
    longest: float
    late: bool


class TimeChart:
    """A bot's seconds a turn, match by match, on a logarithmic scale that holds the limit."""

    def __init__(self, record: BotRecord, limit: float) -> None:
        timed = [(row, seat) for row, seat in record.matches if seat.times.turns]
        self.each = math.ceil(len(timed) / _COLUMNS) or 1
        starts = range(0, len(timed), self.each)
        self.columns = [_column(timed[at : at + self.each]) for at in starts]
        self.limit = limit
        turns = sum(seat.times.turns for _, seat in timed)
        self.mean = sum(seat.times.mean * seat.times.turns for _, seat in timed) / (turns or 1)
        self.longest = max((column.longest for column in self.columns), default=0.0)
        least = min([limit / 20, *(column.median for column in self.columns)])
        self._bottom = math.floor(math.log10(max(least, _SHORTEST)))
        self._top = math.log10(max(limit, self.longest)) + 0.35
        self.ticks = [10.0**power for power in range(self._bottom, math.floor(self._top) + 1)]

    def y(self, seconds: float) -> float:
        """Per cent from the top."""
        power = max(math.log10(max(seconds, _SHORTEST)), self._bottom)
        return round((self._top - power) / (self._top - self._bottom) * 100, 1)


def _column(matches: Sequence[tuple[MatchRow, SeatRow]]) -> Column:
    medians = sorted(seat.times.median for _, seat in matches)
    return Column(
        matches[0][0].id,
        matches[-1][0].id,
        medians[len(medians) // 2],
        max(seat.times.longest for _, seat in matches),
        any(seat.rule == TIMEOUT.name for _, seat in matches),
    )

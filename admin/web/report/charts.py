"""The geometry of the charts. The templates draw them."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from referee.admin.web.report.rows import BotRecord, MatchRow, SeatRow
from referee.proxy.protocol.rules import TIMEOUT

_COLUMNS = 100
_SHORTEST = 1e-5


class Axis:
    """Places ratings or scores along a bar, in per cent."""

    def __init__(self, figures: Iterable[float], least_span: float = 0) -> None:
        finite = [figure for figure in figures if math.isfinite(figure)] or [0]
        low, high = min(finite), max(finite)
        span = max(high - low, least_span) or abs(high) or 1
        self._low, self._span = (low + high) / 2 - span * 0.53, span * 1.06
        power = 10.0 ** math.floor(math.log10(span / 5))
        step = next(power * times for times in (1, 2, 5, 10) if span / (power * times) <= 5.01)
        steps = range(math.ceil(low / step), math.floor(high / step) + 1)
        self.ticks = [number * step for number in steps]

    def at(self, figure: float) -> float:
        return round((figure - self._low) / self._span * 100, 1)


class Shades:
    """Puts a score in its fifth of all the scores: from 0, the lowest, to 4."""

    def __init__(self, scores: Iterable[float]) -> None:
        self._scores = sorted(scores)

    def of(self, score: float) -> int:
        place = (bisect_left(self._scores, score) + bisect_right(self._scores, score)) / 2
        return int(5 * place / len(self._scores))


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

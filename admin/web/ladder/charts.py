"""The geometry of a team's charts, in per cent. The template draws them."""

import math
from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

from referee.admin.contest.ladder.store.table import Point
from referee.admin.series.statistics import Interval
from referee.admin.web.ladder.standings import Row
from referee.admin.web.report.charts import Axis

_APART = 9  # Labels any closer would overlap.


class VersionChart:
    """Each version's rating and range, oldest first, against the reference bots."""

    def __init__(self, rated: Sequence[tuple[int, Interval]], references: Sequence[Row]) -> None:
        self.rated = rated
        marks = [(row.name, row.measure.value) for row in references if row.measure]
        figures = chain(*(measure for _, measure in rated), (value for _, value in marks))
        self._axis = Axis(figures)
        self.ticks = self._axis.ticks
        self.references: list[tuple[str, float]] = []
        for name, value in marks:
            if all(abs(self.y(value) - y) >= _APART for _, y in self.references):
                self.references.append((name, self.y(value)))

    def x(self, index: int) -> float:
        return round((index + 0.5) * 100 / len(self.rated), 2)

    def y(self, value: float) -> float:
        return round(100 - self._axis.at(value), 1)


class Mark(NamedTuple):
    """Where another version began to play."""

    x: float
    y: float
    point: Point


class RankChart:
    """A team's rank from its first rating until now, with the first place at the top."""

    def __init__(self, history: Sequence[Point], now: float) -> None:
        self.start, self.end = history[0].at, max(now, history[-1].at + 1)
        self._worst = max(2, *(point.rank for point in history))
        step = math.ceil((self._worst - 1) / 4)
        self.ticks = range(1, self._worst + 1, step)
        steps = (f"H{self._x(point.at)}V{self.y(point.rank)}" for point in history)
        self.path = f"M0 {self.y(history[0].rank)}{''.join(steps)}H100"
        firsts = (next(points) for _, points in groupby(history, lambda point: point.version))
        self.marks = [Mark(self._x(point.at), self.y(point.rank), point) for point in firsts]

    def y(self, rank: int) -> float:
        return round(4 + 92 * (rank - 1) / (self._worst - 1), 1)

    def _x(self, moment: float) -> float:
        return round(100 * (moment - self.start) / (self.end - self.start), 2)

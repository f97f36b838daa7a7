"""Figures with their 95% intervals, and the Elo scale."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from referee.admin.series.student import chance_below, t95

ELO = 400 / math.log(10)  # Points in one unit of log-odds.
Z95 = 1.959964
FEW_DEALS = 30  # From fewer, the interval of a mean score is marked as rough.


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    def minus(self, other: "Interval") -> "Interval":
        """Newcombe's rule: the margins on the facing sides add in quadrature."""
        change = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Interval(change, change - below, change + above)

    def to_json(self) -> dict[str, float | None]:
        return {key: round(x, 4) if math.isfinite(x) else None for key, x in self._asdict().items()}


def win_share(deals: Iterable[Sequence[float]]) -> Interval:
    """Each deal lists its matches' scores, from 0 to 1. A match on its own is a deal of one.

    This is the Agresti-Coull interval with the deal as the unit: about two lost deals and two
    won ones are added, so a clean sweep or a run of draws is not taken for certainty.
    """
    totals = [(math.fsum(deal), len(deal)) for deal in deals if deal]
    if not totals:
        return Interval(0.5, 0.0, 1.0)
    won, matches = math.fsum(points for points, _ in totals), sum(size for _, size in totals)
    added, usual = Z95**2 / 2, matches / len(totals)
    weight = matches + 2 * added * usual
    centre = (won + added * usual) / weight
    squares = math.fsum((points - centre * size) ** 2 for points, size in totals)
    squares += added * usual**2 * (centre**2 + (1 - centre) ** 2)
    margin = Z95 * math.sqrt(squares) / weight
    return Interval(won / matches, max(0.0, centre - margin), min(1.0, centre + margin))


def mean(values: Sequence[float]) -> Interval:
    """Student's interval, for two or more values."""
    return Scatter.of(values)._replace(skew=0.0).around(math.fsum(values) / len(values))


class Scatter(NamedTuple):
    """How far chance moves a mean."""

    error: float  # The standard error.
    freedom: int  # Its degrees of freedom.
    skew: float = 0.0  # Of the mean, not of one value.

    @classmethod
    def of(cls, values: Sequence[float], tables: Sequence[Hashable] = ()) -> "Scatter":
        """For two or more values. `tables` says at which table each was scored.

        That one opponent gives more than another is no chance, so where every table has been
        played twice, only the scatter within each counts.
        """
        groups = defaultdict(list)
        for table, value in zip(tables, values, strict=False):
            groups[table].append(value)
        parts = [*groups.values()] if min(map(len, groups.values()), default=0) > 1 else [values]
        centres = [math.fsum(part) / len(part) for part in parts]
        gaps = [value - at for part, at in zip(parts, centres, strict=True) for value in part]
        squares, freedom = math.fsum(gap**2 for gap in gaps), len(values) - len(parts)
        skew = math.fsum((gap / math.sqrt(squares)) ** 3 for gap in gaps) if squares else 0.0
        return cls(math.sqrt(squares / freedom / len(values)), freedom, skew)

    def around(self, centre: float) -> Interval:
        """Student's interval, stretched towards a long tail by the Cornish-Fisher term.

        A sample that has missed the rare high scores has both a low mean and a small scatter.
        """
        margin = t95(self.freedom) * self.error
        stretch = self.skew * (2 * Z95**2 + 1) / 6 * self.error
        return Interval(
            centre, centre - margin + min(0, stretch), centre + margin + max(0, stretch)
        )

    def chance_of(self, lead: float) -> float:
        """That a lead which was measured as this is really above zero."""
        if not self.error:
            return (lead > 0) + (lead == 0) / 2
        return chance_below(lead / self.error, self.freedom)


def mean_score(deals: Sequence[float]) -> Interval:
    """From one score for each deal, such as the mean of its rotations. One deal has no bounds."""
    centre = math.fsum(deals) / len(deals)
    return Scatter.of(deals).around(centre) if deals[1:] else Interval(centre, -math.inf, math.inf)


def expected_share(elo: float) -> float:
    return 1 / (1 + math.exp(-elo / ELO))


def elo_lead(share: float) -> int | None:
    """None for a share of 0 or 1, which no finite lead explains."""
    return round(ELO * math.log(share / (1 - share))) if 0 < share < 1 else None

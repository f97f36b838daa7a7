"""Figures with their 95% intervals, and the Elo scale."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

ELO = 400 / math.log(10)  # Points in one unit of log-odds.
Z95 = 1.959964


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

    def to_json(self) -> dict[str, float]:
        return {key: round(figure, 4) for key, figure in self._asdict().items()}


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
    from statistics import fmean, stdev

    from scipy.special import stdtrit

    margin = float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / math.sqrt(len(values))
    return Interval(centre := fmean(values), centre - margin, centre + margin)


def expected_share(elo: float) -> float:
    return 1 / (1 + math.exp(-elo / ELO))


def elo_lead(share: float) -> int | None:
    """None for a share of 0 or 1, which no finite lead explains."""
    return round(ELO * math.log(share / (1 - share))) if 0 < share < 1 else None

"""A win share over paired deals, with its 95% interval."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from referee.admin.series.elo import Z95


class Share(NamedTuple):
    share: float
    low: float
    high: float


def win_share(deals: Iterable[Sequence[float]]) -> Share:
    """Each deal lists its matches' scores, from 0 to 1. A match on its own is a deal of one.

    This is the Agresti-Coull interval with the deal as the unit: about two lost deals and two
    won ones are added, so a clean sweep or a run of draws is not taken for certainty.
    """
    totals = [(math.fsum(deal), len(deal)) for deal in deals if deal]
    if not totals:
        return Share(0.5, 0.0, 1.0)
    won, matches = math.fsum(points for points, _ in totals), sum(size for _, size in totals)
    added, usual = Z95**2 / 2, matches / len(totals)
    weight = matches + 2 * added * usual
    centre = (won + added * usual) / weight
    squares = math.fsum((points - centre * size) ** 2 for points, size in totals)
    squares += added * usual**2 * (centre**2 + (1 - centre) ** 2)
    margin = Z95 * math.sqrt(squares) / weight
    return Share(won / matches, max(0.0, centre - margin), min(1.0, centre + margin))

"""A sequential test of one bot against another, fed one deal at a time."""

import math
from collections import Counter
from functools import lru_cache

from scipy.optimize import brentq

from referee.admin.series.statistics import expected_share

ERROR_RATE = 0.05
# Wald's bounds. Equal bots can be misjudged in two directions, which share the error rate.
ACCEPT = math.log((1 - ERROR_RATE) / (ERROR_RATE / 2))
REJECT = math.log(ERROR_RATE / (1 - ERROR_RATE / 2))


class SequentialTest:
    """Two generalised SPRTs: equal against `margin` Elo better, and against as much worse.

    Nothing is assumed of a deal's score but that it lies from 0 to 1, so draws, luck that the
    rotations cancel and bots that always play alike need no special care.
    """

    def __init__(self, margin: float) -> None:
        self._scores: Counter[float] = Counter()
        self._open = {"better": expected_share(margin), "worse": expected_share(-margin)}
        self.verdict: str | None = None  # better, worse or equal, once it is decided.

    def add(self, score: float) -> None:
        """`score` is the first bot's mean over the rotations of one deal."""
        if self.verdict:
            return
        self._scores[score] += 1
        scores = tuple(self._scores.items())
        if_equal = _misfit(scores, 0.5)
        for claim, share in list(self._open.items()):
            log_ratio = if_equal - _misfit(scores, share)
            if log_ratio >= ACCEPT:
                self.verdict = claim
                return
            if log_ratio <= REJECT:
                del self._open[claim]
        if not self._open:
            self.verdict = "equal"


@lru_cache(maxsize=2**14)  # Simulations of many tests meet the same tallies again and again.
def _misfit(scores: tuple[tuple[float, int], ...], mean: float) -> float:
    """The log-likelihood lost by the best distribution of scores that has this mean."""
    gaps = [(score - mean, count) for score, count in scores]

    def slope(tilt: float) -> float:
        return sum(count * gap / (1 + tilt * gap) for gap, count in gaps)

    # At either end, the distribution puts weight on a 0 or a 1 that was never seen.
    low, high = -(1 - 1e-9) / (1 - mean), (1 - 1e-9) / mean
    if slope(low) <= 0:
        tilt = low
    elif slope(high) >= 0:
        tilt = high
    else:
        tilt = brentq(slope, low, high, xtol=1e-6)
    return sum(count * math.log1p(tilt * gap) for gap, count in gaps)

"""A sequential test of one bot against another, fed one deal at a time."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from functools import lru_cache
from statistics import NormalDist

from scipy.optimize import brentq

from referee.admin.series.statistics import expected_share

ERROR_RATE = 0.05
# Wald's bounds. Equal bots can be misjudged in two directions, which share the error rate.
ACCEPT = math.log((1 - ERROR_RATE) / (ERROR_RATE / 2))
REJECT = math.log(ERROR_RATE / (1 - ERROR_RATE / 2))


class _TwoWayTest(ABC):
    """Two generalised SPRTs: equal against `margin` Elo better, and against as much worse."""

    def __init__(self, margin: float) -> None:
        self._open = {"better": expected_share(margin), "worse": expected_share(-margin)}
        self.verdict: str | None = None  # better, worse or equal, once it is decided.

    def add(self, deal: float) -> None:
        if self.verdict:
            return
        self._record(deal)
        for claim, share in list(self._open.items()):
            log_ratio = self._log_ratio(share)
            if log_ratio >= ACCEPT:
                self.verdict = claim
                return
            if log_ratio <= REJECT:
                del self._open[claim]
        if not self._open:
            self.verdict = "equal"

    @abstractmethod
    def _record(self, deal: float) -> None: ...

    @abstractmethod
    def _log_ratio(self, share: float) -> float:
        """Of the likelihood if the first bot wins this share, to that if the two are equal."""


class SequentialTest(_TwoWayTest):
    """For wins. A deal is the first bot's mean result over its rotations.

    Nothing is assumed of that but that it lies from 0 to 1, so draws, luck that the rotations
    cancel and bots that always play alike need no special care.
    """

    def __init__(self, margin: float) -> None:
        super().__init__(margin)
        self._scores: Counter[float] = Counter()

    def _record(self, deal: float) -> None:
        self._scores[deal] += 1

    def _log_ratio(self, share: float) -> float:
        scores = tuple(self._scores.items())
        return _misfit(scores, 0.5) - _misfit(scores, share)


class SequentialScoreTest(_TwoWayTest):
    """For scores, of any scale: a sequential t-test. A deal is the first bot's lead in it.

    A share stands for the mean lead, in standard deviations, at which a normal lead is above zero
    that often.
    """

    _deals, _total, _squares = 0, 0.0, 0.0

    def _record(self, deal: float) -> None:
        self._deals += 1
        self._total += deal
        self._squares += deal**2

    def _log_ratio(self, share: float) -> float:
        lead = NormalDist().inv_cdf(share)
        # Bots that have never differed speak against a lead either way.
        agreement = -abs(lead)
        if self._squares:
            agreement = lead * self._total / math.sqrt(self._deals * self._squares)
        scale = (agreement + math.hypot(agreement, 2)) / 2  # The likeliest, given this lead.
        return self._deals * (math.log(scale) + (agreement * scale - lead**2) / 2)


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

"""Each entrant's mean score, and how far to trust it."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from statistics import fmean
from typing import NamedTuple

from referee.admin.contest.ratings.played import DealKey, PlayedMatch
from referee.admin.series.scores import FoulRule, is_offender
from referee.admin.series.seating import lineups
from referee.admin.series.statistics import FEW_DEALS, Scatter

Counted = Sequence[Sequence[float]]  # By match and seat.
Allow = Callable[[Sequence[PlayedMatch], Counted], dict[str, float]]  # What to add to each mean.


class MeanScore(NamedTuple):
    score: float | None = None
    low: float | None = None  # The 95% interval, from two deals on.
    high: float | None = None
    rough: bool = True


def _by_regression(played: Sequence[PlayedMatch], scores: Counted) -> dict[str, float]:
    from referee.admin.contest.ratings.opposition import allow_for_opposition

    return allow_for_opposition(played, scores)


class ScoreTable:
    """With a `rule`, scores are the measure: they allow for fouls and for unequal opposition."""

    def __init__(
        self, played: Sequence[PlayedMatch], rule: FoulRule | None, allow: Allow = _by_regression
    ) -> None:
        counted = [rule.counted(m.seats) if rule else [s.score for s in m.seats] for m in played]
        sides = tuple(seat.side for seat in played[0].seats) if played else (0,)
        self._lineups = len(lineups(sides, sides))
        self._floor = rule.floor if rule else -math.inf
        scores = defaultdict(list)
        self._deals: dict[str, dict[DealKey, list[float]]] = defaultdict(dict)
        for match, row in zip(played, counted, strict=True):
            key = match.deal, tuple(sorted(seat.name for seat in match.seats))
            spoiled = rule and any(map(is_offender, match.seats))
            for seat, score in zip(match.seats, row, strict=True):
                scores[seat.name].append(score)
                # A score that was made up from its mean is no evidence about that mean.
                if not spoiled or is_offender(seat):
                    self._deals[seat.name].setdefault(key, []).append(score)
        allowances = allow(played, counted) if rule and played else {}
        # An allowance is a model's, which may give what nobody has ever scored.
        lowest, highest = min(map(min, counted), default=0), max(map(max, counted), default=0)
        self._means = {
            name: _rounded(max(lowest, min(fmean(own) + allowances.get(name, 0), highest)))
            for name, own in scores.items()
        }

    def mean(self, name: str) -> MeanScore:
        if not (scatter := self._scatter(name)):
            return MeanScore(self._means.get(name))
        score, low, high = map(_rounded, scatter.around(self._means[name]))
        low = max(low, min(self._floor, score))
        return MeanScore(score, low, high, len(self._deals[name]) < FEW_DEALS)

    def chance_above(self, name: str, rival: str) -> float | None:
        """None if there is too little to go by, or if `name` has the lower score."""
        own, theirs = self._scatter(name), self._scatter(rival)
        if not (own and theirs) or (lead := self._means[name] - self._means[rival]) < 0:
            return None
        apart = Scatter(math.hypot(own.error, theirs.error), min(own.freedom, theirs.freedom))
        return round((self._paired(name, rival) or apart).chance_of(lead), 3)

    def _scatter(self, name: str) -> Scatter | None:
        if len(deals := self._deals.get(name, {})) < 2:
            return None
        return Scatter.of(list(map(fmean, deals.values())), list(map(self._table, deals)))

    def _paired(self, *pair: str) -> Scatter | None:
        """Of the differences on the same deal, or in the same round against the same others."""
        own, theirs = (
            {
                (number, tuple(other for other in table if other not in pair)): fmean(scores)
                for (number, table), scores in self._deals[name].items()
            }
            for name in pair
        )
        shared = [key for key in own if key in theirs]
        if len(shared) < max(2, len(own) / 2, len(theirs) / 2):
            return None
        return Scatter.of([own[key] - theirs[key] for key in shared], [*map(self._table, shared)])

    def _table(self, deal: DealKey) -> Hashable:
        """A round-robin numbers its deals so that the choices of partners come round in turn."""
        return deal[0] % self._lineups, deal[1]


def _rounded(score: float) -> float:
    """So that scores which differ only by the order of addition are equal."""
    return float(f"{score:.10g}")

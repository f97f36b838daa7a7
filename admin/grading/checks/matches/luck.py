"""How far chance may have moved a mark, and how many more matches would settle it."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from statistics import fmean
from typing import NamedTuple

from referee.admin.series.statistics import Interval, mean_score

_LARGEST_BATCH = 500  # A whole class's batches are in memory together.
# An end of the scale cuts an interval short, so a lucky run near it could stop play early. Every
# look is another chance for one, and so it is an interval this much wider that must be cut short.
_CAUTION = 1.4
_ENOUGH_REPEATS = 40  # Matches after which play that has never varied is taken not to.

IntervalOfDeals = Callable[[Sequence[Sequence[float]]], Interval]


class Sample(NamedTuple):
    """What one match adds to a mark."""

    value: float
    deal: int
    table: Hashable = None  # Its opponent and opening: all that we chose, but for the seat.
    seat: int = 0
    moves: str | None = None  # A digest. None is taken for no other match.


class Measured(NamedTuple):
    mean: Interval  # Of every match, with margins that allow for the repeats.
    matches: int
    deals: int  # Those that narrow the interval.
    repeats: int
    exhausted: bool  # The later half of the matches held nothing new.


class Scale(NamedTuple):
    """Points rise in a straight line, from none at `zero` to all at `full`."""

    zero: float
    full: float
    points: float

    @property
    def slope(self) -> float:
        return self.points / (self.full - self.zero)

    def earned(self, value: float) -> float:
        return self.points * min(1.0, max(0.0, (value - self.zero) / (self.full - self.zero)))

    def applied(self, figures: Interval) -> Interval:
        return Interval(*map(self.earned, figures))


def measure(samples: Sequence[Sample], interval_of: IntervalOfDeals) -> Measured:
    """Matches that happen to be alike are fair draws, and all of them narrow the interval.

    Repeats are forced where nothing else ever came of a table. It then counts as one deal.
    """
    tables: dict[Hashable, list[int]] = defaultdict(list)
    for number, sample in enumerate(samples):
        tables[sample.table].append(number)
    deals: dict[Hashable, list[int]] = defaultdict(list)
    for numbers in tables.values():
        firsts = {samples[number].seat: number for number in reversed(numbers)}
        pairs = ((samples[n].moves, samples[firsts[samples[n].seat]].moves) for n in numbers)
        if len(firsts) < len(numbers) and all(one and one == first for one, first in pairs):
            deals[samples[numbers[0]].deal] += firsts.values()
        else:
            for number in numbers:
                deals[samples[number].deal].append(number)
    told = [number for numbers in deals.values() for number in numbers]
    figures = interval_of([[samples[n].value for n in numbers] for numbers in deals.values()])
    centre = fmean(sample.value for sample in samples)
    mean = Interval(centre, *(bound + centre - figures.value for bound in figures[1:]))
    count = len(samples)
    return Measured(mean, count, len(deals), count - len(told), max(told) < count // 2)


def score_interval(deals: Sequence[Sequence[float]]) -> Interval:
    return mean_score(list(map(fmean, deals)))


def margin(figures: Interval) -> float:
    return max(figures.value - figures.low, figures.high - figures.value)


def matches_for_precision(
    measured: Measured, scale: Scale, precision: float, fewest_deals: int = 0
) -> int:
    """How many to have played before the next look. No more than now, if the mark is settled."""
    played, (mean, low, high) = measured.matches, measured.mean
    wider = Interval(mean, mean - _CAUTION * (mean - low), mean + _CAUTION * (high - mean))
    luck = min(margin(measured.mean) * scale.slope, margin(scale.applied(wider)))
    if measured.exhausted and played >= _ENOUGH_REPEATS:
        return played
    if luck <= precision and measured.deals >= fewest_deals:
        return played
    more = math.ceil(played * (luck / precision) ** 2) - played if luck > precision else played
    return played + min(max(more, played // 20), played, _LARGEST_BATCH)

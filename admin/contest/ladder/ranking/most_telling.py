"""The tables that should do most to settle an order by rating."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from referee.admin.contest.formats.base import Table
from referee.admin.contest.formats.uncertainty import REMATCH_DISCOUNT, Forecast, of_differences
from referee.admin.contest.ladder.ranking.chooser import Chooser, Seated, least
from referee.admin.contest.ladder.ranking.evidence import FEWEST_MATCHES, MOST_MATCHES
from referee.admin.contest.ratings.design import Floats
from referee.admin.series.statistics import ELO, Z95

_CLOSE_ENOUGH = 35 / ELO  # The standard error of a lead at which two rows are left as equals.


class MostTelling(Chooser):
    def _prepare(self) -> None:
        fit, evidence = self._strengths.fit, self._evidence
        self._known = self._rows & (self._matches >= FEWEST_MATCHES)
        guesses = fit.strengths[: len(self._names)].copy()
        # Until it has played, a version is likelier to be as good as its team's last one.
        last = {team: name for name, team in evidence.teams.items() if evidence.seats[name]}
        for at in np.flatnonzero(self._rated & (self._matches == 0)):
            if earlier := last.get(evidence.teams[self._names[at]]):
                guesses[at] = self._strengths.strength(earlier)
        self._forecast = Forecast(guesses, self._strengths.spread, self._sides)

    def _gains(self, is_new: bool) -> Floats:
        """A new version is spread over several opponents, of which one may just suit it."""
        return self._forecast.pair_gains() / (1 + (1 if is_new else REMATCH_DISCOUNT) * self._met)

    def _seated(self, chosen: Sequence[int]) -> Seated:
        return self._forecast.best_lineup(chosen)

    def _take(self, table: Table) -> Table:
        if len(places := self._places(table)) == len(table):
            self._forecast.expect(places)
        return super()._take(table)

    def _settling(self, barred: Collection[Table]) -> Iterator[Table]:
        fit, count = self._strengths.fit, len(self._evidence.rows)
        lead = fit.strengths[:count, None] - fit.strengths[:count]
        doubt = of_differences(self._strengths.covariance[:count, :count])
        before = of_differences(fit.spread[:count, :count]) + np.eye(count)
        asking = self._known.copy()
        while True:
            left = doubt * self._forecast.doubts()[:count, :count] / before
            unsure = (lead**2 < Z95**2 * left) & (left > _CLOSE_ENOUGH**2) & self._known[:count]
            wanting = asking & (self._matches < MOST_MATCHES)
            wanting[:count] &= unsure.any(axis=1)
            if not wanting.any():
                return
            best = np.where(self._may_meet, self._gains(is_new=False), -np.inf).max(axis=1)
            if table := self._around(first := least(-best, wanting), barred, is_new=False):
                yield table
            else:
                asking[first] = False

"""Tables for mean scores, which are fair only among those who have met the same opponents."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np

from referee.admin.contest.formats.base import Table
from referee.admin.contest.ladder.ranking.chooser import Chooser, Seated, least
from referee.admin.contest.ladder.ranking.evidence import MOST_MATCHES, sorted_table
from referee.admin.contest.ratings.design import Floats
from referee.admin.series.seating import lineups
from referee.admin.series.statistics import FEW_DEALS

_SURE = 0.975  # Of one row being above another.


class Evenly(Chooser):
    def _prepare(self) -> None:
        self._unsure = np.zeros(len(self._names), bool)
        rows = [self._standings[name] for name in self._standings if name in self._evidence.rows]
        for row, below in pairwise(rows):
            exact = row.score_low == row.score_high is not None and below.score_low == below.score
            if (row.above_next or 0) < _SURE and not (exact and self._evidence.rank_by == "score"):
                self._unsure[self._places([row.name, below.name])] = True

    def _gains(self, is_new: bool) -> Floats:
        busy = self._met.diagonal()
        return np.asarray(-self._met - busy / (1 + busy.max()))

    def _seated(self, chosen: Sequence[int]) -> Seated:
        """Each choice of partners comes round in turn."""
        tables = lineups(sorted(chosen), self._sides)
        return tables[self._deals[sorted_table([self._names[at] for at in chosen])] % len(tables)]

    def _settling(self, barred: Collection[Table]) -> Iterator[Table]:
        deals = self._met.diagonal()  # Against today's field. A view, so it keeps up.
        # The order is looked at again before a row has played a quarter more.
        enough = np.maximum(FEW_DEALS, np.where(self._unsure, 1.25 * deals, 0))
        asking = self._rows.copy()
        while True:
            strangers = ((self._met == 0) & self._may_meet).any(axis=1) & (len(self._sides) > 1)
            wanting = asking & (strangers | (deals < enough))
            if not (wanting := wanting & (deals * len(self._sides) < MOST_MATCHES)).any():
                return
            if table := self._around(first := least(deals, wanting), barred, is_new=False):
                yield table
            else:
                asking[first] = False

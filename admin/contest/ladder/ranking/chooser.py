"""Chooses the next ranked tables: first for versions that are new, then to settle the order.

It always comes to an end, since every table has a version with fewer than `MOST_MATCHES`.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from referee.admin.contest.formats.base import Table
from referee.admin.contest.ladder.ranking.evidence import (
    FEWEST_MATCHES,
    Constraints,
    Evidence,
    sorted_table,
    stand_ins,
)
from referee.admin.contest.ladder.ranking.ratings import Strengths
from referee.admin.contest.ratings.design import Floats
from referee.admin.contest.store.records import Standing

Mask = NDArray[np.bool_]
Seated = tuple[int, ...]  # Places in `Strengths.names`.

_MOST_MISSES = 200  # Tables that turn out to be barred, before a search is given up.


class Chooser(ABC):
    def __init__(
        self,
        evidence: Evidence,
        strengths: Strengths,
        standings: Mapping[str, Standing],
        constraints: Constraints,
    ) -> None:
        self._evidence, self._strengths, self._standings = evidence, strengths, standings
        self._names = names = strengths.names
        self._sides, self._barred = evidence.sides, set(constraints.barred)
        self._index = {name: at for at, name in enumerate(names)}
        rows = [name for name in evidence.rows if name not in constraints.benched]
        self._rows = self._among(rows)
        self._opponents = self._among([*rows, *stand_ins(len(self._sides) - len(rows))])
        self._rated = self._among(evidence.teams) & ~self._among(constraints.benched)
        teams = np.array([evidence.teams.get(name, -1 - at) for at, name in enumerate(names)])
        self._may_meet: Mask = (teams[:, None] != teams) & self._opponents
        self._matches = np.array([len(evidence.seats[name]) for name in names])
        self._met = np.zeros((len(names), len(names)))
        self._deals: Counter[Table] = Counter()
        self._prepare()
        for table, deals in evidence.deals.items():
            self._record(table, len(deals))
        for table in constraints.under_way:
            self._take(table)

    def tables(self) -> Iterator[Table]:
        owed, misses = self._rated.copy(), 0
        while misses < _MOST_MISSES and (owed := owed & (self._matches < FEWEST_MATCHES)).any():
            # Active versions come before replaced ones, and the rest is by turns.
            first = least(self._matches + FEWEST_MATCHES * ~self._rows, owed)
            if table := self._around(first, self._barred, is_new=True):
                yield self._take(table)
            else:
                owed[first], misses = False, misses + 1
        yield from map(self._take, self._settling(self._barred | self._evidence.repeating))

    def _around(self, first: int, barred: Collection[Table], is_new: bool) -> Table | None:
        """The best table for this version that is not `barred`."""
        gains = np.where(self._may_meet, self._gains(is_new), -np.inf)
        for _ in range(_MOST_MISSES):
            chosen = [first]
            while len(chosen) < len(self._sides):
                if (together := gains[chosen].sum(axis=0)).max() == -np.inf:
                    return None
                chosen.append(int(together.argmax()))
            table = sorted_table([self._names[at] for at in chosen])
            if table not in barred and (is_new or not self._awaits_results(table)):
                return tuple(self._names[at] for at in self._seated(chosen))
            if not chosen[1:]:
                break
            gains[first, chosen[-1]] = -np.inf
        return None

    def _awaits_results(self, table: Table) -> bool:
        """A table's deals at most double between two plans, as it may prove to repeat itself."""
        return self._deals[table] >= max(2, 2 * len(self._evidence.deals.get(table, ())))

    def _take(self, table: Table) -> Table:
        self._record(sorted_table(table), 1)
        self._matches[self._places(table)] += len(self._sides)
        return table

    def _record(self, table: Table, deals: int) -> None:
        if len(places := self._places(table)) == len(table):
            self._met[np.ix_(places, places)] += deals
            self._deals[table] += deals

    def _places(self, names: Collection[str]) -> list[int]:
        return [self._index[name] for name in names if name in self._index]

    def _among(self, names: Collection[str]) -> Mask:
        mask = np.zeros(len(self._names), bool)
        mask[self._places(names)] = True
        return mask

    @abstractmethod
    def _prepare(self) -> None: ...

    @abstractmethod
    def _gains(self, is_new: bool) -> Floats:
        """How much each two should meet."""

    @abstractmethod
    def _seated(self, chosen: Sequence[int]) -> Seated: ...

    @abstractmethod
    def _settling(self, barred: Collection[Table]) -> Iterator[Table]:
        """Each is taken before the next is asked for."""


def least(values: NDArray[np.number], among: Mask) -> int:
    return int(np.where(among, values, np.inf).argmin())

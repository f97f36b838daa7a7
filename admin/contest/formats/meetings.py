"""What has been dealt so far, whatever came of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from referee.admin.contest.formats.base import Batch, Deal, Table
from referee.admin.series.seating import lineups, partners


def dealt(history: Sequence[Batch]) -> list[Deal]:
    return [deal for batch in history for deal in batch.deals]


class Meetings:
    def __init__(self, sides: tuple[int, ...], deals: Iterable[Deal]) -> None:
        self._sides = sides
        self._last_number: dict[frozenset[str], int] = {}
        self._partnered: Counter[frozenset[str]] = Counter()
        self.deals: Counter[str] = Counter()
        self.met: Counter[tuple[str, str]] = Counter()  # In both orders.
        for deal in deals:
            self._record(deal)

    def deal(self, table: Table) -> Deal:
        """A fresh deal for this table."""
        deal = Deal(table, self._last_number.get(frozenset(table), 0) + 1)
        self._record(deal)
        return deal

    def with_new_partners(self, players: Sequence[str]) -> Table:
        """The line-up whose partners have been together least."""
        return min(
            lineups(players, self._sides),
            key=lambda table: sum(self._partnered[pair] for pair in partners(table, self._sides)),
        )

    def _record(self, deal: Deal) -> None:
        players = frozenset(deal.table)
        self._last_number[players] = max(deal.number, self._last_number.get(players, 0))
        self._partnered.update(partners(deal.table, self._sides))
        self.deals.update(deal.table)
        for a, b in combinations(deal.table, 2):
            self.met[a, b] += 1
            self.met[b, a] += 1

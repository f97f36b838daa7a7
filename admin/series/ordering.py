"""Orders a series so that each worker plays on with the bots whose processes it has kept."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from referee.admin.match.reuse import may_be_kept
from referee.admin.series.fixtures import Fixture
from referee.admin.series.pools.pool import Pool

_WINDOW = 20_000  # Fixtures that are ordered together.

_Table = frozenset[str]  # Those of its bots that may be kept.


def ordered_for_reuse(fixtures: Iterable[Fixture], pool: Pool) -> Iterator[Fixture]:
    """They come as given for as long as the workers have room for every process."""
    rest = iter(fixtures)
    for first in rest:
        if not pool.crowd:
            yield first
            continue
        waiting = _Waiting(chain([first], islice(rest, _WINDOW)), pool.workers())
        while waiting.tables:
            yield waiting.take(pool.crowd)


class _Waiting:
    def __init__(self, fixtures: Iterable[Fixture], workers: int) -> None:
        self.tables: dict[_Table, deque[Fixture]] = {}
        self._tables_of: dict[str, dict[_Table, None]] = {}
        self._begun: set[_Table] = set()
        self._in_play: deque[_Table] = deque(maxlen=max(0, workers - 1))  # By the other workers.
        for fixture in fixtures:
            table = _Table(bot.name for bot in fixture.bots if may_be_kept(bot, fixture.settings))
            self.tables.setdefault(table, deque()).append(fixture)
            for name in table:
                self._tables_of.setdefault(name, {})[table] = None

    def take(self, kept: frozenset[str]) -> Fixture:
        table = self._best_for(kept)
        self._in_play.append(table)
        self._begun.add(table)
        fixture = self.tables[table].popleft()
        if not self.tables[table]:
            del self.tables[table]
            for name in table:
                del self._tables_of[name][table]
        return fixture

    def _best_for(self, kept: frozenset[str]) -> _Table:
        """The fewest new processes, and then those that open the most tables to this worker."""
        near = {t: t - kept for name in sorted(kept) for t in self._tables_of.get(name, ())}
        opened, taken = Counter(near.values()), _Table().union(*self._in_play)

        def cost(table: _Table) -> tuple[int, bool, bool, int]:
            new = near[table]
            return len(new), bool(new & taken), table not in self._begun, -opened[new]

        return min(near, key=cost) if near else next(iter(self.tables))

"""A balanced sample of tables: all play equally often, and meet as evenly as can be managed."""

from collections.abc import Iterator, Sequence

import numpy as np

from referee.admin.contest.formats.base import Deal, Table
from referee.admin.contest.formats.meetings import Meetings
from referee.engine.seeds import derive, shuffled


def top_up(
    meetings: Meetings, pool: Sequence[str], size: int, quota: int, seed: int, host: Table = ()
) -> Iterator[Deal]:
    """Deals for `host` and `size` of `pool`, until each of the pool has had `quota` of them."""
    counts = [meetings.met[host[0], name] if host else meetings.deals[name] for name in pool]
    load = np.array(counts)
    met = np.array([[meetings.met[a, b] for b in pool] for a in pool])
    level, lot = -1, np.arange(len(pool))
    while (least := int(load.min())) < quota:
        if least > level:
            level, lot = least, np.array(shuffled(range(len(pool)), derive(seed, "lot", least)))
        chosen: list[int] = []
        for _ in range(size):
            repeats = (met[chosen] ** 2).sum(axis=0)
            order = np.lexsort((lot, repeats, load))
            chosen.append(next(int(bot) for bot in order if bot not in chosen))
        load[chosen] += 1
        met[np.ix_(chosen, chosen)] += 1
        yield meetings.deal(meetings.with_new_partners([*host, *(pool[i] for i in chosen)]))

"""Where each job runs. Even one at a time runs in a worker, so that no page delays a clock."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

from referee.admin.contest.ladder.setup import Ladder
from referee.admin.progress import Notify
from referee.admin.series.pools.local import ProcessPool, usable_cores
from referee.admin.series.pools.pool import Pool, Reply, Task
from referee.proxy.bot import Bot

if TYPE_CHECKING:
    from referee.admin.series.pools.shipping import ShippingPool

# Files are read here, a match may go to a cluster, and ratings never wait for either.
Place = Literal["files", "match", "ratings"]


class Pools:
    def __init__(
        self,
        ladder: Ladder,
        jobs: int | None,
        cluster: str | None,
        notify: Notify,
        on_end: Callable[[], None],
    ) -> None:
        self._ladder, self._jobs, self._address = ladder, jobs, cluster
        self._notify, self._on_end = notify, on_end
        self.local = ProcessPool(jobs if jobs and not cluster else usable_cores())
        self._ratings = ProcessPool(1)
        self.local.on_end = self._ratings.on_end = on_end
        self._cluster: ShippingPool | None = None
        self._remote_workers = 0
        self._out: dict[Task, Pool] = {}
        self.connect()

    def connect(self) -> None:
        """To the cluster, at first and after it was lost. Counts its workers."""
        if not self._address:
            return
        from referee.admin.series.pools.shipping import ShippingPool

        try:
            if not self._cluster:
                self._cluster = ShippingPool(self._address, self._jobs, self._notify)
                self._cluster.on_end = self._on_end
                asked = self._ladder.config.value.sandbox
                self._cluster.expect(self._ladder.builder, asked, strangers=True)
            self._remote_workers = self._cluster.workers()
        except Exception:
            self._disconnect()
            raise

    def capacity(self, place: Place) -> int:
        if place == "match" and self._address:
            return self._remote_workers
        return (self._ratings if place == "ratings" else self.local).size

    def has_room(self, place: Place) -> bool:
        pool = self._pool(place)
        return sum(each is pool for each in self._out.values()) < self.capacity(place)

    def start(self, place: Place, function: Callable[[Any], object], job: object) -> Task:
        pool = self._pool(place)
        assert pool
        self._out[task := pool.start(function, job)] = pool
        return task

    def ended(self) -> Iterator[tuple[Task, Reply | None]]:
        """None is for a job that was lost with the cluster."""
        found = [*self.local.ended(), *self._ratings.ended()]
        try:
            for each in self._cluster.ended() if self._cluster else ():
                found.append(each)
        except Exception:  # Whatever Dask raises, a new connection is the cure.
            self._disconnect()
        for task, reply in found:
            del self._out[task]
            yield task, reply
        alive = self.local, self._ratings, self._cluster
        for task in [task for task, pool in self._out.items() if pool not in alive]:
            del self._out[task]
            yield task, None

    def keep_only(self, bots: Collection[Bot]) -> None:
        if self._cluster:
            self._cluster.keep_only(bots)

    def close(self) -> None:
        self._disconnect()
        self.local.close()
        self._ratings.close()

    def _pool(self, place: Place) -> Pool | None:
        if place == "match" and self._address:
            return self._cluster
        return self._ratings if place == "ratings" else self.local

    def _disconnect(self) -> None:
        cluster, self._cluster, self._remote_workers = self._cluster, None, 0
        if cluster:
            with suppress(OSError):
                cluster.close()

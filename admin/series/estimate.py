"""For a dry run: how long jobs will take, from a few samples that are not stored."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple, TypeVar

from referee.admin.series.pools.pool import Pool

J = TypeVar("J")

_ENOUGH_SECONDS = 15


class Pace(NamedTuple):
    samples: int  # Those that ended without a failure of ours.
    seconds: float  # Their mean.
    error: str | None

    def hours(self, count: int, at_a_time: int) -> float:
        return count * self.seconds / at_a_time / 3600


def measure_pace(pool: Pool, function: Callable[[J], object], samples: Iterable[J]) -> Pace:
    deadline = time.monotonic() + _ENOUGH_SECONDS
    in_time = (job for job in samples if time.monotonic() < deadline)
    ended = list(pool.run(partial(_timed, function), in_time))
    seconds = [done.value for done in ended if done.value is not None]
    error = next((done.error for done in ended if done.error), None)
    return Pace(len(seconds), round(sum(seconds) / (len(seconds) or 1), 4), error)


def _timed(function: Callable[[J], object], job: J) -> float:
    started = time.monotonic()
    function(job)
    return time.monotonic() - started

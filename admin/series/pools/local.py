"""The pool for this machine."""

import os

from referee.admin.series.pools.pool import InlinePool, Pool
from referee.admin.series.pools.processes import ProcessPool


def local_pool(jobs: int | None = None) -> Pool:
    """Runs `jobs` at a time, by default one for each core that this process may use."""
    size = jobs or _cores()
    return InlinePool() if size == 1 else ProcessPool(size)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1

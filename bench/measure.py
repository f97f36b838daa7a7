"""What the benchmarks share: pinning to cores, and printing a figure beside its target."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def pinned(cores: int = 1) -> Iterator[None]:
    """Holds this process, and all that it starts, to the first `cores` cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def report(what: str, figure: str, target: str, met: bool) -> None:
    print(f"{what}: {figure} (target: {target}; {'met' if met else 'MISSED'})", flush=True)

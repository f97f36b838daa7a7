"""How long work tells its caller what is going on. The caller decides what to show."""

import time
from collections.abc import Callable
from typing import NamedTuple, Self

Notify = Callable[[str], None]


class Reporter(NamedTuple):
    notice: Notify = lambda text: None
    progress: Callable[["Progress"], None] = lambda progress: None  # Called at every change.


SILENT = Reporter()


class Progress:
    """Use it in a `with` block. `done` is what an earlier run finished. `total` may change."""

    def __init__(
        self, reporter: Reporter, total: int, noun: str = "matches", done: int = 0, fouls: int = 0
    ) -> None:
        self.total, self.noun, self.done, self.fouls, self.errors = total, noun, done, fouls, 0
        self.done_before, self.started, self.ended = done, time.monotonic(), False
        self._report = reporter.progress

    def advance(self, fouls: int = 0, errors: int = 0) -> None:
        self.done += 1
        self.fouls += fouls
        self.errors += errors
        self._report(self)

    def __enter__(self) -> Self:
        self._report(self)
        return self

    def __exit__(self, *_: object) -> None:
        self.ended = True
        self._report(self)

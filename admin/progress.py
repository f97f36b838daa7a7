"""Progress on stderr: a bar on a terminal, and a plain line now and then elsewhere."""

import sys
import time
from typing import Self

_BAR_EVERY = 0.1
_LINE_EVERY = 10.0


class Progress:
    """Use it in a `with` block. `done` is what an earlier run finished. `total` may change."""

    def __init__(
        self, total: int, noun: str = "matches", done: int = 0, fouls: int = 0, quiet: bool = False
    ) -> None:
        self.total, self.done, self.fouls, self.errors = total, done, fouls, 0
        self._noun, self._quiet, self._done_before = noun, quiet, done
        self._started = self._shown = time.monotonic()
        self._live = None
        if not quiet and sys.stderr.isatty():
            from rich.console import Console
            from rich.live import Live

            self._live = Live(
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
            )

    def advance(self, count: int = 1, fouls: int = 0, errors: int = 0) -> None:
        self.done += count
        self.fouls += fouls
        self.errors += errors
        if time.monotonic() - self._shown >= (_BAR_EVERY if self._live else _LINE_EVERY):
            self._show()

    def line(self) -> str:
        parts = [f"{self.done:,} of {max(self.total, self.done):,} {self._noun}"]
        if self.fouls:
            parts.append(counted(self.fouls, "foul"))
        if self.errors:
            parts.append(counted(self.errors, "referee error"))
        if self._done_before < self.done < self.total:
            each = (time.monotonic() - self._started) / (self.done - self._done_before)
            parts.append(f"about {duration_text(each * (self.total - self.done))} left")
        return ", ".join(parts)

    def _show(self) -> None:
        self._shown = time.monotonic()
        if self._live:
            from rich.progress_bar import ProgressBar
            from rich.table import Table
            from rich.text import Text

            row = Table.grid(padding=(0, 1))
            row.add_row(ProgressBar(max(self.total, 1), self.done, width=24), Text(self.line()))
            self._live.update(row, refresh=True)
        elif not self._quiet:
            print(self.line(), file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
            self._show()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()
        if not self._quiet and self.done > self._done_before:
            self.total = max(self.total, self.done)
            took = duration_text(time.monotonic() - self._started)
            print(f"{self.line().partition(', about ')[0]}; took {took}", file=sys.stderr)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def duration_text(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"

"""Progress on stderr: a bar on a terminal, and a plain line now and then elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from typer import Exit

from referee.admin.progress import Progress, Reporter
from referee.cli.output import warn
from referee.engine.files.units import counted

if TYPE_CHECKING:
    from rich.live import Live

_BAR_EVERY = 0.25  # Drawing it takes as long as a short match.
_LINE_EVERY = 10.0


def terminal() -> Reporter:
    return Reporter(warn, _Display().update)


@contextmanager
def resumable() -> Iterator[Reporter]:
    try:
        yield terminal()
    except KeyboardInterrupt:
        warn("Stopped. Every finished match is stored, and the same command resumes.")
        raise Exit(130) from None


class _Display:
    def __init__(self) -> None:
        self._bar: Live | None = None
        self._shown = 0.0

    def update(self, progress: Progress) -> None:
        now, on_terminal = time.monotonic(), sys.stderr.isatty()
        if progress.ended:
            if self._bar:
                self._bar.stop()
            self._bar = None
            if progress.done > progress.done_before:
                warn(f"{_counts(progress)}; took {duration_text(now - progress.started)}")
        elif on_terminal and now - self._shown >= _BAR_EVERY:
            self._shown = now
            self._draw(progress)
        elif not on_terminal and now - max(self._shown, progress.started) >= _LINE_EVERY:
            self._shown = now
            warn(progress_line(progress))

    def _draw(self, progress: Progress) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        if self._bar is None:
            err = Console(stderr=True)
            self._bar = Live(console=err, auto_refresh=False, transient=True, redirect_stdout=False)
            self._bar.start()
        row = Table.grid(padding=(0, 1))
        bar = ProgressBar(max(progress.total, 1), progress.done, width=24)
        row.add_row(bar, Text(progress_line(progress)))
        self._bar.update(row, refresh=True)


def progress_line(progress: Progress) -> str:
    made, left = progress.done - progress.done_before, progress.total - progress.done
    if made <= 0 or left <= 0:
        return _counts(progress)
    each = (time.monotonic() - progress.started) / made
    return f"{_counts(progress)}, about {duration_text(each * left)} left"


def _counts(progress: Progress) -> str:
    parts = [f"{progress.done:,} of {max(progress.total, progress.done):,} {progress.noun}"]
    problems = {"foul": progress.fouls, "referee error": progress.errors}
    return ", ".join(parts + [counted(count, noun) for noun, count in problems.items() if count])


def duration_text(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"

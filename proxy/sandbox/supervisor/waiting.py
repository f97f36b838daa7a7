"""A bot that is kept between matches: it stands still, and is watched only for moving."""

import contextlib
import os
import signal
from collections.abc import Collection

from referee.proxy import procfs
from referee.proxy.sandbox.supervisor.descendants import signal_all

LOOK_EVERY = 0.1

_TO_STOP = 0.005  # Seconds of CPU time in which its threads come to a halt.


class WaitingBot:
    """Making one stops the bot."""

    def __init__(self, group: int, pids: Collection[int]) -> None:
        self._group, self._pids = group, pids
        signal_all(group, pids, signal.SIGSTOP)
        self._cpu = self._cpu_time()

    def has_moved(self) -> bool:
        """A bot can undo SIGSTOP, by a timer that sends it SIGCONT. A part of it may be killed."""
        return not 0 <= self._cpu_time() - self._cpu <= _TO_STOP

    def move_to(self, cores: Collection[int]) -> None:
        for tid in (tid for pid in self._pids for tid in procfs.threads(pid)):
            with contextlib.suppress(OSError):
                os.sched_setaffinity(tid, cores)

    def resume(self) -> None:
        signal_all(self._group, self._pids, signal.SIGCONT)

    def _cpu_time(self) -> float:
        return sum(procfs.cpu_times(self._pids).values())

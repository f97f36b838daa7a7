"""Learns how a program has ended, and ends whatever is left of it."""

import contextlib
import os
import select
import signal
import time

from referee.proxy import procfs
from referee.proxy.sandbox.supervisor.descendants import Descendants, signal_all
from referee.proxy.sandbox.supervisor.signals import Shutdown, read_signals
from referee.proxy.sandbox.supervisor.start import ConfinedProgram
from referee.proxy.sandbox.supervisor.warm.pool import WarmPool

_LONGEST_EXIT = 5.0


class Reaper:
    """Made before the program starts."""

    def __init__(self, program: ConfinedProgram, signals: int, warm: WarmPool) -> None:
        self.status: int | None = None
        self._program, self._signals, self._warm = program, signals, warm
        self._descendants = Descendants(warm)

    def own_pids(self) -> tuple[int, ...]:
        """The program's processes, without those of its sandbox."""
        self._descendants.refresh()
        return tuple(sorted(self._descendants.pids - self._program.helpers))

    def reap(self) -> bool:
        """Whether any child is left, other than warm processes."""
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if os.WIFSTOPPED(ended[1]):  # The pauser traces it.
                    continue
                self._descendants.pids.discard(ended[0])
                self._warm.note_end(ended[0])
                self.status = self._program.status_after(*ended)
        except ChildProcessError:
            return False
        return not self._warm.is_all_that_is_left()

    def await_exit_under_way(self) -> None:
        """A busy host can be slow to pass on the status of a program that has already exited."""
        deadline = time.monotonic() + _LONGEST_EXIT
        pid = self._program.pid
        while self.reap() and self.status is None and time.monotonic() < deadline:
            if any(s and not s.exiting for s in (procfs.stat(pid, t) for t in procfs.threads(pid))):
                return
            self._await_child(0.02)

    def kill_all(self, is_sandboxed: bool) -> None:
        program, rounds = self._program, 0
        while self.reap():
            if rounds > 1:
                self._descendants.forget_unrelated()
            if rounds or not is_sandboxed:
                self._descendants.refresh()
            signal_all(program.group or program.child, self._descendants.pids, signal.SIGKILL)
            if program.is_guest:
                signal_all(program.sandbox_group, (), signal.SIGKILL)
            rounds += not self._await_child(0.005)

    def _await_child(self, seconds: float) -> bool:
        if ready := select.select([self._signals], [], [], seconds)[0]:
            with contextlib.suppress(Shutdown):
                read_signals(self._signals)
        return bool(ready)

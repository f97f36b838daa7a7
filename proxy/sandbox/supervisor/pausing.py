"""Keeps a bot from working on its opponents' time."""

import contextlib
import math
import signal
import socket
import time
from collections.abc import Sequence

from referee.proxy import procfs
from referee.proxy.sandbox import messages
from referee.proxy.sandbox.isolation import syscalls
from referee.proxy.sandbox.messages import AskedTime
from referee.proxy.sandbox.supervisor.descendants import signal_all

_PAUSE_AFTER = 0.03  # Seconds of CPU time between turns…
_IDLE_SHARE = 0.05  # …beyond this share of a core, which is for a runtime's housekeeping.
_TRACING_STEP = 0.001
_DETACH, _SEIZE, _INTERRUPT = 17, 0x4206, 0x4207


class Pauser:
    """The first pause is ours. After it, the referee itself stops the bot when each turn ends.

    A bot can undo SIGSTOP, by a timer that sends it SIGCONT. One that does is traced between its
    turns instead, since only its tracer can resume it then.
    """

    def __init__(self, asked: AskedTime, referee: socket.socket, pids: Sequence[int] = ()) -> None:
        """The CPU time that `pids` have used so far belongs to earlier matches."""
        self.has_spread = False  # It has used more than one core.
        self._asked, self._referee = asked, referee
        self._time, self._asked_seconds = time.monotonic(), asked.seconds()
        self._cpu = procfs.cpu_times(pids)
        self._total = self._unasked = 0.0
        self._group = 0
        self._pids: Sequence[int] = ()
        self._has_paused = self._must_trace = self._is_held = False
        self._traced: set[tuple[int, int]] = set()

    def check(self, group: int, pids: Sequence[int]) -> None:
        self._group, self._pids = group, pids
        self._count()
        if self._may_run():
            return
        if self._must_trace:
            self._hold()
        elif self._unasked > _PAUSE_AFTER or (self._asked.is_asked() and not self._has_paused):
            self._must_trace, self._unasked = self._has_paused, 0.0
            self._pause()

    def follow_turns(self) -> float:
        """Holds or frees a bot that must be traced. Returns the seconds until the next call."""
        if not self._must_trace:
            return math.inf
        if self._may_run():
            self._free()
        elif not self._is_held:
            self._hold()
        return _TRACING_STEP

    def is_suspicious(self) -> bool:
        """Whether the bot has lately worked between its turns, beyond its housekeeping."""
        return self._unasked > 0

    def evades(self) -> bool:
        return self._must_trace

    def _may_run(self) -> bool:
        return self._asked.is_asked() and self._total <= self._asked.unheard_limit

    def _count(self) -> None:
        cpu = procfs.cpu_times(self._pids)
        now, asked = time.monotonic(), self._asked.seconds()
        used = sum(seconds - self._cpu.get(pid, 0.0) for pid, seconds in cpu.items())
        allowed = asked - self._asked_seconds if self._total <= self._asked.unheard_limit else 0.0
        unasked = max(0.0, used - max(0.0, allowed))
        self._unasked = max(0.0, self._unasked + unasked - _IDLE_SHARE * (now - self._time))
        self._total += used
        self.has_spread = used > now - self._time
        self._time, self._asked_seconds, self._cpu = now, asked, cpu

    def _pause(self) -> None:
        # In this sequence, the bot runs again wherever the start of its next turn falls.
        if not self._has_paused:
            messages.send(self._referee, messages.Paused())
            self._has_paused = True
        self._asked.held_until = math.inf
        signal_all(self._group, self._pids, signal.SIGSTOP)
        if self._may_run():
            signal_all(self._group, self._pids, signal.SIGCONT)
        self._asked.held_until = time.monotonic()

    def _hold(self) -> None:
        self._asked.held_until, self._is_held = math.inf, True
        signal_all(self._group, self._pids, signal.SIGSTOP)  # Some hosts forbid tracing.
        threads = {(pid, tid) for pid in self._pids for tid in procfs.threads(pid)}
        for pid, tid in threads - self._traced:
            with contextlib.suppress(OSError):
                syscalls.call("ptrace", _SEIZE, tid, 0, 0)
                self._traced.add((pid, tid))
                syscalls.call("ptrace", _INTERRUPT, tid, 0, 0)

    def _free(self) -> None:
        if not self._is_held:
            return
        for pid, tid in list(self._traced):
            try:
                syscalls.call("ptrace", _DETACH, tid, 0, 0)
            except OSError:
                if (status := procfs.stat(pid, tid)) and not status.exiting:
                    continue  # It has yet to stop, and only then can it be let go.
            self._traced.remove((pid, tid))
        signal_all(self._group, self._pids, signal.SIGCONT)
        self._asked.held_until, self._is_held = time.monotonic(), bool(self._traced)

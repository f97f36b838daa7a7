"""Counts the CPU time of some threads and of all that they start, however briefly that lives.

/proc keeps no account of a process that nobody waits for. Some hosts refuse these counters, and
then they count nothing.
"""

import contextlib
import os
import struct
from collections.abc import Iterable

from referee.proxy.sandbox.isolation import syscalls

_SOFTWARE, _TASK_CLOCK, _CLOSE_ON_EXEC = 1, 1, 8
_INHERIT, _UNPRIVILEGED = 2, 32 | 64  # The second leaves out samples of the kernel, not its time.
_EVENT = struct.pack("IIQ24xQ16x", _SOFTWARE, 64, _TASK_CLOCK, _INHERIT | _UNPRIVILEGED)


class CpuCounter:
    def __init__(self, tids: Iterable[int]) -> None:
        self._descriptors: list[int] = []
        self._found = self._reported = 0.0
        for tid in tids:
            with contextlib.suppress(OSError):
                descriptor = syscalls.call("perf_event_open", _EVENT, tid, -1, -1, _CLOSE_ON_EXEC)
                self._descriptors.append(descriptor)

    def corrected(self, seconds: float) -> float:
        """The CPU time since the last call, for which /proc gave these seconds."""
        total: int = sum(struct.unpack("Q", os.read(each, 8))[0] for each in self._descriptors)
        self._found += seconds
        before, self._reported = self._reported, max(self._found, total / 1e9)
        return self._reported - before

    def close(self) -> None:
        while self._descriptors:
            os.close(self._descriptors.pop())

"""The supervisor's descendants. As their subreaper it stays their ancestor however they detach."""

import contextlib
import os
import time
from collections.abc import Container, Iterable

from referee.proxy import procfs

_LONGEST_TRUSTED = 0.2  # Seconds. A process has its number a moment before it is listed.


class Descendants:
    """Made before the program starts, when every process on the host is somebody else's.

    The children that are `spared` are not the program's either.
    """

    def __init__(self, spared: Container[int]) -> None:
        self._spared = spared
        self.pids: set[int] = set()
        self._unrelated = set(procfs.numbers_in("/proc"))
        self._last_pid, self._listed = b"", 0.0

    def refresh(self) -> None:
        """Reads the parent of each process on the host once, when it is new.

        Listing them is most of a supervisor's work, and can wait while the host starts none.
        """
        last_pid, now = procfs.read("/proc/sys/kernel/ns_last_pid"), time.monotonic()
        if last_pid and last_pid == self._last_pid and now - self._listed < _LONGEST_TRUSTED:
            return
        present = set(procfs.numbers_in("/proc"))
        self.pids &= present
        self._unrelated &= present
        new = sorted(present - self.pids - self._unrelated)
        new = [pid for pid in new if pid not in self._spared]
        parents = {pid: status.parent for pid in new if (status := procfs.stat(pid))}
        supervisor, placed = os.getpid(), True
        while placed:  # One whose parent has just ended is left for the next time.
            placed = False
            for pid, parent in list(parents.items()):
                if parent == supervisor or parent in self.pids:
                    self.pids.add(pid)
                elif parent in self._unrelated or not parent:
                    self._unrelated.add(pid)
                else:
                    continue
                placed = True
                del parents[pid]
        self._last_pid, self._listed = b"" if parents else last_pid, now

    def forget_unrelated(self) -> None:
        """In case an unrelated pid has passed to a descendant between two checks."""
        self._unrelated, self._last_pid = set(), b""


def signal_all(group: int, pids: Iterable[int], number: int) -> None:
    """In a sandbox no process can leave the group. Outside one, some may have."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)
    for pid in pids:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)

"""The supervisor's descendants. As their subreaper it stays their ancestor however they detach."""

import contextlib
import os
from collections.abc import Iterable

from referee.proxy import procfs


class Descendants:
    """Made before the program starts, when every process on the host is somebody else's."""

    def __init__(self) -> None:
        self.pids: set[int] = set()
        self._unrelated = set(procfs.numbers_in("/proc"))

    def refresh(self) -> None:
        """Reads the parent of each process on the host once, when it is new."""
        present = set(procfs.numbers_in("/proc"))
        self.pids &= present
        self._unrelated &= present
        new = sorted(present - self.pids - self._unrelated)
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

    def forget_unrelated(self) -> None:
        """In case an unrelated pid has passed to a descendant between two checks."""
        self._unrelated = set()


def signal_all(group: int, pids: Iterable[int], number: int) -> None:
    """In a sandbox no process can leave the group. Outside one, some may have."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)
    for pid in pids:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)

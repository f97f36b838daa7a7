"""Measures a bot's processes from Linux's /proc."""

import contextlib
import time
from collections.abc import Sequence

from referee.proxy import procfs
from referee.proxy.clock.fair import Usage
from referee.proxy.clock.usage import Ledger, Reading, Thread


class Meter:
    def __init__(self) -> None:
        self.pids: Sequence[int] = ()
        self._ledger = Ledger(time.monotonic())

    def measure(self) -> Usage:
        now, reaped = time.monotonic(), 0.0
        threads: dict[int, Thread] = {}
        processes: dict[int, float] = {}
        for pid in self.pids:
            if not (status := procfs.stat(pid)):
                continue
            if status.threads == 1:
                states = {pid: status.state}
            else:
                stats = {tid: procfs.stat(pid, tid) for tid in procfs.threads(pid)}
                states = {tid: stat.state for tid, stat in stats.items() if stat}
            for tid, state in states.items():
                if totals := procfs.read(f"/proc/{pid}/task/{tid}/schedstat").split():
                    threads[tid] = Thread(int(totals[0]) / 1e9, int(totals[1]) / 1e9, state == b"R")
            with contextlib.suppress(OSError):
                processes[pid] = procfs.cpu_time(pid)
                reaped += status.reaped
        return self._ledger.enter(Reading(now, threads, processes, reaped))


def sees_delays() -> bool:
    """Whether this kernel tells how long a thread has waited for a core."""
    return procfs.read("/proc/self/schedstat").split()[2:] > [b"0"]

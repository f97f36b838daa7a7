"""Measures a bot's `Usage`, from the scheduler's running totals in Linux's /proc."""

import contextlib
import os
import time
from collections.abc import Iterable, Sequence

from referee.proxy import procfs
from referee.proxy.clock.usage import Reading, Thread, Usage, UsageTracker


class Meter:
    def __init__(self) -> None:
        self.pids: Sequence[int] = ()  # As the supervisor last saw them.
        self._tracker = UsageTracker(time.monotonic())
        self.known: set[int] = set()  # With their children, as last measured.
        self._zombies: dict[int, float] = {}  # With the CPU time of the children that each reaped.

    def measure(self) -> Usage:
        now, reaped = time.monotonic(), 0.0
        threads: dict[int, Thread] = {}
        processes: dict[int, float] = {}
        waiting, known = list(self.pids), set(self.pids)
        while waiting:
            pid = waiting.pop()
            if (of_children := self._zombies.get(pid)) is None:
                if not (status := procfs.stat(pid)):
                    continue
                of_children = status.reaped
                if status.is_zombie:
                    self._zombies[pid] = of_children
                own = _threads(pid, status)
                threads |= own
                # The supervisor's news of a short-lived child would come too late.
                children = set(_children(pid, own)) - known
                waiting += children
                known |= children
            with contextlib.suppress(OSError):
                processes[pid] = procfs.cpu_time(pid)
                reaped += of_children
        missed = len(known - self.known - processes.keys())
        self.known = known
        self._zombies = {pid: cpu for pid, cpu in self._zombies.items() if pid in processes}
        took = time.monotonic() - now
        return self._tracker.add(Reading(now, threads, processes, reaped, took, missed))


def _threads(pid: int, status: procfs.Stat) -> dict[int, Thread]:
    if status.threads == 1:
        states = {pid: status.state}
    else:
        stats = {tid: procfs.stat(pid, tid) for tid in procfs.threads(pid)}
        states = {tid: stat.state for tid, stat in stats.items() if stat}
    threads = {}
    for tid, state in states.items():
        folder = f"/proc/{pid}/task/{tid}"
        if totals := procfs.read(f"{folder}/schedstat").split():
            cpu, waited, runs = map(int, totals)
            io = procfs.read(f"{folder}/io") if state == b"D" else b""
            fetched = procfs.total(io, b"read_bytes") if io else 0
            threads[tid] = Thread(cpu / 1e9, waited / 1e9, state == b"R", runs, fetched)
    return threads


def _children(pid: int, tids: Iterable[int]) -> Iterable[int]:
    for tid in tids:
        yield from map(int, procfs.read(f"/proc/{pid}/task/{tid}/children").split())


def sees_delays() -> bool:
    """Whether this kernel tells how long a thread has waited for a core."""
    return procfs.read("/proc/self/schedstat").split()[2:] > [b"0"]


def share_to_be_had(cores: Iterable[int], seconds: float) -> float:
    """How much of a core a program gets there now, found by being that program."""
    allowed = os.sched_getaffinity(0)
    began, used = time.monotonic(), time.thread_time()
    try:
        os.sched_setaffinity(0, cores)
        while (spent := time.monotonic() - began) < seconds:
            pass
        return min(1.0, (time.thread_time() - used) / spent)
    finally:
        os.sched_setaffinity(0, allowed)

"""Measures a bot's `Usage`, from the scheduler's running totals in Linux's /proc."""

import contextlib
import math
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.proxy import procfs
from referee.proxy.clock.fair import Usage


class Thread(NamedTuple):
    cpu: float
    waited: float  # On a run queue. The kernel adds a wait only when the thread runs again.
    runnable: bool


class Reading(NamedTuple):
    time: float
    threads: Mapping[int, Thread]
    processes: Mapping[int, float]  # The CPU time of each, with that of its ended threads.
    reaped: float = 0.0  # The CPU time of the children that they have waited for.


_NEW = Thread(0.0, 0.0, runnable=False)
_UNSEEN = 0.1  # More CPU time than fits between two readings, while the referee is listening.


class UsageTracker:
    """Turns totals into changes. On an idle host it finds no delay, whatever the threads do."""

    def __init__(self, now: float) -> None:
        self._last = Reading(now, {}, {})
        self._unreaped = 0.0  # CPU time already counted, which will show again in `reaped`.
        # For each runnable thread: when its present wait may have begun, and how much CPU time
        # the bot's other threads have had since.
        self._queued: dict[int, tuple[float, float]] = {}

    def add(self, reading: Reading) -> Usage:
        ended = self._last.processes.keys() - reading.processes.keys()
        self._unreaped += sum(self._last.processes[pid] for pid in ended)
        cpu = self._cpu(reading)
        delay = self._delay(reading, cpu)
        self._last = reading
        since = min((since for since, _ in self._queued.values()), default=math.inf)
        return Usage(cpu, delay, since, len(ended))

    def _cpu(self, reading: Reading) -> float:
        known = self._last.processes
        live = sum(max(0.0, cpu - known.get(pid, 0.0)) for pid, cpu in reading.processes.items())
        reaped = max(0.0, reading.reaped - self._last.reaped)
        counted = min(reaped, self._unreaped)
        self._unreaped -= counted
        return live + reaped - counted

    def _delay(self, reading: Reading, cpu: float) -> float:
        last, delay, unseen, queued = self._last, 0.0, cpu, {}
        for tid, thread in reading.threads.items():
            before = last.threads.get(tid, _NEW)
            since, siblings = self._queued.pop(tid, (last.time, 0.0))
            siblings += max(0.0, cpu - (thread.cpu - before.cpu))
            unseen -= thread.cpu - before.cpu
            waited = max(0.0, thread.waited - before.waited)
            delay += max(0.0, waited - siblings)
            if thread.runnable:
                ran = thread.cpu > before.cpu or waited > 0
                queued[tid] = (last.time if ran else since, max(0.0, siblings - waited))
        for since, siblings in self._queued.values():
            # A thread that ends takes its last wait with it, and gets the benefit of the doubt.
            delay += max(0.0, reading.time - since - siblings - cpu)
        self._queued = queued
        if unseen > _UNSEEN:  # Work came and went while nobody looked, and its waits with it.
            return max(delay, reading.time - last.time - cpu)
        return delay


class Meter:
    def __init__(self) -> None:
        self.pids: Sequence[int] = ()
        self._tracker = UsageTracker(time.monotonic())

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
        return self._tracker.add(Reading(now, threads, processes, reaped))


def sees_delays() -> bool:
    """Whether this kernel tells how long a thread has waited for a core."""
    return procfs.read("/proc/self/schedstat").split()[2:] > [b"0"]

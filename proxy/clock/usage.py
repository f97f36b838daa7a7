"""What a bot has done with its core, worked out from two readings of the scheduler's totals."""

import math
from collections.abc import Mapping
from typing import NamedTuple

_UNSEEN = 0.1  # More CPU time than fits between two readings, while the referee is listening.
_STEADY = 4  # Readings in a row that find a thread runnable, to show that the bot does not sleep.


class Usage(NamedTuple):
    """What a bot has done since it was last measured."""

    cpu: float = 0.0
    delay: float = 0.0  # Seconds that it was ready to run while other programs ran.
    queued_since: float = math.inf  # A delay is known only once over. One may have begun then.
    ended: int = 0  # Processes of its own that ended.
    # The part of `delay` that is the benefit of the doubt. Negative when the kernel confirms some.
    assumed: float = 0.0

    @property
    def is_runnable(self) -> bool:
        return self.queued_since < math.inf


class Thread(NamedTuple):
    cpu: float
    waited: float  # On a run queue. The kernel adds a wait only when the thread runs again.
    runnable: bool
    runs: int | None = None  # How many times it has been given a core.
    fetched: int = 0  # While it waits on a device: the bytes that it has asked disks for so far.


class Reading(NamedTuple):
    time: float
    threads: Mapping[int, Thread]
    processes: Mapping[int, float]  # The CPU time of each, with that of its ended threads.
    reaped: float = 0.0  # The CPU time of the children that they have waited for.
    took: float = 0.0  # The referee too may be kept waiting, in the middle of a reading.
    missed: int = 0  # Processes that began and ended since the last reading.


_NEW = Thread(0.0, 0.0, runnable=False)


class UsageTracker:
    """Turns totals into changes. On an idle host the kernel's counts give no delay."""

    def __init__(self, now: float) -> None:
        self._last = Reading(now, {}, {})
        self._unreaped = 0.0  # CPU time already counted, which will show again in `reaped`.
        # For each runnable thread: when its present wait may have begun, and how much CPU time
        # the bot's other threads have had since.
        self._queued: dict[int, tuple[float, float]] = {}
        self._fetched: dict[int, tuple[int, float]] = {}  # With its CPU time, at its last request.
        self._unexplained = 0.0  # Seconds since the bot last slept that are neither CPU nor delay.
        self._unconfirmed = 0.0  # Seconds since then that are assumed to be delay.
        self._awake = 0  # Readings in a row that have found a thread runnable.
        self._doubtful = 0.0  # Waits among those that may have been for the bot's own threads.

    def add(self, reading: Reading) -> Usage:
        last = self._last
        ended = last.processes.keys() - reading.processes.keys()
        for pid in ended:
            self._unreaped += last.processes[pid]
        cpu = self._cpu(reading)
        # Threads that wait side by side share one delay, and cannot excuse an earlier sleep.
        carried = max(0.0, self._unexplained - last.took) if self._queued else 0.0
        room = max(0.0, carried + reading.time + reading.took - last.time - cpu)
        unconfirmed = self._unconfirmed if self._queued else 0.0
        waited, assumed, overlapped = self._delay(reading, cpu)
        assumed += self._of_a_busy_bot(
            min(overlapped, reading.time - last.time - cpu - waited - assumed)
        )
        delay = min(waited + assumed, room)
        assumed = max(delay - waited, -unconfirmed)
        self._unconfirmed = unconfirmed + assumed
        self._last, self._unexplained = reading, room - delay
        since = min(self._queued.values())[0] if self._queued else math.inf
        return Usage(cpu, delay, since, len(ended) + reading.missed, assumed)

    def _of_a_busy_bot(self, doubtful: float) -> float:
        """The part of these waits that gets the benefit of the doubt.

        Threads that pass a lock around, as Python's do, wait for the host while their siblings
        sleep. The totals are the same as if they had waited for each other and then all slept.
        """
        self._awake = self._awake + 1 if self._queued else 0
        self._doubtful = self._doubtful + max(0.0, doubtful) if self._awake > 1 else 0.0
        if self._awake < _STEADY:
            return 0.0
        excused, self._doubtful = self._doubtful, 0.0
        return excused

    def _cpu(self, reading: Reading) -> float:
        known = self._last.processes
        live = 0.0
        for pid, cpu in reading.processes.items():
            live += max(0.0, cpu - known.get(pid, 0.0))
        reaped = max(0.0, reading.reaped - self._last.reaped)
        counted = min(reaped, self._unreaped)
        self._unreaped -= counted
        return live + reaped - counted

    def _delay(self, reading: Reading, cpu: float) -> tuple[float, float, float]:
        """That which the kernel has counted, that which is assumed, and the other waits."""
        overlapped = 0.0
        last, delay, assumed, unseen, queued = self._last, 0.0, 0.0, cpu, {}
        for tid, thread in reading.threads.items():
            before = last.threads.get(tid, _NEW)
            since, siblings = self._queued.pop(tid, (last.time, 0.0))
            siblings += max(0.0, cpu - (thread.cpu - before.cpu))
            unseen -= thread.cpu - before.cpu
            waited = max(0.0, thread.waited - before.waited)
            delay += max(0.0, waited - siblings)
            overlapped += min(waited, siblings)
            if thread.runnable:
                ran = thread.cpu > before.cpu or waited > 0
                if ran and before.runnable and thread.runs == before.runs is not None:
                    # It never left its core, so a hypervisor took any time that it did not get.
                    assumed += max(0.0, reading.time - since - siblings - cpu)
                queued[tid] = (last.time if ran else since, max(0.0, siblings - waited))
        # A thread that ends takes its last wait with it, and gets the benefit of the doubt.
        for since, siblings in self._queued.values():
            assumed += max(0.0, reading.time - since - siblings - cpu)
        self._queued = queued
        # Or work came and went while nobody looked, and its waits with it.
        if self._awaits_disk(reading) or unseen > _UNSEEN:
            assumed = max(assumed, reading.time - last.time - cpu - delay)
        return delay, assumed, overlapped

    def _awaits_disk(self, reading: Reading) -> bool:
        """A thread can wait on a device at will, so it must also have asked a disk for more."""
        found = False
        for tid, thread in reading.threads.items():
            if thread.fetched:
                fetched, cpu = self._fetched.get(tid, (0, 0.0))
                if thread.fetched > fetched or thread.cpu == cpu:
                    self._fetched[tid], found = (thread.fetched, thread.cpu), True
        return found

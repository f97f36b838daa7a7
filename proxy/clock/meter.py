"""Measures a bot's `Usage`, from the scheduler's running totals in Linux's /proc."""

import os
import time
from collections.abc import Iterable, Sequence

from referee.proxy import procfs
from referee.proxy.clock.usage import Reading, Thread, Usage, UsageTracker


class Meter:
    def __init__(self, open_files: int = 0) -> None:
        """It is quicker if it may keep some files open, three for each thread, until `close`."""
        self._files = procfs.KeptOpen(open_files)
        self._tids: set[int] = set()  # The threads that were last measured.
        self._listed: dict[int, list[int]] = {}  # By process, as last listed.
        self.pids: Sequence[int] = ()  # As the supervisor last saw them.
        self._tracker = UsageTracker(time.monotonic())
        self.known: set[int] = set()  # With their children, as last measured.
        self._zombies: dict[int, float] = {}  # With the CPU time of the children that each reaped.

    def measure(self) -> Usage:
        now, reaped, read = time.monotonic(), 0.0, self._files.read
        threads: dict[int, Thread] = {}
        processes: dict[int, float] = {}
        waiting, known = list(self.pids), set(self.pids)
        while waiting:
            pid = waiting.pop()
            if (of_children := self._zombies.get(pid)) is None:
                if not (status := procfs.parse_stat(read(f"/proc/{pid}/task/{pid}/stat"))):
                    continue
                of_children = status.reaped
                if status.is_zombie:
                    self._zombies[pid] = of_children
                for tid, state in self._states(pid, status).items():
                    folder = f"/proc/{pid}/task/{tid}"
                    if thread := self._thread(folder, state):
                        threads[tid] = thread
                        # The supervisor's news of a short-lived child would come too late.
                        if listed := read(f"{folder}/children"):
                            children = set(map(int, listed.split())) - known
                            waiting += children
                            known |= children
            try:
                processes[pid] = procfs.cpu_time(pid)
            except OSError:
                continue
            reaped += of_children
        if threads.keys() != self._tids:
            self._tids = set(threads)
            self.close()  # The number of a thread that has gone may be given to another.
        missed = len(known - self.known - processes.keys())
        self.known = known
        if self._zombies:
            self._zombies = {pid: cpu for pid, cpu in self._zombies.items() if pid in processes}
        took = time.monotonic() - now
        return self._tracker.add(Reading(now, threads, processes, reaped, took, missed))

    def close(self) -> None:
        self._files.close()
        self._listed.clear()

    def _states(self, pid: int, first: procfs.Stat) -> dict[int, bytes]:
        """Of each thread. They are listed again only if those already known do not add up."""
        states = {pid: first.state}
        if first.threads > 1:
            self._add_states(states, pid, self._listed.get(pid, ()))
            if len(states) != first.threads:
                self._listed[pid] = procfs.threads(pid)
                self._add_states(states, pid, self._listed[pid])
        return states

    def _add_states(self, states: dict[int, bytes], pid: int, tids: Iterable[int]) -> None:
        for tid in tids:
            path = f"/proc/{pid}/task/{tid}/stat"
            if tid not in states and (status := procfs.parse_stat(self._files.read(path))):
                states[tid] = status.state

    def _thread(self, folder: str, state: bytes) -> Thread | None:
        if not (totals := self._files.read(f"{folder}/schedstat")):
            return None
        cpu, waited, runs = totals.split()
        io = procfs.read(f"{folder}/io") if state == b"D" else b""
        fetched = procfs.total(io, b"read_bytes") if io else 0
        return Thread(int(cpu) / 1e9, int(waited) / 1e9, state == b"R", int(runs), fetched)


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

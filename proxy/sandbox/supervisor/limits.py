"""A program's limits: those that the kernel enforces, and those that we count while it runs."""

import contextlib
import math
import os
import resource
import signal
import time
from collections.abc import Collection
from typing import NamedTuple

from referee.engine.files.units import format_size
from referee.proxy import procfs
from referee.proxy.bot import MIB, Limits
from referee.proxy.protocol import rules
from referee.proxy.sandbox.isolation import syscalls
from referee.proxy.sandbox.messages import Breach, LaunchSpec
from referee.proxy.sandbox.supervisor import folders
from referee.proxy.sandbox.supervisor.held_files import Held, HeldFiles
from referee.proxy.sandbox.supervisor.shortages import check_room

_OPEN_FILES = 1024
_THREADS_A_PROCESS = 4
_SHARED_CHECKS = 5  # A child shares its parent's memory until it execs, and both are counted.
_DISK_INTERVAL, _ZOMBIE_INTERVAL = 0.05, 1.0
_LITTLE_CPU, _LONGEST_UNCHECKED = 0.01, 0.1  # A program can take only so much in so little time.
_AMPLE_MEMORY, _AMPLE_SCRATCH = 128 * MIB, 32 * MIB
_MOST_ZOMBIES = 2000  # Each holds a process number, of which the host has only so many.
_NO_ROOM = ("no space left", "quota exceeded")
_CARRIED_SHARE = 4  # A kept bot may take a quarter of each limit into its next match.


class Weight(NamedTuple):
    """What a program holds of each thing that is limited."""

    memory: int = 0
    scratch: float = 0
    processes: int = 0
    threads: int = 0
    zombies: int = 0
    open_files: int = 0


def file_cap(limits: Limits) -> int:
    """Where the kernel stops a program's writing: far enough past the limit for us to see it."""
    return 2 * limits.scratch + 64 * 1024


def set_kernel_limits(pid: int, spec: LaunchSpec) -> None:
    os.sched_setaffinity(pid, spec.cores)
    rlimits = {resource.RLIMIT_CORE: 0}
    if limits := spec.limits:
        rlimits |= {resource.RLIMIT_NICE: 0, resource.RLIMIT_RTPRIO: 0}
        rlimits[resource.RLIMIT_FSIZE] = file_cap(limits)
        rlimits[resource.RLIMIT_NOFILE] = _OPEN_FILES
        # The kernel counts all of a user's threads, so this can only be a distant backstop.
        load = procfs.read("/proc/loadavg").partition(b"/")[2].split()
        others = (int(load[0]) if load else 0) + 2048 + 128 * (os.cpu_count() or 1)
        rlimits[resource.RLIMIT_NPROC] = others + _THREADS_A_PROCESS * limits.processes
        with contextlib.suppress(OSError), open(f"/proc/{pid}/oom_score_adj", "wb", 0) as file:
            file.write(b"1000")  # If the host runs out of memory, bots go before the referee.
    for kind, most in rlimits.items():
        hard = resource.getrlimit(kind)[1]
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        if pid == os.getpid():  # Quicker, just after a fork.
            resource.setrlimit(kind, (most, most))
        else:
            syscalls.set_limit(pid, kind, most)


class LimitMonitor:
    """`tmpfs` is a descriptor of the scratch folder where that is a file system of its own."""

    def __init__(self, spec: LaunchSpec, limits: Limits, writable: Collection[str]) -> None:
        self.tmpfs: int | None = None
        self._limits, self._is_build = limits, not spec.connect
        self._writable = tuple(os.path.realpath(folder) + "/" for folder in writable)
        self._there_before = sum(folders.size_of(folder, math.inf) for folder in self._writable)
        self._changed = self._last_changes()
        self._files = HeldFiles(self._writable, (*spec.readable, *filter(None, [spec.folder])))
        self._held = Held()
        self._zombies: set[int] = set()
        self._checks_over_memory = 0
        self._disk_due = self._zombies_due = 0.0
        self._kills_before = procfs.kills_for_memory()
        self._had_children = False
        self._checked, self._cpu = 0.0, dict[int, float]()
        self._memory_left, self._scratch_left = 0, 0.0  # As last counted.
        self._carried = Weight()  # From earlier matches, and so not counted in this one.

    def excuse_memory(self, size: int) -> None:
        """That which it has inherited, and did not ask for."""
        self._carried = self._carried._replace(memory=size)

    def check(self, pids: Collection[int]) -> Breach | None:
        if self._has_done_little(pids):
            return None
        live = self._live(pids)
        self._had_children |= len(live) > 1
        if phrase := self._too_many(live):
            return Breach(rules.TOO_MANY_PROCESSES, phrase)
        began = time.monotonic()
        is_due = began >= self._disk_due
        if is_due or self._held.shared:  # An old figure may count memory that has been given back.
            self._held = self._files.measure(live)
        if self._is_over_memory(live):
            limit = format_size(self._limits.memory)
            return Breach(rules.OUT_OF_MEMORY, f"used more than the {limit} of memory allowed")
        if not is_due:
            return None
        used = self._written() + self._held.deleted - self._carried.scratch
        self._scratch_left = self._limits.scratch - used
        self._disk_due = began + max(_DISK_INTERVAL, 3 * (time.monotonic() - began))
        return self._out_of_disk() if used > self._limits.scratch else None

    def has_room(self) -> bool:
        """Whether it was far from its limits when it was last counted."""
        return self._memory_left > _AMPLE_MEMORY and self._scratch_left > _AMPLE_SCRATCH

    def weigh(self, pids: Collection[int]) -> Weight:
        live = self._live(pids)
        self._held = self._files.measure(live)
        return Weight(
            _total_memory([_memory(text) for text in live.values()], self._held.shared),
            self._written() + self._held.deleted,
            len(live),
            _threads(live),
            len(self._zombies),
            max((len(procfs.numbers_in(f"/proc/{pid}/fd")) for pid in live), default=0),
        )

    def start_afresh(self, now: Weight, fresh: Weight) -> bool:
        """Excuses what it has gained since it was `fresh`. False if that is too much to carry."""
        memory, processes, scratch = self._limits
        threads = _THREADS_A_PROCESS * processes
        limits = Weight(memory, scratch, processes, threads, _MOST_ZOMBIES, _OPEN_FILES)
        gained = [max(0, new - old) for new, old in zip(now, fresh, strict=True)]
        self._carried, self._checks_over_memory = Weight._make(gained), 0
        return all(
            held <= most and gain <= most / _CARRIED_SHARE
            for held, gain, most in zip(now, gained, limits, strict=True)
        )

    def explain(self, status: int, output: str) -> Breach | None:
        """The limit that a program had passed when it failed, before we looked.

        Raises OSError if the host ran short. What a program prints, and its status, are its own
        to choose: they only say which of the host's shortages could be the cause.
        """
        number = -status if status < 0 else status - 128
        last_words = output[-4000:].lower()
        # A compiler or a pool outlives a child that is killed, and exits with its own status.
        may_be_the_victim = number == signal.SIGKILL or self._had_children
        if may_be_the_victim and procfs.kills_for_memory() > self._kills_before:
            raise OSError("the host ran out of memory; use fewer --jobs or a lower --memory")
        if (written := self._written()) > self._limits.scratch + self._carried.scratch:
            return self._out_of_disk()
        # Files that it had deleted went with it, so the disk need not be full any more.
        if self._is_build:
            has_written = any(words in last_words for words in _NO_ROOM)
        else:
            has_written = self._changed != self._last_changes()
        for folder in self._writable:
            needed = self._limits.scratch - written if has_written else 0
            check_room(os.path.dirname(folder.rstrip("/")), needed)
        _check_host_limits(self._limits, number, last_words)
        return None

    def _has_done_little(self, pids: Collection[int]) -> bool:
        """Since the last check. Most bots spend most of a match waiting."""
        now, cpu = time.monotonic(), procfs.cpu_times(pids)
        is_same = self.has_room() and cpu.keys() == self._cpu.keys()
        used = sum(cpu.values()) - sum(self._cpu.values())
        if is_same and used < _LITTLE_CPU and now - self._checked < _LONGEST_UNCHECKED:
            return True
        self._checked, self._cpu = now, cpu
        return False

    def _live(self, pids: Collection[int]) -> dict[int, bytes]:
        """The status of each process that has not ended."""
        if (now := time.monotonic()) >= self._zombies_due:  # Their numbers may be in use again.
            self._zombies, self._zombies_due = set(), now + _ZOMBIE_INTERVAL
        statuses = {pid: _status(pid) for pid in pids if pid not in self._zombies}
        self._zombies.intersection_update(pids)
        self._zombies.update(pid for pid, text in statuses.items() if _is_zombie(text))
        return {pid: text for pid, text in statuses.items() if text and pid not in self._zombies}

    def _too_many(self, live: dict[int, bytes]) -> str | None:
        most, threads = self._limits.processes, _THREADS_A_PROCESS * self._limits.processes
        carried = self._carried
        if len(live) > most + carried.processes:
            return f"ran more than {most} processes at once"
        if _threads(live) > threads + carried.threads:
            return f"ran more than {threads} threads at once"
        if len(self._zombies) > _MOST_ZOMBIES + carried.zombies:
            return f"never waited for more than {_MOST_ZOMBIES} of its children that had ended"
        return None

    def _is_over_memory(self, statuses: dict[int, bytes]) -> bool:
        limit, held = self._limits.memory + self._carried.memory, self._held.shared
        resident = {pid: _memory(text) for pid, text in statuses.items()}
        if any(own + max(shared, held) > limit for own, shared in resident.values()):
            return True
        total = _total_memory(resident.values(), held)
        self._memory_left = limit - total
        if total > limit:  # Dearer, but it counts once the pages that forked processes share.
            shares = [_share_of_memory(pid) or sizes for pid, sizes in resident.items()]
            total = _total_memory(shares, held)
        self._checks_over_memory = self._checks_over_memory + 1 if total > limit else 0
        return self._checks_over_memory >= _SHARED_CHECKS or total > 2 * limit

    def _written(self) -> float:
        allowed = self._limits.scratch + self._there_before + self._carried.scratch
        used = sum(folders.size_of(folder, allowed) for folder in self._writable)
        if self.tmpfs is not None:
            space = os.statvfs(self.tmpfs)
            files = (space.f_files - space.f_ffree) * folders.BLOCK
            used += max(files, (space.f_blocks - space.f_bfree) * space.f_frsize)
        return used - self._there_before

    def _last_changes(self) -> list[int]:
        return [os.stat(folder).st_ctime_ns for folder in self._writable if os.path.isdir(folder)]

    def _out_of_disk(self) -> Breach:
        limit = format_size(self._limits.scratch)
        return Breach(rules.OUT_OF_DISK, f"wrote more than the {limit} of files allowed")


def _check_host_limits(limits: Limits, signal_number: int, last_words: str) -> None:
    """A program inherits the referee's `ulimit`s, where they are tighter than its own limits."""
    no_memory = ("memoryerror", "bad_alloc", "allocat", "out of memory")
    too_large = signal_number == signal.SIGXFSZ or "file too large" in last_words
    out_of_time = signal_number in (signal.SIGXCPU, signal.SIGKILL)
    out_of_memory = any(words in last_words for words in no_memory)
    soft, hard = 0, 1  # The limits that we set ourselves can go up to the hard one.
    for flag, kind, which, needed, fits in (
        ("n", resource.RLIMIT_NOFILE, hard, _OPEN_FILES, "too many open files" in last_words),
        ("f", resource.RLIMIT_FSIZE, hard, limits.scratch, too_large),
        ("v", resource.RLIMIT_AS, soft, 2 * limits.memory, out_of_memory),
        ("d", resource.RLIMIT_DATA, soft, limits.memory, out_of_memory),
        ("t", resource.RLIMIT_CPU, soft, math.inf, out_of_time),
    ):
        if fits and resource.RLIM_INFINITY != resource.getrlimit(kind)[which] < needed:
            raise OSError(f"this host's `ulimit -{flag}` allows less than a bot may use; raise it")


def _threads(statuses: dict[int, bytes]) -> int:
    return sum(procfs.total(text, b"Threads") for text in statuses.values())


def _is_zombie(status: bytes) -> bool:
    return b"\nState:\tZ" in status and procfs.total(status, b"Threads") <= 1


def _status(pid: int) -> bytes:
    text = procfs.read(f"/proc/{pid}/status")
    if b"\nVmRSS:" not in text:  # Its first thread has ended, but others may go on.
        for tid in procfs.threads(pid)[-1:]:
            text = procfs.read(f"/proc/{pid}/task/{tid}/status")
    return text


def _memory(status: bytes) -> tuple[int, int]:
    """Its own and its shared bytes, without the pages of files, which the host can take back."""
    own = procfs.total(status, b"RssAnon", b"VmSwap", b"VmPTE") or procfs.total(status, b"VmRSS")
    return 1024 * own, 1024 * procfs.total(status, b"RssShmem")


def _share_of_memory(pid: int) -> tuple[int, int] | None:
    text = procfs.read(f"/proc/{pid}/smaps_rollup")
    own, shared = procfs.total(text, b"Pss_Anon", b"SwapPss"), procfs.total(text, b"Pss_Shmem")
    return (1024 * own, 1024 * shared) if own else None


def _total_memory(processes: Collection[tuple[int, int]], held: int) -> int:
    return sum(own for own, _ in processes) + max(held, sum(shared for _, shared in processes))

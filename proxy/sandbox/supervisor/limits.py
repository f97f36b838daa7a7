"""A program's limits: those that the kernel enforces, and those that we count while it runs."""

import contextlib
import math
import os
import resource
import signal
import time
from collections.abc import Collection

from referee.engine.files.units import format_size
from referee.proxy import procfs
from referee.proxy.bot import MIB, Limits
from referee.proxy.protocol import rules
from referee.proxy.sandbox.messages import AskedTime, Breach, LaunchSpec
from referee.proxy.sandbox.supervisor import folders

SLACK = 64 * 1024  # The kernel's limits on files lie just past the limit, so a breach can be seen.

_OPEN_FILES = 1024
_THREADS_A_PROCESS = 4
_SHARED_CHECKS = 5  # A child shares its parent's memory until it execs, and both are counted.
_DISK_INTERVAL = 0.05
_PAUSE_AFTER = 0.03  # Seconds of CPU time between turns…
_IDLE_SHARE = 0.05  # …beyond this share of a core, which is for a runtime's housekeeping.


def set_kernel_limits(pid: int, spec: LaunchSpec) -> None:
    os.sched_setaffinity(pid, spec.cores)
    rlimits = {resource.RLIMIT_CORE: 0}
    if limits := spec.limits:
        rlimits |= {resource.RLIMIT_NICE: 0, resource.RLIMIT_RTPRIO: 0}
        rlimits[resource.RLIMIT_FSIZE] = limits.scratch + SLACK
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
        resource.prlimit(pid, kind, (most, most))


class LimitMonitor:
    """`tmpfs` is a descriptor of the scratch folder where that is a file system of its own."""

    def __init__(self, limits: Limits, writable: Collection[str]) -> None:
        self.tmpfs: int | None = None
        self._limits = limits
        self._writable = tuple(os.path.realpath(folder) + "/" for folder in writable)
        self._there_before = sum(folders.size_of(folder, math.inf) for folder in self._writable)
        self._checks_over_memory = 0
        self._disk_due = 0.0
        self._kills_before = procfs.kills_for_memory()

    def check(self, pids: Collection[int]) -> Breach | None:
        most, threads = self._limits.processes, _THREADS_A_PROCESS * self._limits.processes
        if len(pids) > most:
            return Breach(rules.TOO_MANY_PROCESSES, f"ran more than {most} processes at once")
        statuses = {pid: _status(pid) for pid in pids}
        if sum(procfs.total(text, b"Threads") for text in statuses.values()) > threads:
            return Breach(rules.TOO_MANY_PROCESSES, f"ran more than {threads} threads at once")
        if self._is_over_memory(statuses):
            limit = format_size(self._limits.memory)
            return Breach(rules.OUT_OF_MEMORY, f"used more than the {limit} of memory allowed")
        if (began := time.monotonic()) < self._disk_due:
            return None
        breach = self._check_disk(pids)
        self._disk_due = began + max(_DISK_INTERVAL, 3 * (time.monotonic() - began))
        return breach

    def explain(self, status: int, output: str) -> Breach | None:
        """The limit that made a program fail, when the kernel stopped it before we looked.

        Raises OSError if it failed because the host ran short.
        """
        killed = status in (-signal.SIGKILL, 128 + signal.SIGKILL)
        if killed and procfs.kills_for_memory() > self._kills_before:
            raise OSError("the host ran out of memory; use fewer --jobs or a lower --memory")
        # Files that it had deleted went with it, and its last words are the only trace of them.
        filled = self.tmpfs is not None and "no space left on device" in output[-2000:].lower()
        if filled or status in (-signal.SIGXFSZ, 128 + signal.SIGXFSZ):
            return self._out_of_disk()
        if breach := self._check_disk(()):
            return breach
        for folder in self._writable:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                space = os.statvfs(folder)
                if space.f_blocks and space.f_bavail * space.f_frsize < MIB:
                    raise OSError(f"the disk that holds {folder} is full")
        return None

    def _is_over_memory(self, statuses: dict[int, bytes]) -> bool:
        limit = self._limits.memory
        resident = {pid: _memory(text) for pid, text in statuses.items()}
        if max(resident.values(), default=0) > limit:
            return True
        total = sum(resident.values())
        if total > limit:  # Dearer, but it counts once the pages that forked processes share.
            total = sum(_share_of_memory(pid) or size for pid, size in resident.items())
        self._checks_over_memory = self._checks_over_memory + 1 if total > limit else 0
        return self._checks_over_memory >= _SHARED_CHECKS or total > 2 * limit

    def _check_disk(self, pids: Collection[int]) -> Breach | None:
        allowed = self._limits.scratch + self._there_before
        used = sum(folders.size_of(folder, allowed) for folder in self._writable)
        if self._writable:
            used += folders.size_of_deleted(pids, self._writable)
        if self.tmpfs is not None:
            space = os.statvfs(self.tmpfs)
            files = (space.f_files - space.f_ffree) * folders.BLOCK
            used += max(files, (space.f_blocks - space.f_bfree) * space.f_frsize)
        return self._out_of_disk() if used > allowed else None

    def _out_of_disk(self) -> Breach:
        limit = format_size(self._limits.scratch)
        return Breach(rules.OUT_OF_DISK, f"wrote more than the {limit} of files allowed")


class CpuMonitor:
    """Follows a bot's CPU time, to tell if it works between its turns or on several cores."""

    def __init__(self, asked_time: AskedTime) -> None:
        self.has_spread = self.works_unasked = False
        self._asked_time = asked_time
        self._time, self._asked = time.monotonic(), asked_time.seconds()
        self._cpu: dict[int, float] = {}
        self._unasked = 0.0

    def check(self, pids: Collection[int]) -> None:
        cpu = {}
        for pid in pids:
            with contextlib.suppress(OSError):
                cpu[pid] = procfs.cpu_time(pid)
        now, asked = time.monotonic(), self._asked_time.seconds()
        used = sum(seconds - self._cpu.get(pid, 0.0) for pid, seconds in cpu.items())
        unasked = max(0.0, used - max(0.0, asked - self._asked))
        self._unasked = max(0.0, self._unasked + unasked - _IDLE_SHARE * (now - self._time))
        self.works_unasked = unasked > 0 and self._unasked > _PAUSE_AFTER
        self.has_spread = used > now - self._time
        self._time, self._asked, self._cpu = now, asked, cpu


def _status(pid: int) -> bytes:
    text = procfs.read(f"/proc/{pid}/status")
    if b"\nVmRSS:" not in text:  # Its first thread has ended, but others may go on.
        for tid in procfs.threads(pid)[-1:]:
            text = procfs.read(f"/proc/{pid}/task/{tid}/status")
    return text


def _memory(status: bytes) -> int:
    """Leaves out the pages of files, which are shared and which the host can take back."""
    own = procfs.total(status, b"RssAnon", b"RssShmem", b"VmSwap", b"VmPTE")
    return 1024 * (own or procfs.total(status, b"VmRSS"))


def _share_of_memory(pid: int) -> int:
    text = procfs.read(f"/proc/{pid}/smaps_rollup")
    return 1024 * procfs.total(text, b"Pss_Anon", b"Pss_Shmem", b"SwapPss")

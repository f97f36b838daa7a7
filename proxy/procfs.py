"""Facts about a process from Linux's /proc. The process may end at any moment."""

import contextlib
import os
import time
from collections.abc import Iterable
from typing import NamedTuple

_TICKS_A_SECOND = 100  # USER_HZ, which is part of the kernel's interface.
_PF_EXITING = 4
_LONGEST = 16384
_GONE = (FileNotFoundError, ProcessLookupError, PermissionError)


class Stat(NamedTuple):
    state: bytes
    parent: int
    exiting: bool
    reaped: float  # The CPU time of the children that it has waited for.
    threads: int

    @property
    def is_zombie(self) -> bool:
        """Ended, but not yet waited for. Its first thread alone may have ended, though."""
        return self.state == b"Z" and self.threads == 1


def read(path: str) -> bytes:
    """Empty when the process has gone, or is hidden from us."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, _LONGEST)
        finally:
            os.close(descriptor)
    except _GONE:
        return b""


class KeptOpen:
    """For files that are read again and again, since opening one costs more than reading it."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._descriptors: dict[str, int] = {}

    def read(self, path: str) -> bytes:
        try:
            if (descriptor := self._descriptors.get(path)) is None:
                if len(self._descriptors) >= self._most:
                    return read(path)
                descriptor = self._descriptors[path] = os.open(path, os.O_RDONLY)
            return os.pread(descriptor, _LONGEST, 0)
        except _GONE:
            return b""

    def close(self) -> None:
        """It may be used again. A file of a process that has gone stays empty until then."""
        while self._descriptors:
            os.close(self._descriptors.popitem()[1])


def lines(path: str) -> list[bytes]:
    """For a file that may be long."""
    try:
        with open(path, "rb") as file:
            return file.readlines()
    except _GONE:
        return []


def numbers_in(folder: str) -> list[int]:
    try:
        return [int(name) for name in os.listdir(folder) if name.isdigit()]
    except _GONE:
        return []


def threads(pid: int) -> list[int]:
    return numbers_in(f"/proc/{pid}/task")


def children(pid: int, tid: int) -> list[int]:
    return list(map(int, read(f"/proc/{pid}/task/{tid}/children").split()))


def stat(pid: int, tid: int | None = None) -> Stat | None:
    return parse_stat(read(f"/proc/{pid}/task/{tid or pid}/stat"))


def parse_stat(text: bytes) -> Stat | None:
    # The name comes before these fields, and a process can put anything in its name.
    fields = text.rpartition(b")")[2].split(None, 18)
    if not fields:
        return None
    reaped = (int(fields[13]) + int(fields[14])) / _TICKS_A_SECOND
    exiting = bool(int(fields[6]) & _PF_EXITING) or fields[0] == b"Z"
    return Stat(fields[0], int(fields[1]), exiting, reaped, int(fields[17]))


def cpu_time(pid: int) -> float:
    """Of all its threads, ended ones too. Raises OSError when the process has gone."""
    return time.clock_gettime((~pid << 3) | 2)  # The id that clock_getcpuclockid(3) gives.


def cpu_times(pids: Iterable[int]) -> dict[int, float]:
    """Of those that are still there."""
    times = {}
    for pid in pids:
        with contextlib.suppress(OSError):
            times[pid] = cpu_time(pid)
    return times


def own_memory() -> int:
    """The bytes that this process has touched, without the pages of files."""
    return 1024 * total(read("/proc/self/status"), b"RssAnon", b"VmPTE")


def shares_with_forks() -> bool:
    """Whether this process has a second thread, a file beyond its streams, or shared memory."""
    return (
        len(threads(os.getpid())) > 1
        or len(numbers_in("/proc/self/fd")) > 4  # Its three streams, and the listing.
        or any(line.split()[1][1::2] == b"ws" for line in lines("/proc/self/maps"))
    )


def kills_for_memory() -> int:
    """How many processes the kernel has killed because the host or a container ran out."""
    count = read("/proc/vmstat").partition(b"\noom_kill ")[2].split(None, 1)
    return int(count[0]) if count else 0


def total(text: bytes, *names: bytes) -> int:
    """The sum of the numbers on lines such as `RssAnon: 12 kB`. 0 if the first is missing."""
    found = [text.partition(b"\n" + name + b":")[2].split(None, 1) for name in names]
    return sum(int(words[0]) for words in found if words) if found[0] else 0

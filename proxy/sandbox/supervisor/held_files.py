"""What a program holds that no folder lists: shared memory, and files that it has deleted.

Pages of shared memory stay taken when a process stops using them, or when the one that wrote
them ends, so no process's own count shows them.
"""

import contextlib
import mmap
import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from referee.proxy import procfs

# As /proc names them. Shared anonymous memory goes by the first two.
_SHARED = ("/dev/zero (deleted)", "[anon_shmem:", "/memfd:", "/dev/shm/")


class Held(NamedTuple):
    """In bytes."""

    shared: int = 0
    deleted: int = 0


class HeldFiles:
    """`folders` are those that the program may write to, and `own` those that it may only read."""

    def __init__(self, folders: tuple[str, ...], own: tuple[str, ...]) -> None:
        self._folders, self._own = folders, own
        self._makers: set[int] = set()
        self._extents: dict[bytes, int] = {}
        self._least_on_host: int | None = None

    def measure(self, pids: Collection[int]) -> Held:
        shared, deleted = {}, {}
        extents: dict[bytes, int] = {}
        for pid in pids:
            for handle, path, inode, extent in (*_opened(pid), *self._mapped(pid)):
                is_file = path.startswith(self._folders)
                if not is_file and (not path.startswith(_SHARED) or path.startswith(self._own)):
                    continue
                try:
                    status = os.stat(handle)
                except PermissionError:  # Only root may look behind a mapping.
                    if extent and path.startswith(_SHARED[:2]):
                        extents[inode] = max(extent, extents.get(inode, 0))
                    continue
                except OSError:
                    continue
                if not is_file:
                    shared[status.st_dev, status.st_ino] = 512 * status.st_blocks
                elif not status.st_nlink:
                    deleted[status.st_dev, status.st_ino] = 512 * status.st_blocks
        others = self._system_v(pids) + self._estimate(pids, extents)
        return Held(sum(shared.values()) + others, sum(deleted.values()))

    def _mapped(self, pid: int) -> Iterator[tuple[str, str, bytes, int]]:
        for line in procfs.lines(f"/proc/{pid}/maps"):
            if b"(deleted)" in line or b"shm" in line:
                span, _, offset, _, inode, path = line.split(None, 5)
                low, high = (int(address, 16) for address in span.split(b"-"))
                handle = f"/proc/{pid}/map_files/{low:x}-{high:x}"
                yield handle, os.fsdecode(path), inode, int(offset, 16) + high - low

    def _system_v(self, pids: Collection[int]) -> int:
        """The sandboxes refuse these, but a bot outside one can make them."""
        segments = [line.split() for line in procfs.lines("/proc/sysvipc/shm")[1:]]
        self._makers = {int(fields[4]) for fields in segments} & {*pids, *self._makers}
        return sum(int(f[14]) + int(f[15]) for f in segments if int(f[4]) in self._makers)

    def _estimate(self, pids: Collection[int], extents: dict[bytes, int]) -> int:
        """No more than it has mapped, than it has touched of any memory, or the host has gained."""
        self._extents = {key: max(size, self._extents.get(key, 0)) for key, size in extents.items()}
        if self._least_on_host is None:
            self._least_on_host = _shared_on_host()
        if not extents:
            return 0
        self._least_on_host = min(self._least_on_host, on_host := _shared_on_host())
        touched = mmap.PAGESIZE * sum(map(_page_faults, pids))
        return min(sum(self._extents.values()), touched, on_host - self._least_on_host)


def _opened(pid: int) -> Iterator[tuple[str, str, bytes, int]]:
    for descriptor in procfs.numbers_in(f"/proc/{pid}/fd"):
        with contextlib.suppress(OSError):
            handle = f"/proc/{pid}/fd/{descriptor}"
            yield handle, os.readlink(handle), b"", 0


def _shared_on_host() -> int:
    return 1024 * procfs.total(procfs.read("/proc/meminfo"), b"Shmem")


def _page_faults(pid: int) -> int:
    """With those of the children that it has waited for."""
    return sum(map(int, procfs.read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[7:9]))

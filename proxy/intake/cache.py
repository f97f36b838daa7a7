"""Folders that are made once and then shared, by threads, processes and later runs.

An entry is made under a lock, in a folder with a fresh name, and counts only once its record has
been renamed into place. So a process that is killed leaves nothing that is taken for finished.
The record lists every file, and an entry that no longer matches it is made again.
"""

import contextlib
import hashlib
import json
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import InputError
from referee.engine.files.writing import write_file
from referee.proxy.intake.errors import HostFailure

LAYOUT = "v2"  # Another layout gets another folder, so versions never read each other's entries.
RECORD = "done.json"  # Its time is that of the entry's last use.
LOCK = "lock"

_SECOND = 10**9

Facts = dict[str, str]


class CacheEntry(NamedTuple):
    folder: Path
    facts: Facts


def cache_root() -> Path:
    if chosen := os.environ.get("REFEREE_CACHE"):
        return _resolved(Path(chosen).expanduser().absolute())
    from platformdirs import user_cache_path

    return _resolved(user_cache_path("referee", appauthor=False, opinion=False))


@lru_cache(maxsize=8)
def _resolved(path: Path) -> Path:
    return path.resolve()


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def place_of(kind: str, key: str) -> Path:
    """The folder that holds an entry's own folder, its record and its lock."""
    return cache_root() / LAYOUT / kind / key[:32]


def look_up(kind: str, key: str) -> CacheEntry | None:
    place = place_of(kind, key)
    if entry := intact_entry(place):
        with contextlib.suppress(OSError):  # A cache may be read-only.
            os.utime(place / RECORD)
    return entry


def intact_entry(place: Path, may_change: bool = False) -> CacheEntry | None:
    """With `may_change`, it is enough that every file is still there."""
    try:
        record = json.loads((place / RECORD).read_bytes())
        entry = CacheEntry(place / record["folder"], record["facts"])
        for path, (mode, size, time) in record["files"].items():
            now = _stamp(os.path.join(entry.folder, path))
            # A container's image keeps only whole seconds.
            if not may_change and now not in (
                (mode, size, t) for t in (time, time - time % _SECOND)
            ):
                return None
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None
    except (ValueError, KeyError, TypeError, AttributeError):  # A damaged record.
        return None
    except OSError as error:  # It may be intact and in use, so it must not be made again.
        raise cannot_prepare(error) from error
    return entry


def cached(kind: str, key: str, make: Callable[[Path], Facts | None]) -> CacheEntry:
    """The entry, for which `make` fills an empty folder if need be. If it raises, none is kept."""
    if entry := look_up(kind, key):
        return entry
    with _locked(place := place_of(kind, key)):
        return look_up(kind, key) or _make(place, make)


@contextlib.contextmanager
def temporary_folder(kind: str) -> Iterator[Path]:
    """A folder that is placed like an entry's, and never kept."""
    place = place_of(kind, os.urandom(16).hex())
    try:
        with _locked(place):
            yield _new_folder(place)
    finally:
        remove(place)


def cannot_prepare(cause: object) -> HostFailure:
    return HostFailure(
        f"cannot prepare bots in {cache_root()}: {cause}. "
        "Set REFEREE_CACHE to a folder that you can write to and that has room."
    )


def check_programs_can_run(folder: Path) -> None:
    if sys.platform == "linux" and os.statvfs(folder).f_flag & os.ST_NOEXEC:
        raise HostFailure(
            f"no program can run from {cache_root()}, which is mounted noexec; "
            "set REFEREE_CACHE to a folder elsewhere"
        )


def remove(folder: Path) -> None:
    """As far as it can: a build may have left anything, and what stays is only clutter."""
    with contextlib.suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)


@contextlib.contextmanager
def _locked(place: Path) -> Iterator[None]:
    from filelock import FileLock

    try:
        for folder in (place.parent.parent, place.parent, place):
            # Other users may pass through, as a bot's user must, but cannot list the names.
            folder.mkdir(mode=0o711, parents=True, exist_ok=True)
        with FileLock(place / LOCK):
            yield
    except OSError as error:
        raise cannot_prepare(error) from error


def _new_folder(place: Path) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="at-", dir=place))
    folder.chmod(0o755)
    return folder


def _make(place: Path, make: Callable[[Path], Facts | None]) -> CacheEntry:
    for abandoned in place.glob("at-*"):
        remove(abandoned)
    folder = _new_folder(place)
    try:
        facts = make(folder) or {}
        paths = (folder, *folder.rglob("*"))
        files = {path.relative_to(folder).as_posix(): _stamp(path) for path in paths}
        record = json.dumps({"folder": folder.name, "facts": facts, "files": files})
        try:
            write_file(place / RECORD, record, 0o600)
        except InputError as error:  # The machine's failure, and not the user's.
            raise OSError(error.message) from None
    except BaseException:
        remove(folder)
        raise
    return CacheEntry(folder, facts)


def _stamp(path: str | Path) -> tuple[int, int, int]:
    status = os.lstat(path)
    if not stat.S_ISREG(status.st_mode):
        return status.st_mode, 0, 0
    return status.st_mode, status.st_size, status.st_mtime_ns

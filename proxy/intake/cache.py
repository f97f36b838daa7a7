"""Folders that are made once and then shared, by threads, processes and later runs.

An entry is made under a lock, in a folder with a fresh name, and counts only once its record has
been renamed into place. So a process that is killed leaves nothing that is taken for finished.
"""

import contextlib
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import InputError, RefereeError
from referee.engine.files.writing import write_file

_LAYOUT = "v1"  # Another layout gets another folder, so versions never read each other's entries.
_RECORD = "done.json"

Facts = dict[str, str]


class CacheEntry(NamedTuple):
    folder: Path
    facts: Facts


def cache_root() -> Path:
    if chosen := os.environ.get("REFEREE_CACHE"):
        return Path(chosen).expanduser().resolve()
    from platformdirs import user_cache_path

    return user_cache_path("referee", appauthor=False, opinion=False).resolve()


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def look_up(kind: str, key: str) -> CacheEntry | None:
    place = _place(kind, key)
    try:
        record = json.loads((place / _RECORD).read_bytes())
        entry = CacheEntry(place / record["folder"], record["facts"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return entry if entry.folder.is_dir() else None


def cached(kind: str, key: str, make: Callable[[Path], Facts | None]) -> CacheEntry:
    """The entry, for which `make` fills an empty folder if need be. If it raises, none is kept."""
    if entry := look_up(kind, key):
        return entry
    from filelock import FileLock

    place = _place(kind, key)
    try:
        for folder in (place.parent.parent, place.parent, place):
            # Other users may pass through, as a bot's user must, but cannot list the names.
            folder.mkdir(mode=0o711, parents=True, exist_ok=True)
        with FileLock(place / "lock"):
            return look_up(kind, key) or _make(place, make)
    except OSError as error:
        raise RefereeError(
            f"cannot prepare bots in {cache_root()}: {error}. "
            "Set REFEREE_CACHE to a folder that you can write to and that has room."
        ) from error


def _place(kind: str, key: str) -> Path:
    return cache_root() / _LAYOUT / kind / key[:32]


def _make(place: Path, make: Callable[[Path], Facts | None]) -> CacheEntry:
    for abandoned in place.glob("at-*"):
        _remove(abandoned)
    folder = Path(tempfile.mkdtemp(prefix="at-", dir=place))
    try:
        folder.chmod(0o755)
        facts = make(folder) or {}
    except BaseException:
        _remove(folder)
        raise
    try:
        write_file(place / _RECORD, json.dumps({"folder": folder.name, "facts": facts}), 0o600)
    except InputError as error:  # The machine's failure, and not the user's.
        raise OSError(error.message) from None
    return CacheEntry(folder, facts)


def _remove(folder: Path) -> None:
    """As far as it can: a build may have left anything, and what stays is only clutter."""
    with contextlib.suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)

"""Entries of the cache that bots are shown."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from referee.proxy.intake.cache import CacheEntry, Facts, cached, place_of

_CHECK_EVERY = 5.0  # Seconds. Looking at each file of the library costs as much as a launch.


class _Checked(NamedTuple):
    entry: CacheEntry
    until: float
    folders: dict[str, int]  # When each last gained or lost a file.


_checked: dict[Path, _Checked] = {}


def shown_entry(kind: str, key: str, make: Callable[[Path], Facts | None]) -> CacheEntry:
    """Readable whatever the umask, since bots may run as another user."""

    def make_readable(folder: Path) -> Facts | None:
        facts = make(folder)
        for path in folder.rglob("*"):
            if not path.is_symlink():
                path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
        return facts

    place, now = place_of(kind, key), time.monotonic()
    if (known := _checked.get(place)) and now < known.until and _is_unchanged(known.folders):
        return known.entry
    entry = cached(kind, key, make_readable)
    for old in [old for old, each in _checked.copy().items() if each.until < now]:
        _checked.pop(old, None)
    with suppress(OSError):
        folders = {folder: os.stat(folder).st_mtime_ns for folder, _, _ in os.walk(entry.folder)}
        _checked[place] = _Checked(entry, now + _CHECK_EVERY, folders)
    return entry


def _is_unchanged(folders: dict[str, int]) -> bool:
    try:
        return bool(folders) and all(os.stat(f).st_mtime_ns == then for f, then in folders.items())
    except OSError:
        return False

"""What the cache holds, and removing what is of no more use."""

import contextlib
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from referee.proxy.intake import cache

_PLACE = re.compile(r"v\d+/[a-z]+/[0-9a-f]{32}")  # Nothing else in the folder is ours to remove.
_DAY = 24 * 3600

State = Literal["intact", "damaged", "other-version"]


class Holding(NamedTuple):
    """All entries of one kind."""

    kind: str
    entries: int
    damaged: int
    bytes: int


class _Entry(NamedTuple):
    kind: str
    state: State
    bytes: int
    idle_days: float


def survey() -> list[Holding]:
    # A build that fails leaves only its lock, which is no damage.
    filled = (p for p in _places() if any(each.name != cache.LOCK for each in p.glob("*")))
    return _totals([_examine(place) for place in filled])


def prune(days: float) -> list[Holding]:
    """Removes damaged entries and those unused for `days`, and returns them."""
    from filelock import FileLock, Timeout

    removed = []
    for place in _places():
        try:
            with FileLock(place / cache.LOCK, timeout=0):
                entry = _examine(place)
                if entry.state == "damaged" or entry.idle_days >= days:
                    (place / cache.RECORD).unlink(missing_ok=True)
                    cache.remove(place)
                    removed.append(entry)
        except (Timeout, FileNotFoundError):  # Another run is making it, or has removed it.
            continue
        except OSError as error:
            raise cache.cannot_prepare(error) from error
    return _totals(removed)


def _places() -> Iterator[Path]:
    root = cache.cache_root()
    for place in sorted(root.glob("v*/*/*")):
        is_ours = _PLACE.fullmatch(place.relative_to(root).as_posix())
        if is_ours and place.is_dir() and not place.is_symlink():
            yield place


def _examine(place: Path) -> _Entry:
    size, used = 0, 0.0
    with contextlib.suppress(FileNotFoundError):  # A build may be at work in it.
        size = sum(path.lstat().st_size for path in place.rglob("*") if not path.is_dir())
        used = (place / cache.RECORD).stat().st_mtime
    idle_days = max(0.0, time.time() - used) / _DAY
    if place.parent.parent.name != cache.LAYOUT:
        return _Entry("other versions", "other-version", size, idle_days)
    state: State = "intact" if cache.intact_entry(place) else "damaged"
    return _Entry(place.parent.name, state, size, idle_days)


def _totals(entries: list[_Entry]) -> list[Holding]:
    totals = []
    for kind in sorted({entry.kind for entry in entries}):
        own = [entry for entry in entries if entry.kind == kind]
        damaged = sum(entry.state == "damaged" for entry in own)
        totals.append(Holding(kind, len(own), damaged, sum(entry.bytes for entry in own)))
    return totals

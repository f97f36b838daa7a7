"""Entries of the cache that bots are shown."""

from collections.abc import Callable
from pathlib import Path

from referee.proxy.intake.cache import CacheEntry, Facts, cached


def shown_entry(kind: str, key: str, make: Callable[[Path], Facts | None]) -> CacheEntry:
    """Readable whatever the umask, since bots may run as another user."""

    def make_readable(folder: Path) -> Facts | None:
        facts = make(folder)
        for path in folder.rglob("*"):
            path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
        return facts

    return cached(kind, key, make_readable)

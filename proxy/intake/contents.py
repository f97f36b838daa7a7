"""Reads a bot's own files, to tell from their words what it uses."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from referee.proxy.bot import Command

_PROSE = (".md", ".txt", ".rst", ".pdf")
_ARCHIVES = (".jar", ".pyz", ".zip")
_MOST_FILES, _LARGEST_FILE, _MOST_BYTES = 5000, 32 << 20, 128 << 20


@lru_cache(maxsize=4096)
def mentions(command: Command, digest: str, word: str) -> bool:
    """As far as it can be read. `digest` is the bot's, as a command's files may change."""
    return any(data and word.encode() in data for _, data in contents(command))


def contents(command: Command) -> Iterator[tuple[str, bytes | None]]:
    """Each file's name and bytes. None stands for what is too much to read."""
    left = _MOST_BYTES
    for count, (name, data) in enumerate(_all_contents(command)):
        if count > _MOST_FILES or (left := left - len(data or b"")) < 0:
            yield name, None
            return
        yield name, data


def _all_contents(command: Command) -> Iterator[tuple[str, bytes | None]]:
    line = " ".join(command.argv)
    yield "command.sh", os.fsencode(line)
    named = [path for path in command.readable if str(path) in line and not _is_python(path)]
    roots = [command.folder] if command.folder else named
    for path in (path for root in roots for path in _files_in(root)):
        with suppress(OSError):
            if path.suffix.lower() in _ARCHIVES:
                yield from _members_of(path)
            elif path.suffix.lower() not in _PROSE:
                yield path.name, path.read_bytes() if path.stat().st_size <= _LARGEST_FILE else None


def _is_python(folder: Path) -> bool:
    """An interpreter's `bin`, in which our own command may lie."""
    return folder.is_dir() and any(folder.glob("python3*"))


def _files_in(root: Path) -> Iterator[Path]:
    if root.is_file():
        yield root
    for parent, _, names in os.walk(root):
        paths = (Path(parent, name) for name in sorted(names))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def _members_of(path: Path) -> Iterator[tuple[str, bytes]]:
    from zipfile import ZipFile

    # A damaged archive fails in many ways, and the bot's own start will show that.
    with suppress(Exception), ZipFile(path) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                yield name, member.read(1 << 20)

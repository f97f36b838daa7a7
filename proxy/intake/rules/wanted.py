"""Tells from a program's own files whether it uses the rules. One that does not is shown none."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from referee.proxy.bot import Bot, Command

RULES_VARIABLE = "REFEREE_RULES"

_IMPORTS = (b"import referee", b"from referee", b"('referee'", b'("referee"')
_IMPORT_IN_A_LIST = re.compile(rb"(?m)^import [\w., ]{1,80}\breferee\b")
_PROSE = (".md", ".txt", ".rst", ".pdf")
_ARCHIVES = (".jar", ".pyz", ".zip")
_MOST_FILES, _LARGEST_FILE, _MOST_BYTES = 5000, 32 << 20, 128 << 20


class Wants(NamedTuple):
    python: bool  # `import referee`.
    program: bool  # `REFEREE_RULES`.


def wants_of(bot: Bot) -> Wants:
    if bot.speaks == "uci":
        return Wants(False, False)
    if bot.share_rules:  # A course's own library may use them for the bot.
        return Wants(True, True)
    found = _search(bot.command, bot.digest)
    return found._replace(python=True) if bot.function else found


@lru_cache(maxsize=4096)
def _search(command: Command, digest: str) -> Wants:
    python = program = False
    left = _MOST_BYTES
    for count, (name, data) in enumerate(_contents(command)):
        if data is None or count > _MOST_FILES or (left := left - len(data)) < 0:
            return Wants(True, True)  # What was not read may ask for them.
        program = program or RULES_VARIABLE.encode() in data
        if not python and Path(name).suffix in (".py", ".sh", "") and b"referee" in data:
            python = any(words in data for words in _IMPORTS) or bool(
                _IMPORT_IN_A_LIST.search(data)
            )
    return Wants(python, program)


def _contents(command: Command) -> Iterator[tuple[str, bytes | None]]:
    """None stands for a file that is too large to read."""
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

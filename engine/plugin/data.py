"""The data files that a game declares."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.text import decode_source
from referee.engine.plugin.private import mark_private

MOST_FILES = 10_000

_declared: dict[str, list["DataFile"]] = {}  # By the top-level package that declared them.
_closed: set[str] = set()


class BadDeclaration(InputError):
    pass


class DataFile(os.PathLike[str]):
    """A file or a folder that a game reads, named from the folder of the module that declares it.

    Declare it while the game loads. A `private` one reaches no bot and no student.
    """

    def __init__(self, name: str | os.PathLike[str], *, private: bool = False) -> None:
        caller = sys._getframe(1)
        module = os.path.abspath(caller.f_globals.get("__file__", "module"))
        self.path = Path(os.path.abspath(Path(module).parent / name))
        self.private = bool(private)
        names = caller.f_globals.get("__name__", "").split(".")
        top = Path(module).parents[max(len(names) - 2 + ("__path__" in caller.f_globals), 0)]
        if problem := self._problem(names[0], top):
            message = f"DataFile('{excerpt(os.fspath(name))}') {problem}"
            raise BadDeclaration(message, module, caller.f_lineno)
        if names[0] not in _closed:
            _declared.setdefault(names[0], []).append(self)
        if self.private:
            mark_private(self.path)

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"DataFile({str(self.path)!r}, private={self.private})"

    def read_bytes(self) -> bytes:
        return self.path.read_bytes()

    def read_text(self) -> str:
        """With `\\n` line ends, in whatever encoding it was saved."""
        return decode_source(str(self.path), self.read_bytes()).text

    def _problem(self, package: str, top: Path) -> str | None:
        if top not in self.path.parents:
            return "must name a file or a folder inside the game's folder, and not all of it"
        if not (self.path.is_file() or self.path.is_dir()):
            return f"names {self.path}, which is missing"
        if package in _closed and not any(
            self.path.is_relative_to(other.path) and other.private >= self.private
            for other in declared_in(package)
        ):
            return "comes too late; declare it, or its folder, at the top of the game's main file"
        return None


def declared_in(package: str) -> list[DataFile]:
    return _declared.get(package, [])


def close_declarations(package: str) -> None:
    """Once a game has loaded, every process must agree on what its files are."""
    _closed.add(package)


def files_of(data: DataFile) -> Iterator[Path]:
    if data.path.is_file():
        yield data.path
    count = 0
    for parent, folders, names in os.walk(data.path, followlinks=True):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "__pycache__")
        if (count := count + len(names) + len(folders)) > MOST_FILES:
            raise InputError(f"a game's folder of data may hold {MOST_FILES:,} files", parent)
        found = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        yield from filter(Path.is_file, found)

"""A submission's files, held in memory while they are checked.

Nothing reaches the disk until every path is known to be plain, and what is written holds no
links. So no submission can make us read or write outside its own folder.
"""

import hashlib
import os
import posixpath
import re
import stat
import unicodedata
from collections.abc import Callable
from pathlib import Path

from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.units import format_size
from referee.proxy.bot import MIB
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import is_junk, listing

Files = dict[str, bytes]  # By relative path, with `/` between its parts.

MAX_BYTES = 200 * MIB  # Unless the environment gives a `max-size`.
MAX_FILES = 20_000
MAX_NAME_BYTES = 240
TOOL_FOLDER_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG")  # A virtual environment; Cargo's `target`.
WRITTEN_AT = 1_000_000_000  # Every file's time, so that what a build writes can be told apart.
_DRIVE = re.compile(r"[A-Za-z]:")


class FileCollector:
    """Collects files and links under the limits."""

    def __init__(self, max_size: int) -> None:
        self._max_size = max_size
        self.files: Files = {}
        self.junk: set[str] = set()
        self._links: dict[str, str] = {}
        self._bytes = self._entries = 0

    def add(self, path: str, size: int, read: Callable[[int], bytes]) -> None:
        self._count(size)
        self.files[path] = read(size)

    def add_file(self, path: str, source: Path) -> None:
        if not source.is_file():
            raise InputError("this is not an ordinary file", str(source))
        with source.open("rb") as file:
            self.add(plain_path(path), os.fstat(file.fileno()).st_size, file.read)

    def add_folder(self, folder: Path, skip: Path) -> None:
        """Follows no link, and opens no pipe or device. `skip` is a folder to leave out."""
        top = folder.resolve()
        waiting = [top]
        while waiting:
            for entry in sorted(waiting.pop().iterdir()):
                path, status = plain_path(entry.relative_to(top).as_posix()), entry.lstat()
                if is_junk(entry.name):
                    self.junk.add(entry.name)
                elif stat.S_ISLNK(status.st_mode) or _is_junction(status):
                    target = entry.readlink()
                    if target.is_relative_to(top):
                        target = Path(os.path.relpath(target, entry.parent))
                    self.link(path, str(target))
                elif stat.S_ISREG(status.st_mode):
                    self.add_file(path, entry)
                elif not stat.S_ISDIR(status.st_mode) or entry == skip or _is_tool_folder(entry):
                    self.junk.add(entry.name)
                else:
                    self._count(0)
                    waiting.append(entry)

    def link(self, path: str, target: str) -> None:
        self._count(0)
        target = target.replace("\\", "/")
        inside = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
        if inside.partition("/")[0] in ("", "..") or _DRIVE.match(target):
            raise Refusal(
                f"'{excerpt(path)}' is a link to '{excerpt(target)}', outside the submission; "
                "hand in the file itself"
            )
        self._links[path] = inside

    def _count(self, size: int) -> None:
        self._bytes += max(size, 0)
        self._entries += 1
        if self._bytes > self._max_size:
            raise TooLarge(self._max_size)
        if self._entries > MAX_FILES:
            raise too_many()

    def finish(self, notes: list[str]) -> Files:
        """The files, with a copy in place of each link to a file."""
        dropped = []
        for path, target in self._links.items():
            for _ in range(8):
                target = self._links.get(target, target)
            if target in self.files:
                self._count(len(self.files[target]))
                self.files[path] = self.files[target]
            else:
                dropped.append(path)
        if dropped:
            notes.append(f"left out links that lead to no file: {listing(dropped)}")
        if self.junk:
            notes.append(f"left out {listing(self.junk)}")
        if clash := folders_of(self.files) & self.files.keys():
            raise Refusal(f"{listing(clash)} is both a file and a folder; pack it again")
        return self.files


class TooLarge(Refusal):
    def __init__(self, limit: int) -> None:
        super().__init__(
            f"the submission is larger than the limit of {format_size(limit)} unpacked"
        )


def too_many() -> Refusal:
    return Refusal(f"the submission has more than the limit of {MAX_FILES:,} files")


def plain_path(name: str) -> str:
    """`name` as a path that stays inside the submission on every system. Empty for its top."""
    path = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if path.startswith("/") or ".." in parts or any(map(_DRIVE.match, parts)):
        raise Refusal(f"the entry '{excerpt(name)}' reaches outside the submission")
    sizes = [len(part.encode(errors="replace")) for part in parts]
    too_long = len(parts) > 40 or sum(sizes) > 700 or max(sizes, default=0) > MAX_NAME_BYTES
    if too_long or "\0" in path:
        raise Refusal(f"the name '{excerpt(name)}' is too long or is not a file name")
    return "/".join(parts)


def folders_of(files: Files) -> set[str]:
    return {path[: slash.start()] for path in files for slash in re.finditer("/", path)}


def _is_junction(status: os.stat_result) -> bool:
    """Windows has a second kind of link to a folder."""
    return getattr(status, "st_reparse_tag", 0) == 0xA0000003


def _is_tool_folder(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in TOOL_FOLDER_MARKS)


def write_files(files: Files, folder: Path) -> None:
    """Every file may be run: archives lose that bit too often for it to mean anything."""
    for path, data in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        file.chmod(0o755)
        os.utime(file, (WRITTEN_AT, WRITTEN_AT))


def read_files(folder: Path) -> Files:
    """The inverse of `write_files`, for a folder that only it has written to."""
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def digest_files(files: Files) -> str:
    digest = hashlib.sha256()
    for path, data in sorted(files.items()):
        digest.update(f"{path!a} {len(data)}\n".encode())
        digest.update(data)
    return digest.hexdigest()


def find_path(files: Files, wanted: str) -> str | None:
    """The file that `wanted` means on a system that ignores letter case."""
    wanted = posixpath.normpath(wanted.replace("\\", "/"))
    if wanted in files:
        return wanted
    return next((path for path in sorted(files) if path.lower() == wanted.lower()), None)

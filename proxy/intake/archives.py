"""Reads zip and tar archives, told apart by their content, without trusting them."""

import bz2
import contextlib
import gzip
import io
import lzma
import posixpath
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from referee.engine.files.errors import excerpt
from referee.proxy.bot import MIB
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import is_junk
from referee.proxy.intake.tree import (
    MAX_BYTES,
    MAX_FILES,
    TOOL_FOLDER_MARKS,
    Files,
    Tree,
    plain_path,
    too_large,
    too_many,
)

_MAX_ENTRIES = 5 * MAX_FILES  # Junk included.
_COMPRESSED: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
}
_MAIN_CLASS = re.compile(rb"^Main-Class: *([\w.$]+)", re.MULTILINE | re.IGNORECASE)


class _Entry(NamedTuple):
    path: str
    size: int
    read: Callable[[int], bytes]
    link: str | None = None


def read_archive(name: str, data: bytes, notes: list[str]) -> Files:
    if data.startswith((b"Rar!", b"7z\xbc\xaf")):
        raise Refusal(f"'{excerpt(name)}' is a RAR or 7z archive; hand in a .zip or a .tar.gz")
    tree = Tree()
    try:
        entries = list(_zip_entries(data) if data.startswith(b"PK") else _tar_entries(data))
        marked = (posixpath.split(entry.path) for entry in entries)
        tool_folders = {folder for folder, file in marked if file in TOOL_FOLDER_MARKS}
        for entry in entries:
            if junk := _junk_in(entry.path, tool_folders):
                tree.junk.add(junk)
            elif entry.link is not None:
                tree.link(entry.path, entry.link)
            elif entry.path:
                tree.add(entry.path, entry.size, entry.read)
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # The decoders raise a dozen kinds, and touch nothing but `data`.
        cause = excerpt(str(error) or type(error).__name__)
        message = f"'{excerpt(name)}' is damaged or is not an archive ({cause}); pack it again"
        raise Refusal(message) from None
    return tree.finish(notes)


def main_class(jar: bytes) -> str | None:
    """The class that a jar runs, if it is a runnable one."""
    with contextlib.suppress(Exception):
        for entry in _zip_entries(jar):
            if entry.path.upper() == "META-INF/MANIFEST.MF":
                unfolded = re.sub(rb"\r?\n ", b"", entry.read(MIB))
                found = _MAIN_CLASS.search(unfolded)
                return found[1].decode() if found else None
    return None


def _junk_in(path: str, tool_folders: set[str]) -> str | None:
    parts = path.split("/")
    for depth, part in enumerate(parts, 1):
        if is_junk(part) or (part and "/".join(parts[:depth]) in tool_folders):
            return part
    return None


def _zip_entries(data: bytes) -> Iterator[_Entry]:
    if data.count(b"PK\x01\x02") > _MAX_ENTRIES:  # Before the index is read into memory.
        raise too_many()
    archive = zipfile.ZipFile(io.BytesIO(data))
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & 0x800:  # macOS writes UTF-8 names and does not say so.
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        path, read = plain_path(name), partial(_read_zipped, archive, member)
        if stat.S_ISLNK(member.external_attr >> 16):
            yield _Entry(path, 0, read, read(4096).decode(errors="replace"))
        elif not name.endswith(("/", "\\")):
            yield _Entry(path, member.file_size, read)


def _read_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo, size: int) -> bytes:
    if member.flag_bits & 1:
        raise Refusal("the archive needs a password; pack it again without one")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python cannot bound what the other methods expand to.
        raise Refusal("the zip uses an unusual compression method; pack it again with Deflate")
    with archive.open(member) as file:
        return file.read(size)


def _tar_entries(data: bytes) -> Iterator[_Entry]:
    archive = tarfile.TarFile(fileobj=_decompressed(data), encoding="utf-8", errors="replace")
    for count, member in enumerate(archive):
        if count > _MAX_ENTRIES:
            raise too_many()
        if member.size < 0:
            raise ValueError("an entry has a negative size")
        path, read = plain_path(member.name), partial(_read_tarred, archive, member)
        if member.issym():
            yield _Entry(path, 0, read, member.linkname)
        elif member.islnk():  # Its target is given from the top of the archive.
            yield _Entry(path, 0, read, "../" * path.count("/") + plain_path(member.linkname))
        elif member.isfile():
            yield _Entry(path, member.size, read)
        elif not member.isdir():
            raise Refusal(f"the entry '{excerpt(path)}' is a device or a pipe, not a file")


def _read_tarred(archive: tarfile.TarFile, member: tarfile.TarInfo, size: int) -> bytes:
    file = archive.extractfile(member)
    return file.read(size) if file else b""


def _decompressed(data: bytes) -> io.BytesIO:
    """Done first and under the limit, since even a tar header can claim any size."""
    for mark, opener in _COMPRESSED.items():
        if data.startswith(mark):
            plain, stream = io.BytesIO(), opener(io.BytesIO(data))
            while chunk := stream.read(MIB):
                if plain.tell() > MAX_BYTES:
                    raise too_large()
                plain.write(chunk)
            plain.seek(0)
            return plain
    return io.BytesIO(data)

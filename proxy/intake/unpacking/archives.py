"""Reads zip and tar archives, told apart by their content, without trusting them."""

import bz2
import gzip
import io
import lzma
import posixpath
import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from referee.engine.files.errors import InputError, excerpt
from referee.proxy.bot import MIB
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import is_junk
from referee.proxy.intake.unpacking import files

_MAX_ENTRIES = 5 * files.MAX_FILES  # Junk included.
_COMPRESSED: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
}
_CLASHES = FileExistsError, IsADirectoryError, NotADirectoryError
_MAIN_CLASS = re.compile(rb"^Main-Class: *([\w.$]+)", re.MULTILINE | re.IGNORECASE)


class _Packed(NamedTuple):
    path: str
    size: int
    read: Callable[[int], bytes]
    link: str | None = None


def read_archive(
    name: str, data: bytes, notes: list[str], max_size: int = files.MAX_BYTES
) -> files.Files:
    if data.startswith((b"Rar!", b"7z\xbc\xaf")):
        raise Refusal(f"'{excerpt(name)}' is a RAR or 7z archive; hand in a .zip or a .tar.gz")
    collector = files.FileCollector(max_size)
    try:
        entries = list(
            _zip_entries(data) if data.startswith(b"PK") else _tar_entries(data, max_size)
        )
        marked = (posixpath.split(entry.path) for entry in entries)
        tool_folders = {folder for folder, file in marked if file in files.TOOL_FOLDER_MARKS}
        for entry in entries:
            if junk := _junk_in(entry.path, tool_folders):
                collector.junk.add(junk)
            elif entry.link is not None:
                collector.link(entry.path, entry.link)
            elif entry.path:
                collector.add(entry.path, entry.size, entry.read)
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # The decoders raise a dozen kinds, and touch nothing but `data`.
        if isinstance(error, OSError) and error.errno:  # Python could not load one of them.
            raise
        cause = excerpt(str(error) or type(error).__name__)
        message = f"'{excerpt(name)}' is damaged or is not an archive ({cause}); pack it again"
        raise Refusal(message) from None
    return collector.finish(notes)


def main_class(jar: bytes) -> str | None:
    """The class that a jar runs, if it is a runnable one."""
    with suppress(Exception):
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


def _zip_members(archive: zipfile.ZipFile) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & 0x800:  # macOS writes UTF-8 names and does not say so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        yield name, member


def _zip_entries(data: bytes) -> Iterator[_Packed]:
    if data.count(b"PK\x01\x02") > _MAX_ENTRIES:  # Before the index is read into memory.
        raise files.too_many()
    archive = zipfile.ZipFile(io.BytesIO(data))
    for name, member in _zip_members(archive):
        path, read = files.plain_path(name), partial(_read_zipped, archive, member)
        if stat.S_ISLNK(member.external_attr >> 16):
            yield _Packed(path, 0, read, read(4096).decode(errors="replace"))
        elif not name.endswith(("/", "\\")):
            yield _Packed(path, member.file_size, read)


def _read_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo, size: int) -> bytes:
    if member.flag_bits & 1:
        raise Refusal("the archive needs a password; pack it again without one")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python cannot bound what the other methods expand to.
        raise Refusal("the zip uses an unusual compression method; pack it again with Deflate")
    with archive.open(member) as file:
        return file.read(size)


def _tar_entries(data: bytes, max_size: int) -> Iterator[_Packed]:
    archive = tarfile.TarFile(
        fileobj=_decompressed(data, max_size), encoding="utf-8", errors="replace"
    )
    for count, member in enumerate(archive):
        if count > _MAX_ENTRIES:
            raise files.too_many()
        if member.size < 0:
            raise ValueError("an entry has a negative size")
        path, read = files.plain_path(member.name), partial(_read_tarred, archive, member)
        if member.issym():
            yield _Packed(path, 0, read, member.linkname)
        elif member.islnk():  # Its target is given from the top of the archive.
            to_top = "../" * path.count("/")
            yield _Packed(path, 0, read, to_top + files.plain_path(member.linkname))
        elif member.isfile():
            yield _Packed(path, member.size, read)
        elif not member.isdir():
            raise Refusal(f"the entry '{excerpt(path)}' is a device or a pipe, not a file")


def _read_tarred(archive: tarfile.TarFile, member: tarfile.TarInfo, size: int) -> bytes:
    file = archive.extractfile(member)
    return file.read(size) if file else b""


def _decompressed(data: bytes, max_size: int) -> io.BytesIO:
    """Done first and under the limit, since even a tar header can claim any size."""
    for mark, opener in _COMPRESSED.items():
        if data.startswith(mark):
            plain, stream = io.BytesIO(), opener(io.BytesIO(data))
            while chunk := stream.read(MIB):
                if plain.tell() > max_size:
                    raise files.TooLarge(max_size)
                plain.write(chunk)
            plain.seek(0)
            return plain
    return io.BytesIO(data)


def unzip(path: Path, folder: Path, max_size: int = files.MAX_BYTES) -> dict[Path, str]:
    """Unpacks a zip of many submissions. An entry that cannot be written costs only its own.

    Returns why entries were left out, by the folder that would have held them.
    """
    refused = {}
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = (min(member.file_size, max_size) for member in archive.infolist())
            if 2 * sum(sizes) > shutil.disk_usage(folder).free:
                raise InputError(f"there is no room to unpack this in {folder.parent}", str(path))
            for name, member in _zip_members(archive):
                parts = [_shortened(part) for part in re.split(r"[/\\]", name)]
                try:
                    _extract(archive, member, folder, "/".join(parts), max_size)
                except Refusal as refusal:
                    if not any(map(is_junk, parts)):
                        refused[_holder(folder, parts, refusal)] = refusal.reason
    except Refusal as refusal:
        raise InputError(f"{refusal.reason}; unzip it yourself", str(path)) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        problem = f"cannot unpack this as a zip ({excerpt(str(error))})"
        raise InputError(f"{problem}; download it again, or name a folder", str(path)) from None
    return refused


def _shortened(name: str) -> str:
    """The student's name before a file's own can make it too long."""
    if len(name.encode()) <= files.MAX_NAME_BYTES:
        return name
    suffix = PurePath(name).suffix[:8]
    room = files.MAX_NAME_BYTES - len(suffix.encode())
    return name.encode()[:room].decode(errors="ignore") + suffix


def _extract(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path, name: str, max_size: int
) -> None:
    """Makes no links. Of a huge file it keeps enough for that one submission to be refused."""
    target = folder / files.plain_path(name)
    try:
        if name.endswith("/"):
            target.mkdir(parents=True, exist_ok=True)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(member) as packed, target.open("wb") as file:
            if member.file_size > max_size:
                file.truncate(max_size + 1)
            else:
                shutil.copyfileobj(packed, file, MIB)
    except _CLASHES:
        raise Refusal(f"'{excerpt(name)}' needs one name for a file and a folder") from None


def _holder(folder: Path, parts: list[str], refusal: Refusal) -> Path:
    """Made, so that the submission has a row even if this was its only file."""
    for depth in range(len(parts) - 1, 0, -1):
        with suppress(Refusal, *_CLASHES):
            if inner := files.plain_path("/".join(parts[:depth])):
                (folder / inner).mkdir(parents=True, exist_ok=True)
                return folder / inner
    raise refusal

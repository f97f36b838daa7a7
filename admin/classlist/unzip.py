"""Unpacks a bulk download. An entry that cannot be written costs only its own submission."""

import re
import shutil
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePath

from referee.engine.files.errors import InputError, excerpt
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import is_junk
from referee.proxy.intake.tree import MAX_BYTES, plain_path

_CHUNK = 1024 * 1024
_NAME_BYTES = 240
_CLASHES = FileExistsError, IsADirectoryError, NotADirectoryError


def unzip(path: Path, folder: Path) -> dict[Path, str]:
    """Returns why entries were left out, by the folder that would have held them."""
    refused = {}
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = (min(member.file_size, MAX_BYTES) for member in archive.infolist())
            if 2 * sum(sizes) > shutil.disk_usage(folder).free:
                raise InputError(f"there is no room to unpack this in {folder.parent}", str(path))
            for member in archive.infolist():
                parts = _parts(member)
                try:
                    _extract(archive, member, folder, "/".join(parts))
                except Refusal as refusal:
                    if not any(map(is_junk, parts)):
                        refused[_holder(folder, parts, refusal)] = refusal.reason
    except Refusal as refusal:
        raise InputError(f"{refusal.reason}; unzip it yourself", str(path)) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        problem = f"cannot unpack this as a zip ({excerpt(str(error))})"
        raise InputError(f"{problem}; download it again, or name a folder", str(path)) from None
    return refused


def _parts(member: zipfile.ZipInfo) -> list[str]:
    name = member.filename
    if not member.flag_bits & 0x800:  # Names in UTF-8 that do not say so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return [_shortened(part) for part in re.split(r"[/\\]", name)]


def _shortened(name: str) -> str:
    """The student's name before a file's own can make it too long."""
    if len(name.encode()) <= _NAME_BYTES:
        return name
    suffix = PurePath(name).suffix[:8]
    return name.encode()[: _NAME_BYTES - len(suffix.encode())].decode(errors="ignore") + suffix


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path, name: str) -> None:
    """Makes no links. Of a huge file it keeps enough for that one submission to be refused."""
    target = folder / plain_path(name)
    try:
        if name.endswith("/"):
            target.mkdir(parents=True, exist_ok=True)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(member) as packed, target.open("wb") as file:
            if member.file_size > MAX_BYTES:
                file.truncate(MAX_BYTES + 1)
            else:
                shutil.copyfileobj(packed, file, _CHUNK)
    except _CLASHES:
        raise Refusal(f"'{excerpt(name)}' needs one name for a file and a folder") from None


def _holder(folder: Path, parts: list[str], refusal: Refusal) -> Path:
    """Made, so that the submission has a row even if this was its only file."""
    for depth in range(len(parts) - 1, 0, -1):
        with suppress(Refusal, *_CLASHES):
            if inner := plain_path("/".join(parts[:depth])):
                (folder / inner).mkdir(parents=True, exist_ok=True)
                return folder / inner
    raise refusal

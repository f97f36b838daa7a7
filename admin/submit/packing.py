"""Makes one file to upload out of a folder, an archive, a source file or a notebook."""

import io
import zipfile
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import InputError
from referee.engine.files.units import format_size
from referee.proxy.intake.cache import cache_root
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import default_name, is_archive
from referee.proxy.intake.unpacking.archives import read_archive
from referee.proxy.intake.unpacking.files import MAX_BYTES, FileCollector, Files


class Packed(NamedTuple):
    name: str
    data: bytes


def pack(path: Path, max_size: int, notes: list[str]) -> Packed:
    """Raises `Refusal` for work that the ladder would refuse. `notes` gets what was left out."""
    room = max(max_size, MAX_BYTES)
    collector = FileCollector(room)
    try:
        if path.is_dir():
            collector.add_folder(path, skip=cache_root())
        else:
            collector.add_file(path.name, path)
    except OSError as error:
        raise InputError(f"cannot read this: {error.strerror}", str(error.filename)) from None
    files = collector.finish(notes)
    if not path.is_dir():
        (packed,) = (Packed(*file) for file in files.items())
        if len(packed.data) <= max_size:
            return packed
        if not is_archive(packed.name):
            raise _too_large(packed, files, max_size)
        files = read_archive(*packed, notes, room)  # Without its junk, it may fit.
    if not files:
        raise Refusal("the submission is empty")
    packed = Packed(f"{default_name(path)}.zip", _zipped(files))
    if len(packed.data) > max_size:
        raise _too_large(packed, files, max_size)
    return packed


def _zipped(files: Files) -> bytes:
    """Without dates, so that the same files give the same bytes, which a ladder stores once."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name.encode(errors="replace").decode())
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _too_large(packed: Packed, files: Files, max_size: int) -> Refusal:
    reason = f"it is {format_size(len(packed.data))}, and the limit is {format_size(max_size)}"
    if len(files) > 1:
        largest = max(files, key=lambda name: len(files[name]))
        reason += f"; its largest file is {largest} ({format_size(len(files[largest]))})"
    return Refusal(reason)

"""Finds the sounds that a scenario plays: audio files in its own folder, and no other file."""

import base64
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from referee.engine.files.errors import InputError
from referee.engine.files.text import Source, read_source

MAX_BYTES = 5 * 1024 * 1024
MAX_SOUNDS = 20

_MP3_STARTS = (b"ID3", *(bytes((0xFF, second)) for second in range(0xE0, 0xFE)))
# A name does not make a file audio, so each has the bytes that it must hold at an offset.
_FORMATS: dict[str, tuple[str, int, tuple[bytes, ...]]] = {
    ".wav": ("audio/wav", 8, (b"WAVE",)),
    ".mp3": ("audio/mpeg", 0, _MP3_STARTS),
    ".ogg": ("audio/ogg", 0, (b"OggS",)),
    ".opus": ("audio/ogg", 0, (b"OggS",)),
    ".flac": ("audio/flac", 0, (b"fLaC",)),
    ".m4a": ("audio/mp4", 4, (b"ftyp",)),
}


class Sound(NamedTuple):
    suffix: str
    data: bytes

    def data_url(self) -> str:
        return f"data:{_FORMATS[self.suffix][0]};base64,{base64.b64encode(self.data).decode()}"


def scenario_folder(scenario: Source | None, named: Path | None, *near: Path) -> Path | None:
    """A log holds no paths, so unless the user names the file we look for its twin nearby."""
    if named or not scenario:
        return named.parent if named else None
    for folder in (*near, Path()):
        with suppress(InputError, OSError, ValueError):
            twin = folder / PurePath(scenario.name).name
            if twin.is_file() and read_source(twin).text == scenario.text:
                return folder
    return None


def find_sounds(folder: Path | None, names: Iterable[str]) -> dict[str, Sound]:
    """Names are compared with the folder's listing and never joined to a path."""
    wanted = list(dict.fromkeys(names))
    if not folder or not wanted:
        return {}
    listing: dict[str, Path] = {}
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            if path.suffix.lower() in _FORMATS and not path.is_symlink() and path.is_file():
                listing |= dict.fromkeys((path.stem.lower(), path.name.lower()), path)
    present = [name for name in wanted if name.lower() in listing][:MAX_SOUNDS]
    return {name: sound for name in present if (sound := _read(listing[name.lower()]))}


def _read(path: Path) -> Sound | None:
    suffix = path.suffix.lower()
    _, offset, starts = _FORMATS[suffix]
    with suppress(OSError), path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
        if len(data) <= MAX_BYTES and data.startswith(starts, offset):
            return Sound(suffix, data)
    return None

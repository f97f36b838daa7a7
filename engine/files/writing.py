"""Writes the files that users ask for: whole, or not at all."""

import os
import re
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from itertools import chain, count
from pathlib import Path

from referee.engine.files.errors import InputError

_DEVICES = {"con", "prn", "aux", "nul", *(f"{d}{n}" for d in ("com", "lpt") for n in range(1, 10))}


def check_writable(path: Path) -> None:
    """Fails now, rather than after the work whose result belongs there."""
    if path.is_dir():
        raise InputError("this is a folder; name a file", str(path))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make its folder: {error.strerror}", str(path)) from None
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError("cannot write here: permission denied", str(path))


def write_file(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """`mode` holds from the first byte, so a secret is never open to others."""
    check_writable(path)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    in_place = path.is_symlink() or (path.exists() and not path.is_file())  # Say, /dev/stdout.
    try:
        with (
            nullcontext(path) if in_place else replacing(path) as draft,
            open(draft, "wb", opener=partial(os.open, mode=mode)) as file,
        ):
            file.write(data)
    except OSError as error:
        raise InputError(f"cannot write this file: {error.strerror}", str(path)) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` unless the block fails."""
    draft = path.with_name(f".{os.getpid()}.{path.name[:100]}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_folder(files: Iterable[tuple[str, bytes]], folder: Path) -> None:
    with writing_in(folder):
        for name, data in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = str(error.filename or folder)
        raise InputError(f"cannot write here: {error.strerror}", place) from None


def file_stem(name: str) -> str:
    """A name made safe as part of a file name. Different names may give the same stem."""
    return re.sub(r"[^\w-]+", "_", name).strip("_-")[:40] or "bot"


def unused_name(name: str, taken: Container[str], form: str = "{}-{}") -> str:
    """`name`, or else the first free one that `form` makes of it and a number from 2."""
    names = chain([name], (form.format(name, number) for number in count(2)))
    return next(each for each in names if each not in taken)


class FileNames:
    """Gives out names that differ on every file system."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {*taken, *_DEVICES}

    def new(self, text: str) -> str:
        stem = file_stem(text)
        self._taken.add(folded := unused_name(stem.casefold(), self._taken))
        return stem + folded.removeprefix(stem.casefold())

"""Sees which files a game opens, through Python's audit events.

It guards against mistakes, not against the game: compiled code can open files unseen.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from referee.engine.files.errors import PLUGIN_MODULE
from referee.engine.plugin.imports import is_library_path

_OPENS = frozenset(("open", "sqlite3.connect"))
_WRITES = os.O_WRONLY | os.O_TRUNC | os.O_EXCL
_OF_THE_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/lib/", "/usr/share/")
_NOT_THE_GAMES = Path(os.__file__).parent, Path(__file__).parents[2]  # Python's, and ours.


class Read(NamedTuple):
    path: Path
    place: str  # `FILE:LINE` in the game.
    relative: bool  # Whether it was found from the working folder.
    importing: bool  # Whether it came through an `import` of something.


_listeners: dict[str, Callable[[Read], None]] = {}  # By package.
_written: set[str] = set()


def watch_reads(package: str, listener: Callable[[Read], None]) -> None:
    """Tells `listener` of each file that the modules of `package` read, but for libraries' own."""
    _listeners[package] = listener
    call_on_open(_notice)


@cache  # A hook cannot be taken away again.
def call_on_open(function: Callable[..., None]) -> None:
    """It is given the file's name and, if there are any, the flags. This slows `deepcopy`."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _OPENS and not isinstance(arguments[0], int):
            function(os.fsdecode(arguments[0]), *arguments[2:])

    sys.addaudithook(hook)


def _notice(name: str, flags: int = 0) -> None:
    if name.startswith("/proc/"):  # The clock reads these in every turn.
        return
    importing = False
    for frame in _frames():
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(PLUGIN_MODULE):
            break
        importing |= "importlib._bootstrap" in frame.f_code.co_filename
    else:
        return
    if flags & _WRITES:
        _written.add(os.path.abspath(name))
    elif (listener := _listeners.get(module.partition(".")[0])) and (path := _data_at(name)):
        place = f"{frame.f_code.co_filename}:{frame.f_lineno}"
        listener(Read(path, place, not os.path.isabs(name), importing))


def _frames() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame:
        yield frame
        frame = frame.f_back


def _data_at(name: str) -> Path | None:
    with suppress(ValueError):
        name = source_from_cache(name)
    name = os.path.abspath(name)
    if name in _written or name.startswith(_OF_THE_SYSTEM) or is_library_path(name):
        return None
    path = Path(name)
    return (
        path if os.path.isfile(name) and not any(map(path.is_relative_to, _NOT_THE_GAMES)) else None
    )

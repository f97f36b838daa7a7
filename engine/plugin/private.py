"""Keeps from bots the private data of every game that this process has loaded."""

import os
from collections.abc import Iterable
from pathlib import Path

from referee.engine.files.errors import InputError

_paths: set[Path] = set()  # With links followed.
_is_bot = False


class Withheld(InputError):
    """A bot's copy of the game asked for private data."""


def mark_private(path: Path) -> None:
    _paths.add(path.resolve())
    _guard()


def become_bot() -> None:
    """From now on, opening private data in this process raises `Withheld`."""
    global _is_bot
    _is_bot = True
    _guard()


def is_bot() -> bool:
    return _is_bot


def _guard() -> None:
    if _is_bot and _paths:
        from referee.engine.plugin.reads import call_on_open

        call_on_open(_refuse_to_open)


def _refuse_to_open(name: str, flags: int = 0) -> None:
    for private in _paths:
        if Path(name).resolve().is_relative_to(private):
            raise Withheld("a bot may not read the game's private data", private.name)


def refuse_to_show(shown: Iterable[str | os.PathLike[str]]) -> None:
    """Raises unless a bot may be given these files and folders."""
    if not _paths:
        return
    for path in (Path(each).resolve() for each in shown if os.path.exists(each)):
        for private in sorted(_paths):
            if private.is_relative_to(path) or path.is_relative_to(private):
                message = (
                    f"this is the game's private data, but a bot would be given {path}; "
                    "keep the data out of bots' folders, the environment and the system's folders"
                )
                raise InputError(message, str(private))

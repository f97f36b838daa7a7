"""Imports OpenSpiel, and loads its games."""

import os
import tempfile
from collections.abc import Mapping
from typing import Any

from referee.engine.files.errors import InputError

Parameters = Mapping[str, bool | int | float | str]


def pyspiel() -> Any:
    try:
        import pyspiel
    except ImportError:
        raise InputError("OpenSpiel's games need: pip install 'referee[openspiel]'") from None
    return pyspiel


def game_types() -> dict[str, Any]:
    """What OpenSpiel says of each game before it is loaded, by name."""
    return {kind.short_name: kind for kind in pyspiel().registered_games()}


def load(name: str, parameters: Parameters) -> tuple[Any, list[str]]:
    """The game, and the lines that its C++ wrote to stderr while it loaded."""
    with tempfile.TemporaryFile("w+", errors="replace") as written:
        stderr = os.dup(2)
        os.dup2(written.fileno(), 2)
        try:
            game = pyspiel().load_game(name, dict(parameters))
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
        written.seek(0)
        return game, written.read().splitlines()

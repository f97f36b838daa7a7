"""Referee runs contests between programs.

The names in `__all__` are the public interface. `admin`, `proxy` and `engine` are internal.
"""

import importlib
from typing import TYPE_CHECKING, Any

from referee import pinning

pinning.pin_internal_packages()

if TYPE_CHECKING:
    from engine.board import BoardGame, BoardState, illegal_move
    from engine.census import Census, Unit, Vocabulary
    from engine.errors import InputError, RefereeError
    from engine.foul import BAD_MOVE_TEXT, Foul, Kind, Rule
    from engine.game import Outcome
    from engine.options import Option
    from engine.picture import CardFace, CardRow, Cell, LegendEntry, MoveNote, Picture, Piece
    from referee.api import play_match, read_matches, read_standings, run_contest

__all__ = [
    "BAD_MOVE_TEXT",
    "BoardGame",
    "BoardState",
    "CardFace",
    "CardRow",
    "Cell",
    "Census",
    "Foul",
    "InputError",
    "Kind",
    "LegendEntry",
    "MoveNote",
    "Option",
    "Outcome",
    "Picture",
    "Piece",
    "RefereeError",
    "Rule",
    "Unit",
    "Vocabulary",
    "illegal_move",
    "play_match",
    "read_matches",
    "read_standings",
    "run_contest",
]

# Searched in order, on first use: the command line should not pay for what it does not need.
_HOMES = (
    "engine.errors",
    "engine.foul",
    "engine.options",
    "engine.picture",
    "engine.census",
    "engine.game",
    "engine.board",
    "referee.api",
)


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in map(importlib.import_module, _HOMES):
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module 'referee' has no attribute '{name}'")

"""Referee runs contests between programs.

The names in `__all__` are the public interface. Every submodule is internal.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from referee.api import play_match, read_matches, read_standings, run_contest
    from referee.engine.board import BoardGame, BoardState, illegal_move
    from referee.engine.census import Census, Unit, Vocabulary
    from referee.engine.files.errors import InputError, RefereeError
    from referee.engine.foul import BAD_MOVE_TEXT, Foul, Kind, Rule
    from referee.engine.game import Outcome
    from referee.engine.how_to_play import ExplainedGame
    from referee.engine.kinds import (
        ObservedState,
        RevealingState,
        SampledGame,
        ScoredGame,
        SeatView,
        SimultaneousState,
        SoloGame,
        UnlistedGame,
        UnwritableState,
    )
    from referee.engine.lookahead.shared import load_game
    from referee.engine.options import Option
    from referee.engine.picture import (
        CardFace,
        CardRow,
        Cell,
        LegendEntry,
        MoveNote,
        Picture,
        Piece,
    )
    from referee.engine.plugin.data import DataFile
    from referee.engine.seeds import small_seed
    from referee.engine.view_only import LookaheadError

__all__ = [
    "BAD_MOVE_TEXT",
    "BoardGame",
    "BoardState",
    "CardFace",
    "CardRow",
    "Cell",
    "Census",
    "DataFile",
    "ExplainedGame",
    "Foul",
    "InputError",
    "Kind",
    "LegendEntry",
    "LookaheadError",
    "MoveNote",
    "ObservedState",
    "Option",
    "Outcome",
    "Picture",
    "Piece",
    "RefereeError",
    "RevealingState",
    "Rule",
    "SampledGame",
    "ScoredGame",
    "SeatView",
    "SimultaneousState",
    "SoloGame",
    "Unit",
    "UnlistedGame",
    "UnwritableState",
    "Vocabulary",
    "illegal_move",
    "load_game",
    "play_match",
    "read_matches",
    "read_standings",
    "run_contest",
    "small_seed",
]

# Searched in order, on first use: the command line should not pay for what it does not need.
_HOMES = (
    "referee.engine.files.errors",
    "referee.engine.foul",
    "referee.engine.options",
    "referee.engine.picture",
    "referee.engine.census",
    "referee.engine.game",
    "referee.engine.board",
    "referee.engine.kinds",
    "referee.engine.how_to_play",
    "referee.engine.seeds",
    "referee.engine.plugin.data",
    "referee.engine.lookahead.shared",
    "referee.api",
)


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in map(importlib.import_module, _HOMES):
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module 'referee' has no attribute '{name}'")

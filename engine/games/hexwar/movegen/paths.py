"""Retraces a piece's moves: which vector gives each one first, and along which cells."""

from typing import NamedTuple

from referee.engine.games.hexwar.grid import FORWARD
from referee.engine.games.hexwar.movegen.compiler import Actor, CellStep, Ruleset, Ways, onward
from referee.engine.games.hexwar.notation import Changes, write_move
from referee.engine.games.hexwar.pieces import Board
from referee.engine.games.hexwar.rule_file.rulebook import Action

Uses = tuple[tuple[int, str], ...]


class Path(NamedTuple):
    action: Action
    origin: int
    uses: Uses  # Each cell after the origin that has a use, with that use, in path order.


def first_paths(
    ruleset: Ruleset, board: Board, origin: int, side: int, phase: int
) -> dict[str, Path]:
    """The path that describes each move of the piece on `origin`."""
    actor = Actor(ruleset.contents, board[origin], side)
    paths: dict[str, Path] = {}
    seen: set[tuple[CellStep, int, int, Changes]] = set()  # Going on from these gives nothing new.

    def walk(action: Action, ways: Ways, at: int, way: int, changes: Changes, uses: Uses) -> None:
        for step, cell, heading in onward(ways, at, way):
            if step is None:
                if changes:
                    paths.setdefault(write_move(origin, changes), Path(action, origin, uses))
            elif board[cell] in step.admits and (step, cell, heading, changes) not in seen:
                seen.add((step, cell, heading, changes))
                changed = actor.apply(step.use, cell, board[cell], changes)
                used = (*uses, (cell, step.use)) if step.use else uses
                walk(action, step.ways, cell, heading, changed, used)

    for action, ways in ruleset.compiled_actions(actor.content, side, phase):
        changes = actor.apply(action.vector.origin_use, origin, actor.content, ())
        walk(action, ways, origin, FORWARD[side], changes, ())
    return paths

"""A rough worth of positions, for `builtin:greedy`. Values come from the rules, not a table."""

import math
from functools import cache

from referee.engine.games.hexwar.grid import ATTACK_PHASE, CELLS, CENTRE, distance
from referee.engine.games.hexwar.movegen.generator import MoveGenerator
from referee.engine.games.hexwar.notation import read_move
from referee.engine.games.hexwar.pieces import CASTLE, EMPTY, Board

_HIT_POINT = 100
_CASTLE_HIT_POINT = 1000
_REACH = 30  # Times the square root of the number of moves on an empty board.
_STEP = 4  # For each cell nearer to the enemy's Castle.
_THREAT = 20  # For standing where it could hit that Castle, were nothing else on the board.
_CLOSE_ENOUGH = 2  # Crowding the Castle leaves no cells to attack it from.


class Evaluator:
    def __init__(self, generator: MoveGenerator) -> None:
        self._contents, self._generator = generator.ruleset.contents, generator
        self._value = cache(self._find_value)
        self._standing = cache(self._find_standing)

    def __reduce__(self) -> tuple[type, tuple[MoveGenerator]]:
        """A bot may send states to a pool of processes, and the caches cannot be pickled."""
        return Evaluator, (self._generator,)

    def evaluate(self, board: Board, side: int) -> float:
        contents = self._contents
        owned = [
            (cell, held, owner)
            for cell, held in enumerate(board)
            if held != EMPTY and (owner := contents[held].side) is not None
        ]
        castles = {owner: cell for cell, held, owner in owned if held[0].upper() == CASTLE}
        total = 0
        for cell, held, owner in owned:
            worth = self._value(held, owner)
            if 1 - owner in castles:
                worth += self._standing(held, owner, cell, castles[1 - owner])
            total += worth if owner == side else -worth
        return total

    def _find_value(self, content: str, owner: int) -> int:
        kind, _, left = self._contents[content]
        reach = len(self._moves_among({CENTRE: content}, owner))
        each = _CASTLE_HIT_POINT if kind.letter == CASTLE else _HIT_POINT
        return each * (left + (kind.becomes != EMPTY)) + round(_REACH * math.sqrt(reach))

    def _find_standing(self, content: str, owner: int, cell: int, target: int) -> int:
        castle = self._contents.written(CASTLE, 1 - owner)
        moves = self._moves_among({cell: content, target: castle}, owner)
        threatens = any(target in dict(read_move(move).changes) for move in moves)
        return _THREAT * threatens - _STEP * abs(distance(cell, target) - _CLOSE_ENOUGH)

    def _moves_among(self, pieces: dict[int, str], side: int) -> set[str]:
        board = [pieces.get(cell, EMPTY) for cell in CELLS]
        return self._generator.moves(board, side, ATTACK_PHASE)

"""A rough worth of positions, for `builtin:greedy`. Values come from the rules, not a table."""

from engine.hexwar.generator import MoveGenerator
from engine.hexwar.grid import ATTACK_PHASE, CELLS, CENTRE, distance
from engine.hexwar.pieces import CASTLE, EMPTY, Board, Contents

_HIT_POINT = 100
_CASTLE_HIT_POINT = 1000
_REACH = 30  # Times the square root of the number of moves on an empty board.
_STEP = 4  # For each cell nearer to the enemy's Castle.
_CLOSE_ENOUGH = 2  # Crowding the Castle leaves no cells to attack it from.


class Evaluator:
    def __init__(self, contents: Contents, generator: MoveGenerator) -> None:
        self._contents, self._generator = contents, generator
        self._values: dict[str, float] = {}

    def evaluate(self, board: Board, side: int) -> float:
        contents = self._contents
        owned = [
            (cell, held, owner)
            for cell, held in enumerate(board)
            if held != EMPTY and (owner := contents[held].side) is not None
        ]
        castles = {owner: cell for cell, held, owner in owned if held[0].upper() == CASTLE}
        total = 0.0
        for cell, held, owner in owned:
            away = distance(cell, castles.get(1 - owner, CENTRE))
            worth = self._value(held, owner) - _STEP * abs(away - _CLOSE_ENOUGH)
            total += worth if owner == side else -worth
        return total

    def _value(self, content: str, owner: int) -> float:
        if content not in self._values:
            kind, _, left = self._contents[content]
            alone = [content if cell == CENTRE else EMPTY for cell in CELLS]
            reach = len(self._generator.moves(alone, owner, ATTACK_PHASE))
            lives = left + (kind.becomes != EMPTY)
            each = _CASTLE_HIT_POINT if kind.letter == CASTLE else _HIT_POINT
            self._values[content] = round(each * lives + _REACH * reach**0.5)
        return self._values[content]

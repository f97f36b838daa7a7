"""The 960 numbered back ranks of Fischer's random chess."""

from collections.abc import Sequence
from itertools import combinations

from referee.engine.files.yaml_node import YamlNode
from referee.engine.games.chess.model.bits import mask_of
from referee.engine.games.chess.model.men import FIRST_MAN
from referee.engine.games.chess.model.position import Position

_ARRANGEMENTS = range(960)
_USUAL = "RNBQKBNR"


def read_shuffle(node: YamlNode, start: Position) -> Sequence[int]:
    """The numbers of the arrangements that a deal draws from: all, one or none."""
    if not (isinstance(node.value, dict) or node.flag()):
        return ()
    variant, board = start.variant, start.variant.board
    fits = (board.shape, board.files, len(variant.sides)) == ("square", 8, 2)
    if not fits or any(start.cells[at] < FIRST_MAN for at in (*board.rows[0], *board.rows[-1])):
        raise node.error("shuffling needs two sides, 8 files and both back ranks full")
    if start.castling and not (variant.castling and variant.castling.free):
        raise node.error("shuffled pieces can castle only with 'free: true' under castling")
    if isinstance(node.value, dict) and node.only("number").get("number").given:
        return [node.get("number").whole(0, _ARRANGEMENTS[-1])]
    return _ARRANGEMENTS


def shuffled(start: Position, number: int) -> Position:
    """The pieces that start on files a to h take the parts of R N B Q K B N R."""
    position, board = start.copy(), start.variant.board
    parts = _arrangement(number)
    for row in (board.rows[0], board.rows[-1]):
        men = [(part, at, position.lift(at)) for part, at in zip(_USUAL, row, strict=True)]
        position.castling &= ~mask_of(row)
        places = sorted(zip(parts, row, strict=True))
        for (_, old, code), (_, new) in zip(sorted(men), places, strict=True):
            position.put(new, code)
            position.castling |= (start.castling >> old & 1) << new
    return position


def _arrangement(number: int) -> list[str]:
    """Scharnagl's numbering, in which 518 is the usual order."""
    rank = [""] * 8
    number, light = divmod(number, 4)
    number, dark = divmod(number, 4)
    knights, queen = divmod(number, 6)
    rank[2 * light + 1] = rank[2 * dark] = "B"
    for part, picks in (("Q", (queen,)), ("N", list(combinations(range(5), 2))[knights])):
        free = [file for file in range(8) if not rank[file]]
        for pick in picks:
            rank[free[pick]] = part
    rest = iter("RKR")
    return [part or next(rest) for part in rank]

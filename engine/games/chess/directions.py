"""Which of a leap's directions Betza's prefixes pick, for a piece that faces a given way."""

from referee.engine.games.chess.geometry import Board, Stride
from referee.engine.games.chess.patterns import Term

_SIGNS = {"f": (1,), "b": (-1,), "v": (1, -1), "r": (1,), "l": (-1,), "s": (1, -1)}
_VERTICAL = "fbv"


def strides_of(term: Term, board: Board, facing: int) -> list[Stride]:
    strides = board.strides(term.leap, term.blockable)
    if not term.directions:
        return strides
    views = [board.seen(stride.vector, facing) for stride in strides]
    pairs = headings(term, board)
    if board.shape != "square":
        picked = [any(_on_hexagons(pair, view, views) for pair in pairs) for view in views]
    else:
        picked = [any(_on_squares(pair, *view) for pair in pairs) for view in views]
    return [stride for stride, wanted in zip(strides, picked, strict=True) if wanted]


def headings(term: Term, board: Board) -> tuple[str, ...]:
    """The term's pairs of letters. On squares, `fsW` is two: forward, and also sideways."""
    if board.shape != "square" or term.leap[1] or term.compound:
        return term.directions
    return tuple(letter * 2 for pair in term.directions for letter in pair)


def _along(letter: str, right: float, forward: float) -> float:
    """How far a step goes in the direction that the letter names."""
    return max(sign * (forward if letter in _VERTICAL else right) for sign in _SIGNS[letter])


def _on_squares(pair: str, right: float, forward: float) -> bool:
    first, second = pair[0], pair[1]
    if first == "h":  # The two mirror-image halves of an oblique leap.
        twist = right * forward * (abs(forward) - abs(right))
        return second in "rl" and twist * _SIGNS[second][0] >= 0
    if second == "h":
        return first in "fbrl" and _along(first, right, forward) >= 0
    if first in "vs" and first != second:
        return False
    # The second letter names the longer part of the leap, the first the shorter.
    longest = max(abs(right), abs(forward))
    return _along(second, right, forward) == longest and _along(first, right, forward) >= 0


def _on_hexagons(pair: str, view: tuple[float, float], views: list[tuple[float, float]]) -> bool:
    if pair[0] == "h":
        return False
    if pair[0] == pair[1]:
        return _along(pair[0], *view) == max(_along(pair[0], *other) for other in views)
    return all(_along(letter, *view) > 0 for letter in pair if letter != "h")

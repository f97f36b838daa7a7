"""Sets of squares as a file writes them: `d4`, `a1-c3`, `rank 2`, `file a`, `last`, `start`…"""

import re
from collections.abc import Collection, Iterable
from itertools import product, starmap

from referee.engine.files.errors import excerpt, suggest
from referee.engine.files.yaml_node import YamlNode
from referee.engine.games.chess.model.bits import Lazy, mask_of
from referee.engine.games.chess.model.geometry import Board, Region
from referee.engine.games.chess.model.men import any_of
from referee.engine.games.chess.model.variant import Lettering

_SQUARES = re.compile(r"([a-z][0-9]{1,3})(?:\s*-\s*([a-z][0-9]{1,3}))?")
_RANKS = re.compile(r"(?:own )?ranks? *([0-9]{1,3})(?:\s*-\s*([0-9]{1,3}))?")
_FILES = re.compile(r"files? +([a-z])(?:\s*-\s*([a-z]))?")
_WORDS = {
    "last": "the last square of a file",
    "start": "its starting squares",
    "opposite": "the far side",
}


def read_squares(board: Board, node: YamlNode) -> int:
    """A region that is the same for everyone: squares and rectangles only."""
    mask = 0
    for item, term in _terms(node):
        mask |= _rectangle(board, item, term)
    return mask


class RegionReader:
    def __init__(self, lettering: Lettering, start_cells: bytes) -> None:
        self.lettering, self.board, self.start_cells = lettering, lettering.board, start_cells
        self._own_ranks = Lazy(self.board.own_ranks)

    def read(self, node: YamlNode, letters: Collection[str]) -> Region:
        """`start` and `opposite` refer to the pieces with these letters."""
        sides = self.lettering.sides
        names = [side.name.lower() for side in sides]
        if isinstance(node.value, dict):
            nodes = [node.only(*names).get(name) for name in names]
            words = "its own squares"
        else:
            nodes = [node] * len(sides)
            if not (terms := _terms(node)):
                raise node.error("name at least one square")
            words = any_of(_spoken(term) for _, term in terms)
        masks = [0] * (len(sides) + 1)
        for side, own in [*enumerate(nodes), (len(sides), nodes[0])]:  # Neutrals face as the first.
            for item, term in _terms(own):
                masks[side] |= self._mask(item, term, side, letters)
        return Region(words, tuple(masks))

    def _mask(self, node: YamlNode, term: str, side: int, letters: Collection[str]) -> int:
        board, sides = self.board, self.lettering.sides
        facing = sides[side % len(sides)].facing
        if match := _RANKS.fullmatch(term):
            ranks = self._own_ranks[facing]
            low, high = sorted((int(match[1]), int(match[2] or match[1])))
            count = max(ranks.values())
            if low < 1 or high > count:
                raise node.error(f"'{term}' is off the board, which has {count} ranks")
            return mask_of(square for square, rank in ranks.items() if low <= rank <= high)
        if match := _FILES.fullmatch(term):
            first, last = sorted((match[1], match[2] or match[1]))
            if first not in board.letters or last not in board.letters:
                edge = board.letters[-1]
                raise node.error(f"'{term}' is off the board, whose last file is {edge}")
            return mask_of(at for name, at in board.squares.items() if first <= name[0] <= last)
        if term == "last":
            return mask_of(self._last_squares(facing))
        if term in ("start", "opposite"):
            codes = {self.lettering.codes.get((letter, side)) for letter in letters}
            start = [square for square in board.points if self.start_cells[square] in codes]
            return mask_of(start if term == "start" else map(board.opposite, start))
        return _rectangle(board, node, term)

    def _last_squares(self, facing: int) -> Iterable[int]:
        board = self.board
        if board.shape == "star":
            ranks = self._own_ranks[facing]
            return [square for square, rank in ranks.items() if rank == board.ranks]
        forward = board.forward(facing)
        return [
            square
            for square in board.points
            if not any(board.open >> at & 1 for at in board.line(square, forward, wrap=False))
        ]


def _terms(node: YamlNode) -> list[tuple[YamlNode, str]]:
    terms = []
    for item in node.items():
        for part in item.text().lower().split(","):
            words = part.split()
            several = all(_SQUARES.fullmatch(word) for word in words)
            terms += [(item, term) for term in (words if several else [" ".join(words)])]
    return list({term: (item, term) for item, term in terms}.values())


def _spoken(term: str) -> str:
    return "own " + term.removeprefix("own ") if _RANKS.fullmatch(term) else _WORDS.get(term, term)


def _rectangle(board: Board, node: YamlNode, term: str) -> int:
    if not (match := _SQUARES.fullmatch(term)):
        hint = suggest(term, ("d4", "a1-c3", "rank 2", "ranks 1-4", "file a", *_WORDS))
        raise node.error(f"'{excerpt(term)}' names no squares; {hint}")
    corners = match[1], match[2] or match[1]
    for name in corners:
        if name not in board.squares:
            raise node.error(f"the square {name} is off the board")
    files, ranks = zip(*(board.place(board.squares[name]) for name in corners), strict=True)
    inside = product(range(min(files), max(files) + 1), range(min(ranks), max(ranks) + 1))
    return mask_of(square for square in starmap(board.square, inside) if square in board.points)

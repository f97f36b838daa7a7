"""The board as a graph: cells on a lattice, and the lines that join them.

Squares are numbered in the order of a FEN, with one spare number for each `/`, so that writing
a position is a single translation of its bytes.
"""

from collections.abc import Iterator
from math import cos, radians, sin, sqrt
from typing import NamedTuple

from referee.engine.games.chess.model.bits import Lazy, mask_of, squares_of

Vector = tuple[int, int]
Ray = tuple[tuple[int, int], ...]  # For each step: its landing, and the squares that block it.

_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_HEIGHT = sqrt(3) / 2
# For each shape: the steps to a cell's neighbours, clockwise, and the length of a unit of x and y.
_LATTICES: dict[str, tuple[tuple[Vector, ...], tuple[float, float]]] = {
    "square": (((0, 1), (1, 0), (0, -1), (-1, 0)), (1, 1)),
    "hex": (((0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1)), (_HEIGHT, 0.5)),
    "star": (((1, 1), (2, 0), (1, -1), (-1, -1), (-2, 0), (-1, 1)), (0.5, _HEIGHT)),
}
_COMPASS = {"north": 0, "east": 90, "south": 180, "west": 270}
_HEX_COMPASS = {"north": 0, "north-east": 60, "south-east": 120, "south": 180}
_HEX_COMPASS |= {"south-west": 240, "north-west": 300}
SHAPES = tuple(_LATTICES)
ORTHOGONAL, DIAGONAL = (1, 0), (1, 1)


class Stride(NamedTuple):
    """One step in one direction. A piece on any of the offsets in `via` blocks it."""

    vector: Vector
    via: tuple[Vector, ...] = ()


class Region(NamedTuple):
    words: str
    masks: tuple[int, ...]  # By side.


class Board:
    def __init__(self, shape: str, files: int, ranks: int, wrap: str = "none") -> None:
        self.shape, self.files, self.ranks = shape, files, ranks
        self.wrap = wrap in ("files", "both"), wrap in ("ranks", "both")
        self.axes, self._scale = _LATTICES[shape]
        self.compass = _COMPASS if shape == "square" else _HEX_COMPASS
        self.letters = (_ALPHABET.replace("j", "") if shape == "hex" else _ALPHABET)[:files]
        self.size = (files + 1) * ranks - 1
        self.names = [""] * self.size
        self.points: dict[int, Vector] = {}
        self.rows: list[list[int]] = []  # From the top.
        for rank in reversed(range(ranks)):
            self.rows.append([])
            for file in range(files):
                if point := self._point(file, rank):
                    square = self.square(file, rank)
                    self.names[square] = f"{self.letters[file]}{rank + 1}"
                    self.points[square] = point
                    self.rows[-1].append(square)
        self.squares = {self.names[square]: square for square in self.points}
        self._at = {point: square for square, point in self.points.items()}
        self.holes = 0
        self.open = mask_of(self.points)
        self.rays: Lazy[tuple[int, Stride], Ray] = Lazy(self._ray)
        self.neighbours: Lazy[int, int] = Lazy(self._neighbours)

    def punch(self, holes: int) -> None:
        """Makes holes. Call it before asking for any ray."""
        self.holes |= holes
        self.open &= ~holes

    def square(self, file: int, rank: int) -> int:
        return (self.ranks - 1 - rank) * (self.files + 1) + file

    def place(self, square: int) -> Vector:
        """(file, rank), counted from 0."""
        row, file = divmod(square, self.files + 1)
        return file, self.ranks - 1 - row

    def spell(self, mask: int) -> list[str]:
        return [self.names[square] for square in sorted(squares_of(mask), key=self.place)]

    def step(self, square: int, vector: Vector, wrap: bool = True) -> int | None:
        """The cell, or hole, at this offset."""
        x, y = self.points[square]
        x, y = x + vector[0], y + vector[1]
        if wrap:
            x = x % self.files if self.wrap[0] else x
            y = y % self.ranks if self.wrap[1] else y
        return self._at.get((x, y))

    def line(self, square: int, vector: Vector, wrap: bool = True) -> Iterator[int]:
        """The cells and holes in one direction, up to the edge or once round the board."""
        at = self.step(square, vector, wrap)
        while at is not None and at != square:
            yield at
            at = self.step(at, vector, wrap)

    def strides(self, leap: Vector, blockable: bool) -> list[Stride]:
        """Every turn and mirror image of a leap: so far along one axis, so far along the next."""
        long, short = leap
        # A blockable leap goes straight first and diagonally after that.
        path = [(n, max(0, n - long + short)) for n in range(1, long)] if blockable else []
        found = {}
        for index, (x, y) in enumerate(self.axes):
            for u, v in (self.axes[(index + 1) % len(self.axes)], self.axes[index - 1]):
                *via, vector = ((a * x + b * u, a * y + b * v) for a, b in (*path, leap))
                found[vector] = Stride(vector, tuple(via))
        return list(found.values())

    def seen(self, vector: Vector, facing: int = 0) -> tuple[float, float]:
        """How far right and forward a vector goes for one who faces `facing` degrees from north."""
        x, y = vector[0] * self._scale[0], vector[1] * self._scale[1]
        across, along = cos(radians(facing)), sin(radians(facing))
        return round(x * across - y * along, 6), round(x * along + y * across, 6)

    def forward(self, facing: int) -> Vector:
        """The step straight ahead, or on a star the nearest to it."""
        return max(self.axes, key=lambda axis: self.seen(axis, facing)[1])

    def own_ranks(self, facing: int) -> dict[int, int]:
        """Each square's rank, counted from 1 at the edge behind one who faces this way."""
        if self.shape == "hex":
            back = self.forward(facing + 180)
            return {square: 1 + len(list(self.line(square, back))) for square in self.points}
        unit = self.seen(self.forward(facing), facing)[1]
        ahead = {square: self.seen(point, facing)[1] for square, point in self.points.items()}
        rear = min(ahead.values())
        return {square: 1 + round((far - rear) / unit) for square, far in ahead.items()}

    def opposite(self, square: int) -> int:
        """The square that a half turn of the board puts here."""
        x, y = self.points[square]
        top = 2 * (self.ranks - 1) if self.shape == "hex" else self.ranks - 1
        return self._at[self.files - 1 - x, top - y]

    def shade(self, square: int) -> int:
        """0 (light) to 2. Diagonal moves keep to one shade."""
        x, y = self.points[square]
        if self.shape == "square":
            return 0 if (x + y) % 2 else 2
        return (2 - y) % 3 if self.shape == "hex" else x % 3

    def _point(self, file: int, rank: int) -> Vector | None:
        x = file - self.files // 2
        if self.shape == "hex":
            return (file, 2 * rank + abs(x)) if rank < self.ranks - abs(x) else None
        if self.shape == "star":
            tip = self.ranks // 2
            y = rank - tip
            inside = any(up >= -tip // 2 and abs(x) <= tip - up for up in (y, -y))
            return (file, rank) if inside and (x + y) % 2 == 0 else None
        return file, rank

    def _ray(self, key: tuple[int, Stride]) -> Ray:
        at, stride = key
        steps: list[tuple[int, int]] = []
        for landing in self.line(at, stride.vector):
            crossed = 0
            for offset in stride.via:
                square = self.step(at, offset)
                if square is None:
                    return tuple(steps)
                crossed |= 1 << square
            if (crossed | 1 << landing) & self.holes:
                break
            steps.append((1 << landing, crossed & ~(1 << key[0])))
            at = landing
        return tuple(steps)

    def _neighbours(self, square: int) -> int:
        vectors = list(self.axes)
        if self.shape == "square":
            vectors += [stride.vector for stride in self.strides(DIAGONAL, False)]
        around = (self.step(square, vector) for vector in vectors)
        return mask_of(at for at in around if at is not None and at != square) & self.open

"""A game of your own that offers triggers its units, gold and wood.

A peasant walks along a road of seven cells, with a mine on one and a forest on another. A turn is
`left`, `right`, `work` (gather from a mine or forest within one cell) or `build` (a farm, for 10
gold and 10 wood). Each side has its own lane. The first with three farms wins.
"""

import re
from collections.abc import Mapping, Sequence

from referee import (
    BoardGame,
    BoardState,
    Census,
    InputError,
    Outcome,
    Unit,
    Vocabulary,
    illegal_move,
)

LENGTH = 7
SOURCES = {"gold": (1, "mine"), "wood": (5, "forest")}  # Each lies between the two lanes.
YIELD = 5
PRICE = 10
FARMS_TO_WIN = 3
LAST_PLY = 200

CELLS = [(x, y) for x in range(LENGTH) for y in range(3)]
VOCABULARY = Vocabulary(
    units=("peasant",),
    buildings=("farm",),
    landmarks=("mine", "forest"),
    resources=("gold", "wood"),
    neighbours={
        (x, y): [(a, b) for a, b in CELLS if max(abs(a - x), abs(b - y)) == 1] for x, y in CELLS
    },
)


class Valley(BoardState):
    """A position is `X,GOLD,WOOD,FARMS` for each side, then the plies played."""

    def __init__(self, position: str) -> None:
        side = r"([0-6]),([0-9]{1,6}),([0-9]{1,6}),([0-3])"
        if not (fields := re.fullmatch(rf"{side} {side} ([0-9]{{1,3}})", position.strip())):
            raise InputError("a position looks like '3,0,0,0 3,0,0,0 0'")
        *numbers, self.ply = map(int, fields.groups())
        names = ("x", "gold", "wood", "farms")
        self.sides = [dict(zip(names, numbers[at : at + 4], strict=True)) for at in (0, 4)]

    def to_move(self) -> int:
        return self.ply % 2

    def position(self) -> str:
        sides = [",".join(map(str, side.values())) for side in self.sides]
        return f"{' '.join(sides)} {self.ply}"

    def moves(self) -> Sequence[str]:
        side = self.sides[self.to_move()]
        allowed = {
            "left": side["x"] > 0,
            "right": side["x"] < LENGTH - 1,
            "work": bool(self._in_reach(side["x"])),
            "build": min(side["gold"], side["wood"]) >= PRICE,
        }
        return [] if self.outcome() else [move for move in allowed if allowed[move]]

    def play(self, move: str) -> None:
        if move not in self.moves():
            raise illegal_move(move, "the peasant cannot do that now", self.moves())
        side = self.sides[self.to_move()]
        if move == "work":
            for resource in self._in_reach(side["x"]):
                side[resource] += YIELD
        elif move == "build":
            side["gold"] -= PRICE
            side["wood"] -= PRICE
            side["farms"] += 1
        else:
            side["x"] += 1 if move == "right" else -1
        self.ply += 1

    def outcome(self) -> Outcome | None:
        for number, side in enumerate(self.sides):
            if side["farms"] >= FARMS_TO_WIN:
                return Outcome.won_by(number, "three farms")
        return Outcome.drawn("winter came") if self.ply >= LAST_PLY else None

    def census(self) -> Census:
        return ValleyCensus(self)

    def _in_reach(self, x: int) -> list[str]:
        return [resource for resource, (at, _) in SOURCES.items() if abs(at - x) <= 1]


class ValleyCensus(Census):
    def __init__(self, valley: Valley) -> None:
        self._sides = valley.sides

    def board(self) -> Mapping[tuple[int, int], Unit]:
        board = {(x, 1): Unit(kind, None) for x, kind in SOURCES.values()}
        for number, side in enumerate(self._sides):
            board[side["x"], 2 * number] = Unit("peasant", number)
        return board

    def units(self, side: int) -> Mapping[str, int]:
        return {"peasant": 1, "farm": self._sides[side]["farms"]}  # Farms are off the board.

    def resource(self, side: int, name: str) -> int:
        return self._sides[side][name]

    def score(self, side: int) -> int:
        return self._sides[side]["farms"]


class Homestead(BoardGame):
    name = "homestead"
    summary = "Gather gold and wood, and build three farms."

    def start(self, seats: int, seed: int, position: str | None = None) -> Valley:
        return Valley(position or "3,0,0,0 3,0,0,0 0")

    def vocabulary(self) -> Vocabulary:
        return VOCABULARY

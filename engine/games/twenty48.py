"""2048: one seat slides tiles for a score, and chance adds a tile after each move.

A position is the rows from the top and the score, such as `0,0,2,0/0,0,0,0/0,4,0,0/0,0,0,0 0`.
It does not hold the seed, so it tells nothing of the next tile.
"""

import re
from random import Random

from referee import (
    BAD_MOVE_TEXT,
    BoardState,
    Cell,
    Census,
    ExplainedGame,
    InputError,
    MoveNote,
    Outcome,
    Picture,
    Piece,
    SoloGame,
    Unit,
    Vocabulary,
    illegal_move,
)

PLACES = [(x, y) for y in range(4) for x in range(4)]
CELLS = [Cell(f"{'abcd'[x]}{y + 1}", x, y, shade=1) for x, y in PLACES]
TILES = [2**power for power in range(1, 21)]
ROWS = [range(first, first + 4) for first in (0, 4, 8, 12)]
COLUMNS = [range(first, 16, 4) for first in range(4)]
# The lines of cells for each move. Tiles slide towards the start of their line.
LINES = {
    "up": COLUMNS,
    "down": [column[::-1] for column in COLUMNS],
    "left": ROWS,
    "right": [row[::-1] for row in ROWS],
}
ILLEGAL = {"nothing-moves": "no tile can slide or merge that way"}


def slide(tiles: list[int], move: str) -> tuple[list[int], list[int]]:
    """The tiles after a move, and the cells in which two of them merged."""
    after, merged = [0] * 16, []
    for line in LINES[move]:
        waiting = [tiles[at] for at in line if tiles[at]]
        for at in line:
            after[at] = waiting.pop(0) if waiting else 0
            if waiting and waiting[0] == after[at]:
                after[at] += waiting.pop(0)
                merged.append(at)
    return after, merged


class Tiles(BoardState):
    def __init__(self, seed: int, tiles: list[int], points: int) -> None:
        self.seed, self.tiles, self.points = seed, tiles, points

    def copy(self) -> "Tiles":
        return Tiles(self.seed, list(self.tiles), self.points)

    def sample(self, chance: Random) -> "Tiles":
        """The same board with other tiles to come, for a bot that averages over chance."""
        return Tiles(chance.getrandbits(64), list(self.tiles), self.points)

    def to_move(self) -> int:
        return 0

    def position(self) -> str:
        rows = "/".join(",".join(str(self.tiles[at]) for at in row) for row in ROWS)
        return f"{rows} {self.points}"

    def moves(self) -> list[str]:
        return [move for move in LINES if slide(self.tiles, move)[0] != self.tiles]

    def play(self, move: str) -> None:
        if move not in LINES:
            raise BAD_MOVE_TEXT.broken("A move is up, down, left or right.")
        tiles, merged = slide(self.tiles, move)
        if tiles == self.tiles:
            raise illegal_move(move, ILLEGAL["nothing-moves"], self.moves(), "nothing-moves")
        self.tiles = tiles
        self.points += sum(tiles[at] for at in merged)
        self.add_tile()

    def add_tile(self) -> None:
        # The sum grows with every tile, so each gets a generator of its own. Text is hashed to
        # seed it, so the tiles so far do not give the next one away.
        chance = Random(f"{self.seed} {sum(self.tiles)}")
        empty = [at for at, tile in enumerate(self.tiles) if not tile]
        at = empty[int(chance.random() * len(empty))]
        self.tiles[at] = 4 if chance.random() < 0.1 else 2

    def score(self, seat: int) -> int:
        return self.points

    def outcome(self) -> Outcome | None:
        return None if self.moves() else Outcome(f"no move is left; top tile {max(self.tiles)}")

    def evaluate(self, side: int) -> float:
        """Large tiles belong near the top left corner."""
        return sum(self.tiles[at] * 2 ** (6 - x - y) for at, (x, y) in enumerate(PLACES))

    def explain(self, move: str) -> MoveNote:
        tiles, merged = slide(self.tiles, move)
        made = ", ".join(str(tiles[at]) for at in merged)
        words = f"Slide {move}, making {made}" if made else f"Slide {move}"
        return MoveNote(words, {CELLS[at].name: "to" for at in merged})

    def picture(self, seat: int | None = None) -> Picture:
        held = zip(CELLS, self.tiles, strict=True)
        pieces = [Piece(cell.name, str(tile), "tile", None) for cell, tile in held if tile]
        return Picture(CELLS, pieces, caption=f"Score {self.points}", upright=True)

    def census(self) -> Census:
        return TileCensus(self)


class TileCensus(Census):
    def __init__(self, state: Tiles) -> None:
        self.state = state

    def board(self) -> dict[tuple[int, int], Unit]:
        held = zip(PLACES, self.state.tiles, strict=True)
        return {place: Unit(str(tile), 0) for place, tile in held if tile}

    def score(self, side: int) -> int:
        return self.state.points


class Twenty48(SoloGame, ExplainedGame):
    name = "2048"
    summary = "Slide and merge tiles, alone, for the highest score."
    illegal_reasons = ILLEGAL

    def how_to_play(self, seats: int) -> list[str]:
        return [
            "A move slides all the tiles up, down, left or right, as far as they go. It must "
            "change something.",
            "Two equal tiles that meet merge into one of twice the number, which you score.",
            "After each move, a 2 or (one time in ten) a 4 appears on an empty cell.",
            "The game ends when no move is left. Play for the highest score.",
        ]

    def start(self, seats: int, seed: int, position: str | None = None) -> Tiles:
        if position is None:
            state = Tiles(seed, [0] * 16, 0)
            state.add_tile()
            state.add_tile()
            return state
        row = "([0-9]{1,7},){3}[0-9]{1,7}"
        if re.fullmatch(f"({row}/){{3}}{row} [0-9]{{1,9}}", position.strip()):
            *tiles, points = map(int, re.findall("[0-9]+", position))
            if {0, *TILES}.issuperset(tiles):
                return Tiles(seed, tiles, points)
        raise InputError(
            "a position is 4 rows of tiles (0, 2, 4, 8, …) and the score, "
            "such as '0,0,2,0/0,0,0,0/0,4,0,0/0,0,0,0 0'"
        )

    def lowest_score(self, seats: int) -> int:
        return 0

    def vocabulary(self) -> Vocabulary:
        beside = {
            (x, y): [(a, b) for a, b in PLACES if abs(a - x) + abs(b - y) == 1] for x, y in PLACES
        }
        return Vocabulary(units=[str(tile) for tile in TILES], neighbours=beside)

"""Connect Four, as a game of your own: referee play examples/connect_four.py BOT BOT"""

import re

import referee
from referee import Cell, MoveNote, Outcome, Picture, Piece

COLUMNS, ROWS, DISCS = 7, 6, "xo"
LINES = [
    [(x + step * dx, y + step * dy) for step in range(4)]
    for x in range(COLUMNS)
    for y in range(ROWS)
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
    if x + 3 * dx < COLUMNS and 0 <= y + 3 * dy < ROWS
]
CELLS = [Cell(f"{x + 1},{y + 1}", x, -y, "circle") for x in range(COLUMNS) for y in range(ROWS)]


class Grid(referee.BoardState):
    def __init__(self, position: str) -> None:
        self.columns = position.split("/")  # Each column's discs, from the bottom up.

    def position(self) -> str:
        return "/".join(self.columns)

    def to_move(self) -> int:
        return len("".join(self.columns)) % 2

    def moves(self) -> list[str]:
        free = [str(x + 1) for x, column in enumerate(self.columns) if len(column) < ROWS]
        return [] if {"xxxx", "oooo"} & set(self.lines()) else free

    def play(self, move: str) -> None:
        if not re.fullmatch("[0-9]", move):
            raise referee.BAD_MOVE_TEXT.broken("A move is the number of a column, such as 4.")
        if move not in self.moves():
            raise referee.illegal_move(move, "there is no room in such a column", self.moves())
        self.columns[int(move) - 1] += DISCS[self.to_move()]

    def outcome(self) -> Outcome | None:
        for side, disc in enumerate(DISCS):
            if disc * 4 in self.lines():
                return Outcome.won_by(side, "four in a row")
        return None if self.moves() else Outcome.drawn("the grid is full")

    def evaluate(self, side: int) -> float:
        mine, theirs, lines = DISCS[side], DISCS[1 - side], self.lines()
        return lines.count(mine * 2) + 4 * lines.count(mine * 3) - 20 * lines.count(theirs * 3)

    def lines(self) -> list[str]:
        return ["".join(self.columns[x][y : y + 1] for x, y in line) for line in LINES]

    def explain(self, move: str) -> MoveNote:
        cell = f"{move},{len(self.columns[int(move) - 1]) + 1}"
        return MoveNote(f"Drop a disc in column {move}", {cell: "to"}, [cell])

    def picture(self, seat: int | None = None) -> Picture:
        discs = [(x, y, d) for x, column in enumerate(self.columns) for y, d in enumerate(column)]
        pieces = [Piece(f"{x + 1},{y + 1}", d, "disc", DISCS.index(d)) for x, y, d in discs]
        return Picture(CELLS, pieces, side_names=["Crosses", "Noughts"])


class ConnectFour(referee.BoardGame):
    name = "connect-four"
    summary = "Drop discs into columns; four in a row wins."

    def start(self, seats: int, seed: int, position: str | None = None) -> Grid:
        if position is not None and not re.fullmatch("([xo]{0,6}/){6}[xo]{0,6}", position):
            raise referee.InputError("a position is 7 columns of x and o, such as //x/ox///")
        return Grid(position or "//////")

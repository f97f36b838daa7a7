"""Noughts and crosses, to turn into a game of your own. README.md says how."""

import re

import referee
from referee import Cell, MoveNote, Option, Outcome, Picture, Piece

MARKS, EMPTY = "xo", "."


class Grid(referee.BoardState):
    """One match in progress. It changes in place."""

    def __init__(self, size: int, position: str) -> None:
        self.size = size
        self.marks = {
            f"{'abcde'[index % size]}{index // size + 1}": mark
            for index, mark in enumerate(position)
        }

    def position(self) -> str:
        """One line that bots are sent, and that `start` reads back."""
        return "".join(self.marks.values())

    def to_move(self) -> int:
        """The seat whose turn it is, from 0."""
        return (len(self.marks) - self.position().count(EMPTY)) % 2

    def moves(self) -> list[str]:
        """The legal moves in a fixed order, each without spaces."""
        return [] if self.outcome() else [c for c, mark in self.marks.items() if mark == EMPTY]

    def play(self, move: str) -> None:
        """A bot may send any text, so check all of it before changing anything."""
        if not re.fullmatch("[a-z][0-9]", move):
            raise referee.BAD_MOVE_TEXT.broken("A move is a column and a row, such as b2.")
        if move not in self.moves():
            raise referee.illegal_move(move, "that is not an empty cell", self.moves())
        self.marks[move] = MARKS[self.to_move()]

    def outcome(self) -> Outcome | None:
        """None while the game goes on."""
        for side, mark in enumerate(MARKS):
            if mark * self.size in self.lines():
                return Outcome.won_by(side, "a full line")
        return None if EMPTY in self.position() else Outcome.drawn("the grid is full")

    def lines(self) -> list[str]:
        text, size = self.position(), self.size
        rows = [text[start : start + size] for start in range(0, len(text), size)]
        columns = [text[start::size] for start in range(size)]
        return [*rows, *columns, text[:: size + 1], text[size - 1 : -1 : size - 1]]

    # The other methods may be left out.

    def evaluate(self, side: int) -> float:
        """How good the position is for a side. `builtin:greedy` plays by it."""
        mine, theirs = MARKS[side], MARKS[1 - side]
        hopes = sum(line.count(mine) for line in self.lines() if theirs not in line)
        return hopes - sum(9 ** line.count(theirs) for line in self.lines() if mine not in line)

    def picture(self, seat: int | None = None) -> Picture:
        """What replays show, and what a person plays on."""
        cells = [Cell(name, i % self.size, i // self.size) for i, name in enumerate(self.marks)]
        marked = [(name, mark) for name, mark in self.marks.items() if mark != EMPTY]
        pieces = [Piece(name, mark, "mark", MARKS.index(mark)) for name, mark in marked]
        return Picture(cells, pieces, side_names=["Crosses", "Noughts"])

    def explain(self, move: str) -> MoveNote:
        """A legal move in words, with the cells to light up and the cells to click."""
        return MoveNote(f"Mark {move}", marks={move: "to"}, clicks=[move])


class MyGame(referee.ExplainedGame):
    """The rules. One instance serves many matches, so it keeps nothing of any."""

    name = "my-game"
    summary = "Take turns to mark a cell; a full line wins."
    options = (Option("size", 3, "The cells on each side of the grid.", low=3, high=5),)

    def how_to_play(self, seats: int) -> list[str]:
        """A few lines for a newcomer, which replays and a person's seat show."""
        return [
            "Crosses and Noughts take turns to mark an empty cell, Crosses first.",
            f"{self.settings['size']} of your marks in a row, a column or a diagonal win.",
            "If the grid fills up before that, it is a draw.",
        ]

    def start(self, seats: int, seed: int, position: str | None = None) -> Grid:
        """If your game has luck, take all of it from `random.Random(seed)`."""
        size = self.settings["size"]
        if position is None:
            return Grid(size, EMPTY * size * size)
        if len(position) != size * size or set(position) - {EMPTY, *MARKS}:
            raise referee.InputError(f"a position is {size * size} of x, o and ., row by row")
        return Grid(size, position)

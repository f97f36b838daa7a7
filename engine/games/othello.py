"""Othello: two seats take turns, and nothing is hidden.

A position is the rows from 1 to 8 (`x` black, `o` white, `.` empty), then the side to move.
"""

import re
from itertools import product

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
    Unit,
    Vocabulary,
    illegal_move,
)

DISCS, SIDES = "xo", ("Black", "White")
START = "......../......../......../...ox.../...xo.../......../......../........ x"
ILLEGAL = {
    "game-over": "the game is over",
    "needless-pass": "a player who can place a disc may not pass",
    "occupied": "the square is taken",
    "no-flip": "the disc would flip nothing",
}

NAMES = {(x, y): f"{'abcdefgh'[x]}{y + 1}" for y in range(8) for x in range(8)}
PLACES = {name: place for place, name in NAMES.items()}
# From each square, the squares up to the edge in each direction.
RAYS = {
    name: [
        [NAMES[place] for n in range(1, 8) if (place := (x + n * dx, y + n * dy)) in NAMES]
        for dx, dy in product((-1, 0, 1), repeat=2)
        if dx or dy
    ]
    for (x, y), name in NAMES.items()
}
# A corner is never flipped, and the squares beside it give it away.
QUARTER = ((60, -4, 8, 6), (-4, -10, 0, 0), (8, 0, 2, 1), (6, 0, 1, 1))
WORTH = {name: QUARTER[min(y, 7 - y)][min(x, 7 - x)] for (x, y), name in NAMES.items()}


class Discs(BoardState):
    def __init__(self, owners: dict[str, int], side: int) -> None:
        self.owners, self.side = owners, side  # The side of the disc on each taken square.
        self.flipped = [0, 0]  # By each side, for triggers.

    def copy(self) -> "Discs":
        twin = Discs(dict(self.owners), self.side)
        twin.flipped = list(self.flipped)
        return twin

    def to_move(self) -> int:
        return self.side

    def position(self) -> str:
        text = "".join(DISCS[self.owners[name]] if name in self.owners else "." for name in PLACES)
        return f"{'/'.join(text[at : at + 8] for at in range(0, 64, 8))} {DISCS[self.side]}"

    def flips(self, square: str, side: int) -> list[str]:
        """The discs that this side would flip by placing one on an empty square."""
        found = []
        for ray in RAYS[square]:
            for length, name in enumerate(ray):
                if self.owners.get(name) != 1 - side:
                    if name in self.owners:
                        found += ray[:length]
                    break
        return found

    def placings(self, side: int) -> list[str]:
        return [name for name in PLACES if name not in self.owners and self.flips(name, side)]

    def moves(self) -> list[str]:
        return self.placings(self.side) or (["pass"] if self.placings(1 - self.side) else [])

    def play(self, move: str) -> None:
        if move != "pass" and move not in PLACES:
            raise BAD_MOVE_TEXT.broken("A move is a square from a1 to h8, such as d3, or pass.")
        if reason := self.objection(move):
            raise illegal_move(move, ILLEGAL[reason], self.moves(), reason)
        if move != "pass":
            flips = self.flips(move, self.side)
            self.owners |= dict.fromkeys([move, *flips], self.side)
            self.flipped[self.side] += len(flips)
        self.side = 1 - self.side

    def objection(self, move: str) -> str | None:
        """The key in ILLEGAL of what is wrong with the move, if anything."""
        if move == "pass":
            if self.placings(self.side):
                return "needless-pass"
            return None if self.placings(1 - self.side) else "game-over"
        if move in self.owners:
            return "occupied"
        return None if self.flips(move, self.side) else "no-flip"

    def score(self, seat: int) -> int:
        return list(self.owners.values()).count(seat)

    def outcome(self) -> Outcome | None:
        if self.moves():
            return None
        black, white = self.score(0), self.score(1)
        if black == white:
            return Outcome.drawn(f"{black} discs each")
        reason = f"{max(black, white)} discs to {min(black, white)}"
        return Outcome.won_by(0 if black > white else 1, reason)

    def evaluate(self, side: int) -> float:
        """The worth of the squares held, less what the other side's best reply would take."""
        held = sum(WORTH[name] * (1 if by == side else -1) for name, by in self.owners.items())
        replies = [
            WORTH[reply] + 2 * sum(WORTH[name] for name in self.flips(reply, 1 - side))
            for reply in self.placings(1 - side)
        ]
        return held - max(replies, default=0) - len(replies)

    def explain(self, move: str) -> MoveNote:
        if move == "pass":
            return MoveNote("Pass")
        flips = self.flips(move, self.side)
        words = f"Place a disc on {move}, flipping {', '.join(sorted(flips))}"
        return MoveNote(words, {**dict.fromkeys(flips, "path"), move: "to"}, [move])

    def picture(self, seat: int | None = None) -> Picture:
        cells = [Cell(name, x, y) for (x, y), name in NAMES.items()]
        pieces = [Piece(name, "●○"[side], "disc", side) for name, side in self.owners.items()]
        caption = f"Black {self.score(0)}, White {self.score(1)}"
        return Picture(cells, pieces, caption=caption, side_names=SIDES)

    def census(self) -> Census:
        return DiscCensus(self)


class DiscCensus(Census):
    def __init__(self, discs: Discs) -> None:
        self.discs = discs

    def board(self) -> dict[tuple[int, int], Unit]:
        return {PLACES[name]: Unit("disc", side) for name, side in self.discs.owners.items()}

    def score(self, side: int) -> int:
        return self.discs.score(side)

    def kills(self, side: int) -> dict[str, int]:
        return {"disc": self.discs.flipped[side]}

    def deaths(self, side: int) -> dict[str, int]:
        return self.kills(1 - side)


class Othello(ExplainedGame):
    name = "othello"
    summary = "Flip the other side's discs by enclosing them; the most discs win."
    illegal_reasons = ILLEGAL

    def how_to_play(self, seats: int) -> list[str]:
        return [
            "Black and White take turns to place a disc, Black first.",
            "A disc must enclose a straight line of the other side's discs between itself and one "
            "of your own. Every line that it encloses, in any direction, flips to your colour.",
            "If you cannot place a disc, you pass. When neither side can, the most discs win.",
        ]

    def start(self, seats: int, seed: int, position: str | None = None) -> Discs:
        text = START if position is None else position.strip()
        if not re.fullmatch("([xo.]{8}/){7}[xo.]{8} [xo]", text):
            raise InputError(f"a position is 8 rows and the side to move, such as '{START}'")
        squares = zip(PLACES, text[:-2].replace("/", ""), strict=True)
        owners = {name: DISCS.index(disc) for name, disc in squares if disc != "."}
        return Discs(owners, DISCS.index(text[-1]))

    def vocabulary(self) -> Vocabulary:
        around = {PLACES[name]: [PLACES[ray[0]] for ray in RAYS[name] if ray] for name in PLACES}
        return Vocabulary(units=["disc"], neighbours=around)

"""Tron: two to four light cycles move at once, and each leaves a wall behind it.

A position is the rows from the top. `A` to `D` are the cycles of seats 0 to 3, `a` to `d` their
walls, and `.` is empty. A cycle that has crashed is a wall.
"""

import re
from collections import Counter
from collections.abc import Mapping
from random import Random
from string import ascii_lowercase

from referee import (
    BAD_MOVE_TEXT,
    Cell,
    Census,
    ExplainedGame,
    InputError,
    MoveNote,
    Option,
    Outcome,
    Picture,
    Piece,
    SimultaneousState,
    Unit,
    Vocabulary,
    illegal_move,
)

Place = tuple[int, int]  # x and y, from the top left.

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
COLOURS = ("Red", "Blue", "Green", "Purple")
ILLEGAL = {"game-over": "the game is over"}


def name_of(place: Place) -> str:
    return f"{ascii_lowercase[place[0]]}{place[1] + 1}"


def places(size: int) -> list[Place]:
    return [(x, y) for y in range(size) for x in range(size)]


def around(place: Place) -> dict[str, Place]:
    return {move: (place[0] + dx, place[1] + dy) for move, (dx, dy) in STEPS.items()}


class Arena(SimultaneousState):
    def __init__(self, size: int, taken: dict[Place, int], cycles: dict[int, Place]) -> None:
        self.size = size
        self.taken = taken  # The seat whose wall or cycle is on each place.
        self.cycles = cycles  # By seat, for those that have not crashed.

    def copy(self) -> "Arena":
        return Arena(self.size, dict(self.taken), dict(self.cycles))

    def position(self) -> str:
        letters = {place: "abcd"[seat] for place, seat in self.taken.items()}
        letters |= {place: "ABCD"[seat] for seat, place in self.cycles.items()}
        span = range(self.size)
        return "/".join("".join(letters.get((x, y), ".") for x in span) for y in span)

    def is_free(self, place: Place) -> bool:
        return place not in self.taken and min(place) >= 0 and max(place) < self.size

    def seats_to_move(self) -> list[int]:
        return sorted(self.cycles)

    def moves_for(self, seat: int) -> list[str]:
        return [] if self.outcome() else list(STEPS)  # A crash is legal.

    def check_move(self, seat: int, move: str) -> None:
        if move not in STEPS:
            raise BAD_MOVE_TEXT.broken("A move is up, down, left or right.")
        if self.outcome():
            raise illegal_move(move, ILLEGAL["game-over"], [], "game-over")

    def play_step(self, moves: Mapping[int, str]) -> None:
        aims = {seat: around(self.cycles[seat])[move] for seat, move in moves.items()}
        crowd = Counter(aims.values())
        self.cycles = {seat: to for seat, to in aims.items() if self.is_free(to) and crowd[to] == 1}
        self.taken |= {place: seat for seat, place in self.cycles.items()}

    def remove(self, seat: int) -> None:
        del self.cycles[seat]

    def is_out(self, seat: int) -> bool:
        return seat not in self.cycles

    def outcome(self) -> Outcome | None:
        if not self.cycles:
            return Outcome.drawn("the last cycles crashed together")
        if len(self.cycles) == 1:
            return Outcome.won_by(min(self.cycles), "every other cycle crashed")
        return None

    def greedy_move_for(self, seat: int, side: int, chance: Random) -> str:
        """Heads for the most room, and avoids a cell that another cycle could enter too."""
        others = [place for other, place in self.cycles.items() if other != seat]
        contested = {place for cycle in others for place in around(cycle).values()}
        aims = around(self.cycles[seat])
        worth = {move: self.room(to) / (4 if to in contested else 1) for move, to in aims.items()}
        return chance.choice([move for move in worth if worth[move] == max(worth.values())])

    def room(self, start: Place) -> int:
        """How many free cells can be reached through this one."""
        found: set[Place] = set()
        edge = {start}
        while edge := set(filter(self.is_free, edge - found)):
            found |= edge
            edge = {place for each in edge for place in around(each).values()}
        return len(found)

    def explain_for(self, seat: int, move: str) -> MoveNote:
        here = self.cycles[seat]
        to = around(here)[move]
        if not self.is_free(to):
            return MoveNote(f"Go {move}, and crash", {name_of(here): "hit"})
        return MoveNote(f"Go {move} to {name_of(to)}", {name_of(to): "to"}, [name_of(to)])

    def picture(self, seat: int | None = None) -> Picture:
        cells = [Cell(name_of(place), *place) for place in places(self.size)]
        pieces = {at: Piece(name_of(at), "■", "wall", side) for at, side in self.taken.items()}
        for side, at in self.cycles.items():
            pieces[at] = Piece(name_of(at), "ABCD"[side], "cycle", side)
        return Picture(cells, list(pieces.values()), side_names=COLOURS, upright=True)

    def census(self) -> Census:
        return ArenaCensus(self)


class ArenaCensus(Census):
    def __init__(self, arena: Arena) -> None:
        self.arena = arena

    def board(self) -> dict[Place, Unit]:
        walls = {place: Unit("wall", seat) for place, seat in self.arena.taken.items()}
        return walls | {place: Unit("cycle", seat) for seat, place in self.arena.cycles.items()}


class Tron(ExplainedGame):
    name = "tron"
    summary = "Light cycles move at once and leave walls; the last one riding wins."
    seats = (2, 3, 4)
    options = (Option("size", 13, "The width and height of the arena.", low=4, high=26),)
    illegal_reasons = ILLEGAL

    def how_to_play(self, seats: int) -> list[str]:
        return [
            "Each player rides a cycle, shown by a letter. In each step all choose at once, "
            "unseen, to go one cell up, down, left or right.",
            "A cycle leaves a wall on every cell that it has been on.",
            "You crash if you ride into a wall, a cycle or the edge, or onto the cell that another "
            "cycle enters in the same step.",
            "The last cycle riding wins. If the last ones crash together, they draw.",
        ]

    def start(self, seats: int, seed: int, position: str | None = None) -> Arena:
        size = self.settings["size"]
        if position is not None:
            return self.read(position.strip(), size, seats)
        # The seed picks a cell in one quarter, and the others start where it turns to.
        chance, last = Random(seed), size - 1
        x, y = (int(chance.random() * (size // 2)) for _ in "xy")
        starts = [(x, y), (last - x, last - y), (last - y, x), (y, last - x)][:seats]
        return Arena(size, {at: seat for seat, at in enumerate(starts)}, dict(enumerate(starts)))

    def read(self, text: str, size: int, seats: int) -> Arena:
        letters = "abcd"[:seats] + "ABCD"[:seats]
        row = f"[.{letters}]{{{size}}}"
        if not re.fullmatch(f"({row}/){{{size - 1}}}{row}", text):
            raise InputError(f"a position is {size} rows of {size} of '.{letters}', joined by '/'")
        if any(text.count(cycle) > 1 for cycle in "ABCD"):
            raise InputError("a seat has only one cycle; write its walls in small letters")
        rows = enumerate(text.split("/"))
        held = {(x, y): each for y, line in rows for x, each in enumerate(line) if each != "."}
        taken = {place: "abcd".index(letter.lower()) for place, letter in held.items()}
        return Arena(size, taken, {taken[at]: at for at in held if held[at].isupper()})

    def vocabulary(self) -> Vocabulary:
        inside = dict.fromkeys(places(self.settings["size"]))
        beside = {at: [to for to in around(at).values() if to in inside] for at in inside}
        return Vocabulary(units=["cycle"], buildings=["wall"], neighbours=beside)

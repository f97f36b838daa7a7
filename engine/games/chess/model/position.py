"""A position, and what a move does to the board. Once shared, a position never changes."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from referee.engine.game import Outcome
from referee.engine.games.chess.model.bits import squares_of
from referee.engine.games.chess.model.men import EMPTY, FIRST_MAN, Man
from referee.engine.games.chess.model.variant import Variant


class Move(NamedTuple):
    origin: int
    target: int  # The square that its text names.
    landing: int  # Where the man ends up.
    victims: int = 0
    trail: int = 0  # The squares on which it may be taken in passing.
    becomes: int = 0
    stops: tuple[int, ...] = ()  # The landings of a capture chain, but for the last.
    rook: tuple[int, int] | None = None  # In castling: from and to.
    shared: int | None = None  # Where the piece that both sides move is put.


class Position:
    __slots__ = (
        "armies",
        "castling",
        "cells",
        "left",
        "number",
        "occupied",
        "out",
        "passer",
        "passing",
        "pieces",
        "quiet",
        "side",
        "variant",
        "verdict",
    )

    def __init__(self, variant: Variant, cells: bytes) -> None:
        self.variant = variant
        self.cells = bytearray(cells)  # A code for each square.
        self.pieces = [0] * (FIRST_MAN + len(variant.men))  # Squares by code.
        self.armies = [0] * (len(variant.sides) + 1)  # Squares by side, the neutral ones last.
        self.occupied = 0
        self.side = 0
        self.left = 1  # Moves left in this turn.
        self.castling = 0  # The squares of the kings and rooks that may still castle.
        self.passing = 0  # Where the man on `passer` can be taken in passing.
        self.passer = 0
        self.quiet = 0  # Plies since a capture or a pawn's move.
        self.number = 1
        self.out: tuple[int, ...] = ()  # The sides that have left, first one first.
        self.verdict: Outcome | None = None  # Set when one of the variant's own rules has ended it.
        for square, code in enumerate(cells):
            if code >= FIRST_MAN:
                self.put(square, code)

    def copy(self) -> "Position":
        """The same position, less any right to capture in passing and any verdict."""
        new = Position.__new__(Position)
        new.variant = self.variant
        new.cells = self.cells[:]
        new.pieces = self.pieces[:]
        new.armies = self.armies[:]
        new.occupied = self.occupied
        new.side = self.side
        new.left = self.left
        new.castling = self.castling
        new.passing = new.passer = 0
        new.quiet = self.quiet
        new.number = self.number
        new.out = self.out
        new.verdict = None
        return new

    def identity(self) -> Hashable:
        """What repetition compares: all that a FEN says, but for its two counters."""
        passing = self.passing and (self.passing, self.passer)
        return bytes(self.cells), self.side, self.left, self.castling, passing, self.out

    def man(self, square: int) -> Man:
        return self.variant.men[self.cells[square]]

    def piece_on(self, square: int) -> str:
        """In words, whatever makes this square not empty."""
        name = self.variant.board.names[square]
        if not self.occupied >> square & 1:
            return f"the hole at {name}"
        return f"the {self.man(square).kind.name} on {name}"

    def where(self, codes: Iterable[int]) -> int:
        squares = 0
        for code in codes:
            squares |= self.pieces[code]
        return squares

    def material(self, side: int) -> float:
        men = self.variant.men.values()
        return sum(m.kind.value * self.pieces[m.code].bit_count() for m in men if m.side == side)

    def playing(self) -> list[int]:
        return [side for side in range(len(self.variant.sides)) if side not in self.out]

    def put(self, square: int, code: int) -> None:
        bit = 1 << square
        self.cells[square] = code
        self.pieces[code] |= bit
        self.armies[self.variant.men[code].side] |= bit
        self.occupied |= bit

    def lift(self, square: int) -> int:
        bit, code = 1 << square, self.cells[square]
        self.cells[square] = EMPTY
        self.pieces[code] ^= bit
        self.armies[self.variant.men[code].side] ^= bit
        self.occupied ^= bit
        return code

    def moved(self, move: Move) -> "Position":
        """The board after the move, with the turn not yet passed on."""
        origin, _, landing, victims, _, becomes, stops, rook, shared = move
        new = self.copy()
        code = self.cells[origin]
        man = self.variant.men[code]
        if victims:
            for square in squares_of(victims):
                new.lift(square)
        if rook or becomes:
            new.lift(origin)
            if rook:
                new.put(rook[1], new.lift(rook[0]))
            new.put(landing, becomes or code)
        else:  # The same as lifting it and putting it down, in half the time.
            both = 1 << origin ^ 1 << landing
            new.cells[origin] = EMPTY
            new.cells[landing] = code
            new.pieces[code] ^= both
            new.armies[man.side] ^= both
            new.occupied ^= both
        if shared is not None:
            new.place_shared(shared)
        new.quiet = 0 if victims or man.kind.pawn else self.quiet + 1
        if self.castling:
            stayed = landing == origin and not (becomes or stops or rook)
            if disturbed := self.castling & (victims if stayed else victims | 1 << origin):
                new.castling = self._rights_without(disturbed)
        return new

    def place_shared(self, square: int) -> None:
        code = self.variant.turn.shared
        if self.pieces[code]:
            self.lift(self.pieces[code].bit_length() - 1)
        self.put(square, code)

    def _rights_without(self, disturbed: int) -> int:
        rights = 0
        for side in (0, 1):
            own = self.castling & self.armies[side] & ~disturbed
            king = own & self.pieces[self.variant.kings[side]]
            if king and own != king:
                rights |= own
        return rights

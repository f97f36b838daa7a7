"""How a piece moves, before it is given a board and an owner. Every notation is read into this."""

from typing import Any, NamedTuple

from referee.engine.games.chess.model.geometry import Region, Vector

UNLIMITED = 1000  # More steps than any board has squares.

DISPLACE, RANGE, OVERTAKE = CAPTURES = ("displace", "range", "overtake")


class Term(NamedTuple):
    """A leap, repeated from `least` to `most` times in a line.

    A hopper (`beyond` above 0) must meet a piece within that distance, and lands at most
    `beyond` steps behind it, and at most `whole` steps from where it began.
    """

    leap: Vector
    directions: tuple[str, ...] = ()  # Betza's, as pairs: `ff`, `fs`, `rh`. Empty: all.
    least: int = 1
    most: int = 1
    beyond: int = 0
    whole: int = UNLIMITED
    blockable: bool = False
    moves: bool = True
    captures: bool = True
    initial: bool = False
    in_passing: bool = False
    compound: bool = False  # Half of a K or Q, where a pair such as `fs` is one direction.

    def as_blockable(self) -> "Term":
        """As a leap that pieces in its way stop. A straight one is a slide of fixed length."""
        long, short = self.leap
        if self.most == 1 and short in (0, long):
            return self._replace(leap=(1, short // long), least=long, most=long)
        return self._replace(blockable=True)


class Pattern(NamedTuple):
    """Legs made one after another, each a choice of terms, and the conditions on the whole."""

    legs: tuple[tuple[Term, ...], ...]
    exhaustive: bool = True
    outward: bool = False
    repeat: bool = False
    capture: str | None = None  # None leaves it to the piece.
    over: tuple[str, ...] = ()  # What a hopper may hop: `enemy`, `friend` or letters. Empty: all.
    passable: bool | None = None  # Whether the mover can be taken on the squares it crossed.
    origins: Region | None = None
    targets: Region | None = None
    relayed_by: str | None = None

    def terms(self) -> list[Term]:
        return [term for leg in self.legs for term in leg]

    def with_terms(self, **changes: Any) -> "Pattern":
        legs = tuple(tuple(term._replace(**changes) for term in leg) for leg in self.legs)
        return self._replace(legs=legs)

"""A kind of piece as the file describes it, and a *man*: that kind in one side's hands."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from referee.engine.games.chess.model.bits import EVERYWHERE, Lazy
from referee.engine.games.chess.model.geometry import Board, Region
from referee.engine.games.chess.model.patterns import DISPLACE, OVERTAKE, Pattern
from referee.engine.games.chess.model.reach import Movement, Tables, Way, strides_of, tables_for

# What a position holds for a square without a man. Men's codes follow.
EMPTY, HOLE, ROW_END, NO_CELL, FIRST_MAN = range(5)
BLANKS = {EMPTY: ".", HOLE: "*", ROW_END: "/", NO_CELL: ""}  # As a FEN spells them.

Codes = Mapping[tuple[str, int], int]  # By letter and side. Neutral is the side after the last.


def with_article(name: str) -> str:
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def any_of(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} or {last}" if most else last


class Mutation(NamedTuple):
    to: tuple[str, ...]
    region: Region | None  # None: on capturing.
    optional: bool


class PieceType(NamedTuple):
    letter: str
    name: str
    glyph: str
    value: float
    patterns: tuple[Pattern, ...]
    initial: Region
    facings: tuple[int, ...]  # By side, in degrees.
    mutations: tuple[Mutation, ...]
    cannot_take: tuple[str, ...]
    custodial: int  # On how many sides it must enclose an enemy, or 0.
    royal: bool
    iron: bool
    neutral: bool
    pawn: bool
    paralysis: bool


class Threats(NamedTuple):
    """Who could capture a man on one square."""

    # An enemy's code, where it would have to stand, and from there the paths that must be clear.
    lanes: tuple[tuple[int, int, dict[int, list[int]]], ...]
    # An enemy's code and where it would have to stand, when only trying its moves will tell.
    # One that captures by enclosing may also come from anywhere else.
    suspects: tuple[tuple[int, int], ...]


class Man:
    """Its tables are built a square at a time, as play first needs them."""

    def __init__(self, kind: PieceType, side: int, board: Board, codes: Codes) -> None:
        self.kind, self.side, self._board = kind, side, board
        self.code = codes[kind.letter, side]
        self.movements = [self._movement(pattern, codes) for pattern in kind.patterns]
        tabled = [m for m in self.movements if m.is_lines and m.pattern.capture == DISPLACE]
        self.untabled = [movement for movement in self.movements if movement not in tabled]
        self._ways = ways = [way for movement in tabled for way in movement.legs[0]]
        self.tables: list[Tables] = [()] * board.size
        self.takes_as_it_moves = all(way.term.moves and way.term.captures for way in ways)
        self.passers = list(filter(_takes_in_passing, self.movements))
        self.passable = [way for movement in self.movements for way in self._passable(movement)]
        self.trails: Lazy[int, dict[int, int]] = Lazy(self._trails)
        self.sources: Lazy[int, int] = Lazy(partial(self._sources, self.movements))
        self.passing_sources: Lazy[int, int] = Lazy(partial(self._sources, self.passers))
        self.jumpable: Lazy[int, int] = Lazy(self._jumpable)
        self.threats: Lazy[int, Threats] = Lazy(self._threats)
        self.mutations = [
            (mutation, [codes[letter, side] for letter in mutation.to])
            for mutation in kind.mutations
        ]
        self.mutates_on = 0  # Where a move of its may end in a mutation.
        for mutation in kind.mutations:
            self.mutates_on |= self._mask(mutation.region)
        hops = any(way.term.beyond and way.term.captures for way in ways)
        winding = any(_captures(movement) and not _walks(movement) for movement in self.untabled)
        self.armed = bool(kind.custodial) or any(map(_captures, self.movements))
        # Whether a clear path is not all that its captures need.
        self.indirect = bool(hops or winding or kind.custodial or kind.paralysis)
        # Whether its tables hold all its moves whenever it has no enemy to jump.
        self.only_jumps = all(movement.pattern.capture == OVERTAKE for movement in self.untabled)
        self.plain = not (self.untabled or kind.custodial or kind.paralysis)
        self.spared: Sequence[int] = ()  # The codes of the enemies that it cannot take.
        self.attackers: Sequence[Man] = ()
        self.rivals: Sequence[Man] = ()  # The enemies of its own kind.

    def meet(self, men: Sequence["Man"]) -> None:
        """Settles who can take whom, once all the men exist."""
        enemies = [man for man in men if man.side != self.side and not man.kind.neutral]
        self.spared = [man.code for man in enemies if not self.can_take(man)]
        self.attackers = [man for man in enemies if man.armed and man.can_take(self)]
        self.rivals = [man for man in enemies if man.kind is self.kind]
        self.plain = self.plain and not self.spared

    def can_take(self, enemy: "Man") -> bool:
        kind = enemy.kind
        return not (kind.iron or kind.neutral or kind.letter in self.kind.cannot_take)

    def reach(self, square: int, occupied: int) -> int:
        """The reach of the patterns that its tables hold."""
        reach = 0
        for mask, table, fill in self.tables[square] or self.tables_at(square):
            try:
                reach |= table[occupied & mask]
            except KeyError:
                reach |= fill(occupied & mask)
        return reach

    def tables_at(self, square: int) -> Tables:
        tables = self.tables[square] = tables_for(self._board, self._ways, square)
        return tables

    def _mask(self, region: Region | None) -> int:
        return region.masks[self.side] if region else EVERYWHERE

    def _movement(self, pattern: Pattern, codes: Codes) -> Movement:
        origins, targets = self._mask(pattern.origins), self._mask(pattern.targets)
        starts = origins if len(pattern.legs) == 1 and not pattern.repeat else EVERYWHERE
        initial = starts & self._mask(self.kind.initial)
        legs = tuple(
            tuple(
                Way(stride, term, initial if term.initial else starts, targets)
                for term in leg
                for stride in strides_of(term, self._board, self.kind.facings[self.side])
            )
            for leg in pattern.legs
        )
        neutral = len(self.kind.facings) - 1
        screens = tuple(
            code
            for (letter, side), code in codes.items()
            if letter in pattern.over
            or ("friend" in pattern.over and side == self.side)
            or ("enemy" in pattern.over and side not in (self.side, neutral))
        )
        relay = codes[pattern.relayed_by, self.side] if pattern.relayed_by else 0
        return Movement(pattern, legs, origins, targets, screens, relay)

    def _passable(self, movement: Movement) -> list[Way]:
        """Unless the file says, a man that captures in passing exposes its own initial moves."""
        said = movement.pattern.passable
        return [
            way
            for way in movement.direct_ways
            if way.term.moves and not way.term.beyond
            if (way.term.initial and bool(self.passers) if said is None else said)
        ]

    def _trails(self, origin: int) -> dict[int, int]:
        return {
            bit.bit_length() - 1: path
            for way in self.passable
            for bit, path in way.paths(self._board, origin).items()
            if path
        }

    def _jumpable(self, origin: int) -> int:
        """The squares on which an enemy could be the first victim of an overtake."""
        found = 0
        for movement in self.movements:
            for way in movement.legs[0] if movement.pattern.capture == OVERTAKE else ():
                for bit, _ in self._board.rays[origin, way.stride][:-1][: way.term.most]:
                    found |= bit
        return found

    def _sources(self, movements: Sequence[Movement], square: int) -> int:
        found = 0
        for movement in movements:
            found |= movement.sources(self._board, square)
        return found

    def _threats(self, square: int) -> Threats:
        lanes, suspects = [], []
        for man in self.attackers:
            if man.indirect:
                suspects.append((man.code, man.sources[square]))
            elif routes := man._routes(square):
                lanes.append((man.code, sum(routes), routes))
        return Threats(tuple(lanes), tuple(suspects))

    def _routes(self, square: int) -> dict[int, list[int]]:
        routes: dict[int, list[int]] = {}
        for movement in filter(_captures, self.movements):
            for way in movement.legs[0]:
                for origin in way.behind(self._board, square) if way.term.captures else ():
                    path = way.paths(self._board, origin).get(1 << square)
                    if path is not None:
                        routes.setdefault(1 << origin, []).append(path)
        return routes


def _takes_in_passing(movement: Movement) -> bool:
    return any(way.term.in_passing for way in movement.ways)


def _captures(movement: Movement) -> bool:
    overtakes = movement.pattern.capture == OVERTAKE
    return overtakes or any(way.term.captures for way in movement.ways)


def _walks(movement: Movement) -> bool:
    return movement.is_lines and not any(way.term.beyond for way in movement.legs[0])

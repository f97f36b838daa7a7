"""Patterns laid on a board: where a piece can get to, given only which squares are occupied.

A *reach* is two sets in one integer: the squares that the piece may move to if they are empty,
and, shifted up by the board's size, those on which it may capture.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import compress, islice
from typing import NamedTuple

from referee.engine.games.chess.model.bits import EVERYWHERE, mask_of, squares_of
from referee.engine.games.chess.model.geometry import Board, Ray, Stride, Vector
from referee.engine.games.chess.model.patterns import OVERTAKE, Pattern, Term

_TABLE_BITS = 8  # Lines share a table while no more than this many squares can block them.

# For each group of lines: the squares that matter, the reach for each set of them that has been
# met, and how to work out and add another. Plain dicts and lists, since those are fastest to read.
Tables = tuple[tuple[int, dict[int, int], Callable[[int], int]], ...]
# Where a piece may stand between legs, by the way it came if that matters.
_Standing = dict[Vector | None, int]

_SIGNS = {"f": (1,), "b": (-1,), "v": (1, -1), "r": (1,), "l": (-1,), "s": (1, -1)}
_VERTICAL = "fbv"


class Way(NamedTuple):
    """One term in one direction."""

    stride: Stride
    term: Term
    origins: int
    targets: int

    def behind(self, board: Board, square: int) -> Iterable[int]:
        """The squares from which this way leads to `square` on an empty board without holes."""
        x, y = self.stride.vector
        steps = min(self.term.most + self.term.beyond, self.term.whole)
        return islice(board.line(square, (-x, -y)), steps)

    def paths(self, board: Board, origin: int) -> dict[int, int]:
        """For a way that does not hop: each landing's bit, and the squares that must be empty."""
        found, path = {}, 0
        if self.origins >> origin & 1:
            ray = board.rays[origin, self.stride][: self.term.most]
            for count, (bit, crossed) in enumerate(ray, 1):
                path |= crossed
                if count >= self.term.least and bit & self.targets:
                    found[bit] = path
                path |= bit
        return found


class Movement(NamedTuple):
    """One pattern of one side's piece."""

    pattern: Pattern
    legs: tuple[tuple[Way, ...], ...]
    origins: int
    targets: int
    screens: tuple[int, ...]  # The codes of the pieces that it may hop. Empty: all.
    relay: int  # The code of the piece that lends it, or 0.

    @property
    def is_lines(self) -> bool:
        """Whether it is only a set of straight lines, which occupancy alone decides."""
        plain = len(self.legs) == 1 and not (self.pattern.repeat or self.screens or self.relay)
        return plain and self.pattern.capture != OVERTAKE

    @property
    def ways(self) -> list[Way]:
        return [way for leg in self.legs for way in leg]

    @property
    def direct_ways(self) -> Sequence[Way]:
        """Its ways, unless it is a chain of several legs."""
        return self.legs[0] if len(self.legs) == 1 else ()

    def sources(self, board: Board, square: int) -> int:
        """Every square from which the pattern could ever act on `square`, and maybe more."""
        if self.pattern.repeat or self.pattern.capture == OVERTAKE:
            return board.open
        found = 1 << square
        for leg in reversed(self.legs):
            ends = squares_of(found)
            before = mask_of(at for end in ends for way in leg for at in way.behind(board, end))
            found = before if self.pattern.exhaustive else found | before
        return found


def follow(ray: Ray, term: Term, occupied: int, screens: int = EVERYWHERE) -> tuple[int, int]:
    """The squares reached along a ray, its first blocker included, and the piece hopped."""
    reached = 0
    for count, (bit, crossed) in enumerate(ray, 1):
        if crossed & occupied or count > term.most:
            break
        if count >= term.least:
            reached |= bit
        if bit & occupied:
            if term.beyond and bit & reached & screens:
                return _landings(ray[count : min(count + term.beyond, term.whole)], occupied), bit
            break
    return 0 if term.beyond else reached, 0


def tables_for(board: Board, ways: Sequence[Way], square: int) -> Tables:
    """There is always at least one, so that a square whose tables are built can be told."""
    groups: list[tuple[int, list[tuple[Ray, Way]]]] = [(0, [])]
    for way in ways:
        ray = board.rays[square, way.stride]
        if not way.term.beyond:
            ray = ray[: way.term.most]
        if not ray or not way.origins >> square & 1:
            continue
        mask = ray[-1][1]  # Nothing lies behind the last landing, so it blocks nothing.
        for bit, crossed in ray[:-1]:
            mask |= bit | crossed
        if not groups[-1][1] or (groups[-1][0] | mask).bit_count() <= _TABLE_BITS:
            groups[-1] = groups[-1][0] | mask, [*groups[-1][1], (ray, way)]
        else:
            groups.append((mask, [(ray, way)]))
    tables: list[dict[int, int]] = [{} for _ in groups]
    return tuple(
        (mask, table, partial(_fill, table, lines, board.size))
        for (mask, lines), table in zip(groups, tables, strict=True)
    )


def trace(
    board: Board, movement: Movement, origin: int, occupied: int, screens: int
) -> tuple[int, int]:
    """The reach of any pattern, and the squares on which it would capture in passing."""
    pattern = movement.pattern
    occupied &= ~(1 << origin)
    allowed = movement.targets & ~(1 << origin)
    reach = passing = 0
    visited = 1 << origin
    starts = [origin] if movement.origins >> origin & 1 else []
    while starts:
        standing: _Standing = {None: mask_of(starts)}
        for number, leg in enumerate(movement.legs, 1):
            arrived = {} if pattern.exhaustive else dict(standing)
            for way, hit in _leg(board, leg, standing, occupied, screens):
                heading = way.stride.vector if pattern.outward else None
                arrived[heading] = arrived.get(heading, 0) | hit & ~occupied
                if number == len(movement.legs) or not pattern.exhaustive:
                    reach |= _halves(hit & allowed, way.term, board.size)
                    passing |= hit & allowed if way.term.in_passing else 0
            standing = arrived
        fresh = reach & board.open & ~occupied & ~visited if pattern.repeat else 0
        visited |= fresh
        starts = list(squares_of(fresh))
    return reach, passing


def _landings(ray: Ray, occupied: int) -> int:
    reached = 0
    for bit, crossed in ray:
        if (reached | crossed) & occupied:
            break
        reached |= bit
    return reached


def _leg(
    board: Board, leg: Sequence[Way], standing: _Standing, occupied: int, screens: int
) -> Iterable[tuple[Way, int]]:
    for heading, squares in standing.items():
        for way in leg:
            if heading and not _goes_on(board, heading, way.stride.vector):
                continue
            hit = 0
            for square in squares_of(squares & way.origins):
                hit |= follow(board.rays[square, way.stride], way.term, occupied, screens)[0]
            if hit:
                yield way, hit


def _goes_on(board: Board, before: Vector, after: Vector) -> bool:
    (x, y), (u, v) = board.seen(before), board.seen(after)
    return x * u + y * v > 0.01


def _halves(hit: int, term: Term, size: int) -> int:
    return (hit if term.moves else 0) | (hit << size if term.captures else 0)


def _fill(table: dict[int, int], lines: Sequence[tuple[Ray, Way]], size: int, occupied: int) -> int:
    reach = 0
    for ray, way in lines:
        reach |= _halves(follow(ray, way.term, occupied)[0] & way.targets, way.term, size)
    if len(table) >> _TABLE_BITS:  # Only a long line can have more, and memory must stay bounded.
        table.clear()
    table[occupied] = reach
    return reach


def strides_of(term: Term, board: Board, facing: int) -> list[Stride]:
    """Which of a leap's directions Betza's prefixes pick, for a piece that faces this way."""
    strides = board.strides(term.leap, term.blockable)
    if not term.directions:
        return strides
    views = [board.seen(stride.vector, facing) for stride in strides]
    pairs = headings(term, board)
    fits = _on_squares if board.shape == "square" else partial(_on_hexagons, views)
    picked = [any(fits(pair, *view) for pair in pairs) for view in views]
    return list(compress(strides, picked))


def headings(term: Term, board: Board) -> tuple[str, ...]:
    """The term's pairs of letters. On squares, `fsW` is two: forward, and also sideways."""
    if board.shape != "square" or term.leap[1] or term.compound:
        return term.directions
    return tuple(letter * 2 for pair in term.directions for letter in pair)


def _along(letter: str, right: float, forward: float) -> float:
    """How far a step goes in the direction that the letter names."""
    return max(sign * (forward if letter in _VERTICAL else right) for sign in _SIGNS[letter])


def _on_squares(pair: str, right: float, forward: float) -> bool:
    first, second = pair[0], pair[1]
    if first == "h":  # The two mirror-image halves of an oblique leap.
        twist = right * forward * (abs(forward) - abs(right))
        return second in "rl" and twist * _SIGNS[second][0] >= 0
    if second == "h":
        return first in "fbrl" and _along(first, right, forward) >= 0
    if first in "vs" and first != second:
        return False
    # The second letter names the longer part of the leap, the first the shorter.
    longest = max(abs(right), abs(forward))
    return _along(second, right, forward) == longest and _along(first, right, forward) >= 0


def _on_hexagons(views: list[tuple[float, float]], pair: str, *view: float) -> bool:
    if pair[0] == "h":
        return False
    if pair[0] == pair[1]:
        return _along(pair[0], *view) == max(_along(pair[0], *other) for other in views)
    return all(_along(letter, *view) > 0 for letter in pair if letter != "h")

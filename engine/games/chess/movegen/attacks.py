"""Attacks on royal pieces: check, and the pins that follow from it."""

from referee.engine.games.chess.model.bits import EVERYWHERE, squares_of
from referee.engine.games.chess.model.geometry import Stride
from referee.engine.games.chess.model.men import Man
from referee.engine.games.chess.model.position import Position
from referee.engine.games.chess.movegen.moves import moves_of


def attacker(position: Position, square: int) -> int | None:
    """The square of an enemy that could capture the man on `square`."""
    man = position.variant.men[position.cells[square]]
    if origin := lane_attacker(position, man, square, position.occupied):
        return origin.bit_length() - 1
    bit = 1 << square
    for code, origins in man.threats[square].suspects:
        wanted = bit
        if position.variant.men[code].kind.custodial and _is_flanked(position, square):
            origins = wanted = EVERYWHERE
        for origin in squares_of(position.pieces[code] & origins):
            if any(move.victims & bit for move in moves_of(position, origin, wanted)):
                return origin
    return None


def _is_flanked(position: Position, square: int) -> bool:
    """Whether an unbroken line leads from this man to a stranger, as enclosing it needs."""
    board, own = position.variant.board, position.armies[position.man(square).side]
    return any(
        next((bit for bit, _ in board.rays[square, Stride(axis)] if not bit & own), 0)
        & position.occupied
        for axis in board.axes
    )


def lane_attacker(position: Position, man: Man, square: int, occupied: int) -> int:
    """The bit of an enemy with a clear path to `square`, were `man` to stand there, or 0."""
    pieces = position.pieces
    for code, origins, routes in man.threats[square].lanes:
        candidates = pieces[code] & origins
        while candidates:
            bit = candidates & -candidates
            candidates ^= bit
            for path in routes[bit]:
                if not path & occupied:
                    return bit
    return 0


def safe_steps(position: Position, king: Man, targets: int, occupied: int) -> int:
    """Those of the targets that no lane reaches."""
    untested = targets
    while untested:
        square = untested.bit_length() - 1
        untested ^= 1 << square
        if lane_attacker(position, king, square, occupied):
            targets ^= 1 << square
    return targets


def checked(position: Position, side: int) -> int | None:
    """The square of a royal piece of this side that is attacked."""
    for code in position.variant.royals[side]:
        royals = position.pieces[code]
        while royals:
            square = royals.bit_length() - 1
            royals ^= 1 << square
            if attacker(position, square) is not None:
                return square
    return None


def in_check(position: Position, side: int) -> bool:
    return position.variant.endings.check and checked(position, side) is not None


def gives_check(position: Position, side: int) -> bool:
    return any(in_check(position, other) for other in position.playing() if other != side)


def is_safe(position: Position) -> bool:
    """Whether the side that has just moved, and still has the turn, may leave the board so."""
    endings = position.variant.endings
    if endings.check and checked(position, position.side) is not None:
        return False
    return not (endings.checks_forbidden and gives_check(position, position.side))


def restraints(position: Position, king: int) -> tuple[int, dict[int, int]]:
    """Where the king's men must go to answer a check, and where each pinned one may go."""
    pieces, occupied = position.pieces, position.occupied
    own = position.armies[position.side]
    answers = EVERYWHERE
    pins: dict[int, int] = {}
    for code, origins, routes in position.variant.men[position.cells[king]].threats[king].lanes:
        candidates = pieces[code] & origins
        while candidates:
            bit = candidates & -candidates
            candidates ^= bit
            for path in routes[bit]:
                blockers = path & occupied
                if not blockers:
                    answers &= path | bit
                elif blockers & own and not blockers & blockers - 1:
                    pins[blockers] = pins.get(blockers, EVERYWHERE) & (path | bit)
    return answers, pins

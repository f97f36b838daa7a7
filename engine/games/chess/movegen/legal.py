"""The legal moves of a position.

Most moves are never built: a man's simple moves stay a set of squares, trimmed by the checks and
pins. Whatever that cannot settle is made on a copy of the board and tested.
"""

from collections.abc import Iterator, Sequence

from referee.engine.games.chess.model.bits import EVERYWHERE, mask_of, squares_of
from referee.engine.games.chess.model.position import Move, Position
from referee.engine.games.chess.movegen.attacks import is_safe, restraints, safe_steps
from referee.engine.games.chess.movegen.castling import legal_castles
from referee.engine.games.chess.movegen.moves import moves_of, simple_move, traced

Group = tuple[int, int, Sequence[Move]]  # A square, its simple moves' targets, and other moves.


def groups(position: Position) -> Iterator[Group]:
    """Every legal move, less the move of the shared piece. No group is empty."""
    if position.verdict:
        return iter(())
    if position.variant.turn.must_capture and (captures := legal_captures(position)):
        return iter([(0, 0, captures)])
    return _groups(position)


def legal_captures(position: Position) -> list[Move]:
    moves: list[Move] = []
    for origin in squares_of(position.armies[position.side]):
        wanted = EVERYWHERE if position.man(origin).kind.custodial else position.occupied
        moves += moves_of(position, origin, wanted)
    return [move for move in moves if move.victims and _keeps_safe(position, move)]


def main_moves(position: Position) -> Iterator[Move]:
    """The legal moves, less the move of the shared piece."""
    for origin, targets, others in groups(position):
        for target in squares_of(targets):
            yield simple_move(position, position.man(origin), origin, target)
        yield from others


def legal_moves(position: Position) -> Iterator[Move]:
    if not position.variant.turn.shared:
        return main_moves(position)
    return (
        move._replace(shared=square)
        for move in main_moves(position)
        for square in squares_of(placements(position.moved(move)))
    )


def count_moves(position: Position) -> int:
    if position.variant.turn.shared:
        return sum(placements(position.moved(move)).bit_count() for move in main_moves(position))
    count = 0
    for _, targets, others in groups(position):
        count += targets.bit_count() + len(others)
    return count


def has_move(position: Position) -> bool:
    if position.variant.turn.shared:
        return any(placements(position.moved(move)) for move in main_moves(position))
    return next(groups(position), None) is not None


def placements(position: Position) -> int:
    """Where the shared piece may be put, on the board that the main move has left."""
    variant = position.variant
    free = variant.board.open ^ position.occupied
    shared = variant.men[variant.turn.shared]
    if shared.movements and (bit := position.pieces[shared.code]):
        reach = 0
        for movement in shared.movements:
            reach |= traced(position, movement, bit.bit_length() - 1)[0]
        free &= reach
    if variant.endings.check:
        return mask_of(square for square in squares_of(free) if _safe_with(position, square))
    return free


def can_take_in_passing(position: Position) -> bool:
    return any(
        position.passing >> move.target & move.victims >> position.passer & 1
        and _keeps_safe(position, move)
        for origin in squares_of(_passers(position))
        for move in moves_of(position, origin, 0)
    )


def _safe_with(position: Position, square: int) -> bool:
    trial = position.copy()
    trial.place_shared(square)
    return is_safe(trial)


def _keeps_safe(position: Position, move: Move) -> bool:
    return not position.variant.endings.check or is_safe(position.moved(move))


def _passers(position: Position) -> int:
    """The men of the side to move that might capture in passing."""
    found = 0
    for man in position.variant.passers[position.side]:
        for square in squares_of(position.passing):
            found |= position.pieces[man.code] & man.passing_sources[square]
    return found


def _groups(position: Position) -> Iterator[Group]:
    variant, cells, occupied = position.variant, position.cells, position.occupied
    men, size = variant.men, variant.board.size
    own = position.armies[position.side]
    empty, enemies = variant.board.open ^ occupied, occupied ^ own ^ position.armies[-1]
    tried = _passers(position) if position.passing else 0
    answers, king = EVERYWHERE, 0
    pins: dict[int, int] = {}
    if variant.endings.check:
        king = position.where(variant.royals[position.side])
        if variant.tries_every_move or king & king - 1:
            tried = own
        elif king:
            answers, pins = restraints(position, king.bit_length() - 1)
    restrained = bool(pins) or answers != EVERYWHERE
    not_own = empty | enemies
    while own:
        origin = own.bit_length() - 1
        bit = 1 << origin
        own ^= bit
        man = men[cells[origin]]
        if man.plain and not (tried and bit & tried):
            reach = 0
            for mask, table, fill in man.tables[origin] or man.tables_at(origin):
                try:  # `Man.reach`, without the cost of a call.
                    reach |= table[occupied & mask]
                except KeyError:
                    reach |= fill(occupied & mask)
            if man.takes_as_it_moves:
                targets = reach & not_own
            else:
                targets = reach & empty | reach >> size & enemies
            if not targets:
                continue
            if not (man.mutates_on and targets & man.mutates_on):
                if bit == king:
                    targets = safe_steps(position, man, targets, occupied ^ bit)
                elif restrained:
                    targets &= answers & pins.get(bit, EVERYWHERE)
                if targets:
                    yield origin, targets, ()
                continue
        if others := [move for move in moves_of(position, origin) if _keeps_safe(position, move)]:
            yield origin, 0, others
    if position.castling and (others := legal_castles(position)):
        yield others[0].origin, 0, others

"""The moves of one man, before asking whether they leave a royal piece attacked."""

from collections.abc import Iterator, Sequence

from referee.engine.files.errors import RefereeError
from referee.engine.games.chess.model.bits import EVERYWHERE, squares_of
from referee.engine.games.chess.model.geometry import Stride
from referee.engine.games.chess.model.men import Man
from referee.engine.games.chess.model.patterns import OVERTAKE, RANGE
from referee.engine.games.chess.model.position import Move, Position
from referee.engine.games.chess.model.reach import Movement, follow, trace

MAX_CHAINS = 10_000  # A crowded board can hold more capture chains than could ever be listed.


def moves_of(position: Position, origin: int, wanted: int = EVERYWHERE) -> list[Move]:
    """At least those that name a square in `wanted`. No two have the same text."""
    variant, occupied = position.variant, position.occupied
    man = variant.men[position.cells[origin]]
    if man.kind.paralysis and paralyser(position, origin) is not None:
        return []
    size, prey = variant.board.size, prey_of(position, man)
    reach = man.reach(origin, occupied)
    moves: list[Move] = []
    if man.untabled and (not man.only_jumps or prey & man.jumpable[origin]):
        reach = _add_untabled(position, man, origin, prey, reach, moves)
    if position.passing and man.passers:
        moves += _in_passing(position, man, origin, prey, moves)
    for move in moves:
        if not move.stops:
            wanted &= ~(1 << move.target)
    targets = (reach & (variant.board.open ^ occupied) | reach >> size & prey) & wanted
    while targets:
        bit = targets & -targets
        targets ^= bit
        moves.append(simple_move(position, man, origin, bit.bit_length() - 1))
    if man.kind.custodial:
        moves = [_with_enclosed(position, man, move, prey) for move in moves]
    if man.mutations:
        moves = [form for move in moves for form in _mutated(man, move)]
    return moves


def simple_move(position: Position, man: Man, origin: int, target: int) -> Move:
    """A move to an empty square, or a capture by displacement."""
    victim = position.occupied & 1 << target
    trail = man.trails[origin].get(target, 0) if man.passable and not victim else 0
    return Move(origin, target, target, victim, 0 if trail & position.occupied else trail)


def prey_of(position: Position, man: Man) -> int:
    enemies = position.occupied ^ position.armies[man.side] ^ position.armies[-1]
    return enemies ^ position.where(man.spared) if man.spared else enemies


def paralyser(position: Position, square: int) -> int | None:
    """The square of an enemy of the same kind that attacks this man."""
    for rival in position.man(square).rivals:
        for origin in squares_of(position.pieces[rival.code] & rival.sources[square]):
            if _aim(position, rival, origin, True) >> position.variant.board.size + square & 1:
                return origin
    return None


def is_lent(position: Position, movement: Movement, square: int) -> bool:
    """Whether a friend that relays this pattern reaches the man on `square`."""
    lender = position.variant.men[movement.relay]
    both_halves = (1 | 1 << position.variant.board.size) << square
    lenders = position.pieces[lender.code] & lender.sources[square]
    return any(_aim(position, lender, at, False) & both_halves for at in squares_of(lenders))


def traced(position: Position, movement: Movement, origin: int) -> tuple[int, int]:
    screens = position.where(movement.screens) if movement.screens else EVERYWHERE
    return trace(position.variant.board, movement, origin, position.occupied, screens)


def _usable(position: Position, movement: Movement, origin: int) -> bool:
    return bool(movement.origins >> origin & 1) and (
        not movement.relay or is_lent(position, movement, origin)
    )


def _aim(position: Position, man: Man, origin: int, borrowed: bool) -> int:
    """The man's whole reach, whatever stands there and whether or not it is paralysed."""
    reach = man.reach(origin, position.occupied)
    for movement in man.untabled:
        if (borrowed or not movement.relay) and _usable(position, movement, origin):
            if movement.pattern.capture == OVERTAKE:
                for victim, _ in _jumps(position, movement, origin, position.occupied, EVERYWHERE):
                    reach |= victim << position.variant.board.size
            else:
                reach |= traced(position, movement, origin)[0]
    return reach


def _add_untabled(
    position: Position, man: Man, origin: int, prey: int, reach: int, moves: list[Move]
) -> int:
    """Adds range captures and overtakes to `moves`, and returns `reach` with all the rest."""
    board = position.variant.board
    shots, jumpers = 0, []
    for movement in man.untabled:
        if not _usable(position, movement, origin):
            continue
        if movement.pattern.capture == OVERTAKE:
            jumpers.append(movement)
            continue
        found = traced(position, movement, origin)[0]
        if movement.pattern.capture == RANGE:
            shots |= found >> board.size & prey
            found &= board.open
        reach |= found
    for at in squares_of(shots & ~(reach >> board.size)):
        moves.append(Move(origin, at, origin, 1 << at))
    if jumpers:
        moves += _overtakes(position, man, origin, jumpers, prey)
    return reach


def _jumps(
    position: Position, movement: Movement, square: int, occupied: int, prey: int
) -> Iterator[tuple[int, int]]:
    """Each victim's bit, and a square to land on behind it."""
    if movement.screens:
        prey &= position.where(movement.screens)
    for way in movement.legs[0]:
        if way.origins >> square & 1:
            ray = position.variant.board.rays[square, way.stride]
            landings, victim = follow(ray, way.term, occupied, prey)
            for landing in squares_of(landings & movement.targets & ~occupied):
                yield victim, landing


def _overtakes(
    position: Position, man: Man, origin: int, movements: Sequence[Movement], prey: int
) -> list[Move]:
    """Victims stay on the board until the move ends, and none is jumped twice."""
    occupied = position.occupied ^ 1 << origin
    repeating = [movement for movement in movements if movement.pattern.repeat]
    crowns = 0
    for mutation, _ in man.mutations:
        crowns |= mutation.region.masks[man.side] if mutation.region else 0
    finished: dict[tuple[int, ...], Move] = {}
    pending: list[tuple[tuple[int, ...], int, Sequence[Movement]]] = [((origin,), 0, movements)]
    while pending:
        path, victims, usable = pending.pop()
        onward = [
            ((*path, at), victims | victim, repeating if movement.pattern.repeat else ())
            for movement in (() if victims and crowns >> path[-1] & 1 else usable)
            for victim, at in _jumps(position, movement, path[-1], occupied, prey & ~victims)
        ]
        pending += {step[0]: step for step in onward}.values()
        if victims and not onward:
            finished[path] = Move(origin, path[-1], path[-1], victims, stops=path[1:-1])
            if len(finished) > MAX_CHAINS:
                name = position.variant.board.names[origin]
                raise RefereeError(f"the piece on {name} has over {MAX_CHAINS} capture chains")
    return list(finished.values())


def _in_passing(
    position: Position, man: Man, origin: int, prey: int, others: Sequence[Move]
) -> list[Move]:
    victim = prey & 1 << position.passer
    if not victim or man.side != position.side:
        return []
    found = {}
    for movement in man.passers:
        if _usable(position, movement, origin):
            for at in squares_of(traced(position, movement, origin)[1] & position.passing):
                landing = origin if movement.pattern.capture == RANGE else at
                found[at] = Move(origin, at, landing, victim)
    for move in others:
        if not move.stops:
            found.pop(move.target, None)
    return list(found.values())


def _with_enclosed(position: Position, man: Man, move: Move, prey: int) -> Move:
    if move.landing == move.origin and not move.stops:
        return move
    board, sides = position.variant.board, man.kind.custodial
    friends = position.armies[man.side] & ~(1 << move.origin) | 1 << move.landing
    prey &= ~move.victims
    if not prey & board.neighbours[move.landing]:
        return move
    enclosed = 0
    for axis in board.axes:
        line = 0
        for bit, _ in board.rays[move.landing, Stride(axis)]:
            if not bit & prey:
                enclosed |= line if bit & friends else 0
                break
            if sides > 2:
                around = {board.step(bit.bit_length() - 1, step) for step in board.axes}
                if sum(friends >> at & 1 for at in around if at is not None) >= sides:
                    enclosed |= bit
                break
            line |= bit
    return move._replace(victims=move.victims | enclosed) if enclosed else move


def _mutated(man: Man, move: Move) -> list[Move]:
    if not man.mutates_on >> move.landing & 1:
        return [move]
    arrived = move.landing != move.origin or bool(move.stops)
    choices: list[int] = []
    optional = True
    for mutation, codes in man.mutations:
        region = mutation.region
        if (arrived and region.masks[man.side] >> move.landing & 1) if region else move.victims:
            choices += codes
            optional &= mutation.optional
    forms = [move._replace(becomes=code) for code in dict.fromkeys(choices)]
    return [move, *forms] if optional else forms

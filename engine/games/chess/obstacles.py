"""Says why none of a piece's patterns takes it from one square to another."""

from referee.engine.games.chess.bits import EVERYWHERE, squares_of
from referee.engine.games.chess.legend import movement_words
from referee.engine.games.chess.men import with_article
from referee.engine.games.chess.moves import is_lent, traced
from referee.engine.games.chess.patterns import OVERTAKE
from referee.engine.games.chess.position import Position
from referee.engine.games.chess.reach import Gait, behind, paths, trace

Cause = tuple[str, str]  # One of `REASONS`, and the words for the player.


def piece_on(position: Position, square: int) -> str:
    name = position.variant.board.names[square]
    if not position.occupied >> square & 1:
        return f"the hole at {name}"
    return f"the {position.man(square).kind.name} on {name}"


def obstacle(position: Position, origin: int, target: int) -> Cause:
    board, man = position.variant.board, position.man(origin)
    if origin == target:
        return "no-such-move", "a move must end on another square than it starts on"
    if board.holes >> target & 1:
        return "square-taken", f"{board.names[target]} is a hole"
    gaits = list(map(_single_jump, man.gaits))
    for question in (_arrival, _blocker, _region, _screen):  # The nearest miss comes first.
        for gait in gaits:
            if cause := question(position, gait, origin, target):
                return cause
    why = f"{piece_on(position, origin)} cannot go to {board.names[target]}"
    return "no-such-move", f"{why} (it {movement_words(man.kind, position.variant)})"


def _single_jump(gait: Gait) -> Gait:
    """Two squares name one overtake, never a chain of them."""
    pattern = gait.pattern
    return (
        gait._replace(pattern=pattern._replace(repeat=False))
        if pattern.capture == OVERTAKE
        else gait
    )


def _passer(position: Position, square: int) -> int | None:
    """Where an enemy stands that could have crossed this square and been taken in passing."""
    for man in position.variant.men.values():
        if man.passable and man.side != position.side:
            for origin in squares_of(man.sources[square]):
                for landing, trail in man.trails[origin].items():
                    if trail >> square & 1 and position.cells[landing] == man.code:
                        return landing
    return None


def _holds(position: Position, reach: int, target: int) -> bool:
    return bool((reach | reach >> position.variant.board.size) >> target & 1)


def _arrival(position: Position, gait: Gait, origin: int, target: int) -> Cause | None:
    """The pattern gets there, so the trouble is with what stands there, or with the relay."""
    variant, man, reach = position.variant, position.man(origin), traced(position, gait, origin)[0]
    if not _holds(position, reach, target):
        return None
    piece, name = piece_on(position, origin), variant.board.names[target]
    if gait.relay and not is_lent(position, gait, origin):
        lender = variant.men[gait.relay].kind.name
        return "not-relayed", f"{piece} moves that way only while a friendly {lender} reaches it"
    overtakes = gait.pattern.capture == OVERTAKE
    if not position.occupied >> target & 1:
        if overtakes:
            return "cannot-capture", f"{piece} cannot capture the piece that it would jump"
        why = f"{piece} goes to {name} only to capture, and nothing is there"
        if gait in man.passers and (passer := _passer(position, target)) is not None:
            late = f"can be taken in passing only right after it crosses {name}"
            why += f" ({piece_on(position, passer)} {late})"
        return "nothing-to-capture", why
    other, there = position.man(target), piece_on(position, target)
    if other.side == man.side:
        return "square-taken", f"{there} is {variant.sides[man.side].name}'s own"
    if other.kind.neutral or overtakes:
        return "square-taken", f"{there} is in the way, and cannot be taken"
    if not man.armed:
        return "cannot-capture", f"{piece} never captures, and {name} is occupied"
    if not man.can_take(other):
        return "cannot-capture", f"{piece} cannot take {with_article(other.kind.name)}"
    return "cannot-capture", f"{piece} cannot capture that way, and {name} is occupied"


def _blocker(position: Position, gait: Gait, origin: int, target: int) -> Cause | None:
    board = position.variant.board
    ways = [way for way in gait.legs[0] if not way.term.beyond] if len(gait.legs) == 1 else []
    if gait.relay and not is_lent(position, gait, origin):
        return None
    for way in ways:
        blockers = paths(board, way, origin).get(1 << target, 0) & position.occupied
        if origin in behind(board, way, target):
            for square in board.line(origin, way.stride.vector):
                if square == target:
                    break
                if (blockers | board.holes) >> square & 1:
                    return "path-blocked", f"its path is blocked by {piece_on(position, square)}"
        for square in squares_of(blockers):
            return "path-blocked", f"its path is blocked by {piece_on(position, square)}"
    if _holds(position, trace(board, gait, origin, 0, EVERYWHERE)[0], target):
        return "path-blocked", f"every path to {board.names[target]} is blocked"
    return None


def _region(position: Position, gait: Gait, origin: int, target: int) -> Cause | None:
    legs = tuple(tuple(way._replace(origins=EVERYWHERE) for way in leg) for leg in gait.legs)
    anywhere = gait._replace(legs=legs, origins=EVERYWHERE, targets=EVERYWHERE)
    if not _holds(position, traced(position, anywhere, origin)[0], target):
        return None
    pattern = gait.pattern
    if pattern.targets and not gait.targets >> target & 1:
        where = f"onto {pattern.targets.words}"
    elif pattern.origins and not gait.origins >> origin & 1:
        where = f"from {pattern.origins.words}"
    else:
        where = f"from {position.man(origin).kind.initial.words}"
    return "wrong-region", f"the {position.man(origin).kind.name} moves that way only {where}"


def _screen(position: Position, gait: Gait, origin: int, target: int) -> Cause | None:
    board = position.variant.board
    for way in gait.legs[0] if len(gait.legs) == 1 else ():
        if way.term.beyond and origin in list(behind(board, way, target))[way.term.least :]:
            why = f"{piece_on(position, origin)} has no fitting piece to hop"
            return "nothing-to-hop", f"{why} on its way to {board.names[target]}"
    return None

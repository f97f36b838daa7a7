"""Quick answers for the usual case, in which a man's tables say all. The rest is for `legal`."""

from referee.engine.games.chess.model.bits import EVERYWHERE
from referee.engine.games.chess.model.position import Move, Position
from referee.engine.games.chess.movegen.attacks import restraints
from referee.engine.games.chess.movegen.moves import prey_of, simple_move


def free_men(position: Position) -> int:
    """Men of the side to move whose plain moves are sure to be legal. It may leave some out."""
    variant, own = position.variant, position.armies[position.side]
    if position.verdict or not variant.has_free_men:
        return 0
    if not variant.endings.check:
        return own
    king = position.where(variant.royals[position.side])
    if not king or king & king - 1:
        return 0
    answers, pins = restraints(position, king.bit_length() - 1)
    if answers != EVERYWHERE:
        return 0
    return own & ~(king | sum(pins)) if pins else own ^ king


def can_step(position: Position, men: int) -> bool:
    """Whether one of these men has a plain move to an empty square."""
    variant, occupied = position.variant, position.occupied
    empty = variant.board.open ^ (occupied | position.passing)
    while men:
        # From the enemy's end of the board, where men are less often hemmed in by their own.
        origin = (men if position.side else men & -men).bit_length() - 1
        man = variant.men[position.cells[origin]]
        if man.plain and man.reach(origin, occupied) & empty & ~man.mutates_on:
            return True
        men ^= 1 << origin
    return False


def plain_move(position: Position, origin: int, target: int) -> Move | None:
    """The move between these squares, if the man's tables alone show it."""
    variant, occupied, bit = position.variant, position.occupied, 1 << target
    man = variant.men[position.cells[origin]]
    if not man.plain or bit & man.mutates_on or bit & position.passing:
        return None
    reach = man.reach(origin, occupied)
    if bit & occupied:
        reach = reach >> variant.board.size & prey_of(position, man)
    return simple_move(position, man, origin, target) if bit & reach & variant.board.open else None

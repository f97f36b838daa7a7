"""The automatic draws that one position is enough to show."""

from referee.engine.games.chess.bits import squares_of
from referee.engine.games.chess.position import Position


def drawn_by(position: Position) -> str | None:
    endings = position.variant.endings
    if endings.dead_material and _is_dead(position, *endings.dead_material):
        return "dead material: neither side can mate"
    if 0 < endings.quiet_plies <= position.quiet:
        pawns = [kind.name for kind in position.variant.kinds.values() if kind.pawn]
        moves = f" or a {' or '.join(pawns)}'s move" if pawns else ""
        return f"{endings.quiet_plies} plies without a capture{moves}"
    return None


def _is_dead(position: Position, knight: str, bishop: str) -> bool:
    variant = position.variant
    knights = bishops = 0
    for code, man in variant.men.items():
        if (squares := position.pieces[code]) and not (man.kind.royal or man.kind.neutral):
            if man.kind.letter == knight:
                knights |= squares
            elif man.kind.letter == bishop:
                bishops |= squares
            else:
                return False
    if knights:
        return not bishops and knights.bit_count() == 1
    return len({variant.board.shade(square) for square in squares_of(bishops)}) <= 1

"""How good a position looks: material, what is about to promote, and the state of any race."""

from functools import lru_cache

from referee.engine.games.chess.bits import squares_of
from referee.engine.games.chess.geometry import Board
from referee.engine.games.chess.position import Position
from referee.engine.games.chess.variant import Race

_SCARCITY = 12  # The worth of the last spare piece of a kind that a side needs.
_STEP_TO_PROMOTE = 0.04
_STEP_IN_A_RACE = 1.5
_STEP_WHEN_MATE_ALSO_WINS = 0.3


def evaluate(position: Position, side: int) -> float:
    count = len(position.variant.sides)
    others = sum(_standing(position, other, False) for other in range(count) if other != side)
    return _standing(position, side, True) - others / (count - 1)


def _standing(position: Position, side: int, own: bool) -> float:
    variant = position.variant
    worth = position.material(side)
    for need in variant.endings.needs[side]:
        spare = position.where(need.codes).bit_count() - need.leaving
        worth -= _SCARCITY / spare if spare > 0 else 3 * _SCARCITY
    for man in variant.men.values():
        if man.side == side and man.mutates_on > 0:
            far = _distances(variant.board, man.mutates_on)
            near = sum(1 / (1 + far[at]) for at in squares_of(position.pieces[man.code]))
            worth += _STEP_TO_PROMOTE * variant.board.ranks * near
    return worth - sum(_left_to_go(position, race, side, own) for race in variant.endings.races)


def _left_to_go(position: Position, race: Race, side: int, own: bool) -> float:
    variant = position.variant
    runners, goal = position.where(race.codes[side]), race.region.masks[side] & variant.board.open
    if not runners or not goal:
        return 0
    if race.every and own:  # Not for the others, or it would pay to stay home and block them.
        return _left_to_fill(position, runners, goal)
    far = _distances(variant.board, goal)
    if race.every:
        return sum(far[at] for at in squares_of(runners))
    mates = variant.endings.check and not variant.endings.checks_forbidden
    return (_STEP_WHEN_MATE_ALSO_WINS if mates else _STEP_IN_A_RACE) * min(
        far[at] for at in squares_of(runners)
    )


def _left_to_fill(position: Position, runners: int, goal: int) -> float:
    """The goal is filled from the back, and never so as to wall in a stranger who must leave."""
    board = position.variant.board
    depth = _distances(board, board.open & ~goal)
    strangers = goal & position.occupied & ~runners & ~position.armies[-1]
    deepest = max((depth[at] for at in squares_of(strangers)), default=0)
    cost = 0.0
    for place in sorted(squares_of(goal), key=lambda at: -depth[at]):
        if not runners or depth[place] < deepest:
            break
        if not strangers >> place & 1:
            far = _distances(board, 1 << place)
            nearest = min(squares_of(runners), key=far.__getitem__)
            runners ^= 1 << nearest
            cost += far[nearest] * (1 + depth[place] / 4)
    far = _distances(board, goal)
    return (
        cost
        + sum(abs(far[at] - depth[at] - 3) for at in squares_of(runners))
        + 8 * runners.bit_count()
    )


@lru_cache(maxsize=256)
def _distances(board: Board, region: int) -> list[int]:
    """How many steps between touching cells each square is from the region."""
    far = [board.size] * board.size
    reached, edge, steps = region, region, 0
    while edge:
        around = 0
        for square in squares_of(edge):
            far[square] = steps
            around |= board.neighbours[square]
        edge, steps = around & ~reached, steps + 1
        reached |= edge
    return far

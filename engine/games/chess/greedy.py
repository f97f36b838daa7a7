"""How good a position looks, and the move that `builtin:greedy` makes of that."""

from functools import lru_cache
from itertools import islice
from random import Random

from referee.engine.games.chess.model.bits import squares_of
from referee.engine.games.chess.model.geometry import Board
from referee.engine.games.chess.model.position import Move, Position
from referee.engine.games.chess.model.variant import Race
from referee.engine.games.chess.movegen.attacks import in_check
from referee.engine.games.chess.movegen.legal import main_moves, placements
from referee.engine.games.chess.movegen.moves import moves_of, prey_of
from referee.engine.games.chess.movegen.turns import after, drawn_by, ending

_WON = 1e6
_MOST_TRIED = 400  # On a huge board, a sample must do.
_SECOND_LOOKS = 12
_FATAL = 100.0
_CRAMPING = 0.02  # For each move left to the other side: fewer of them lead to mate.

_SCARCITY = 12  # The worth of the last spare piece of a kind that a side needs.
_STEP_TO_PROMOTE = 0.04
_STEP_IN_A_RACE = 1.5
_STEP_WHEN_MATE_ALSO_WINS = 0.3


def choose(position: Position, chance: Random) -> Move:
    """The best move on sight, less what the next player could then take."""
    moves = list(main_moves(position))
    chance.shuffle(moves)
    moves.sort(key=lambda move: not move.victims)
    moves = moves[:_MOST_TRIED]
    if not position.variant.turn.shared:
        return _best(position, moves, chance)
    moves = [form for move in moves for form in _placed(position, move, chance, 1)]
    best = _best(position, moves, chance)
    others = _placed(position, best._replace(shared=None), chance, _SECOND_LOOKS - 1)
    return _best(position, [best, *others], chance)


def _placed(position: Position, move: Move, chance: Random, count: int) -> list[Move]:
    squares = list(squares_of(placements(position.moved(move))))
    return [move._replace(shared=at) for at in chance.sample(squares, min(count, len(squares)))]


def _best(position: Position, moves: list[Move], chance: Random) -> Move:
    side, sighted = position.side, []
    for move in moves:
        result = after(position, move)
        if outcome := ending(result):
            if outcome.places and tuple(outcome.places[0]) == (side,):
                return move
            sighted.append((-_WON if outcome.places else -_FATAL / 2, move, result))
        else:
            worth = -_FATAL / 2 if drawn_by(result) else evaluate(result, side)
            sighted.append((worth + chance.random() * _CRAMPING * 4, move, result))
    sighted.sort(key=lambda entry: -entry[0])
    best_worth, best = -2 * _WON, moves[0]
    for looks, (worth, move, result) in enumerate(sighted):
        danger = _danger(result, side)
        if worth - danger > best_worth and _loses_at_once(result, side):
            danger += _FATAL
        if worth - danger > best_worth:
            best_worth, best = worth - danger, move
        if looks >= _SECOND_LOOKS and best_worth > worth - _FATAL / 2:
            break
    return best


def _loses_at_once(position: Position, side: int) -> bool:
    """Whether the next mover can mate. Taking a needed piece is left to `_danger`."""
    if position.side == side or not position.variant.endings.check:
        return False
    for reply in islice(main_moves(position), _MOST_TRIED):
        result = after(position, reply)
        outcome = ending(result) if result.verdict or in_check(result, side) else None
        if outcome and outcome.places and side not in outcome.places[0]:
            return True
    return False


def _danger(position: Position, side: int) -> float:
    """The worth of the best piece that the next mover attacks, and a little for its freedom."""
    variant = position.variant
    if position.side == side or not any(man.attackers for man in variant.men.values()):
        return 0
    attacked = freedom = 0
    for origin in squares_of(position.armies[position.side]):
        man = position.man(origin)
        if man.plain:
            reach = man.reach(origin, position.occupied)
            attacked |= reach >> variant.board.size & prey_of(position, man)
            freedom += (reach & variant.board.open & ~position.occupied).bit_count()
        else:
            for move in moves_of(position, origin):
                attacked |= move.victims
                freedom += 1
    if variant.endings.check and position.armies[position.side].bit_count() <= 4:
        freedom = 6 * sum(1 for _ in main_moves(position)) - 3 * in_check(position, position.side)
    losses = (_loss(position, square) for square in squares_of(attacked & position.armies[side]))
    return 0.9 * max(losses, default=0) + _CRAMPING * freedom


def _loss(position: Position, square: int) -> float:
    man = position.man(square)
    for codes, leaving, _ in position.variant.endings.needs[man.side]:
        if man.code in codes and position.where(codes).bit_count() <= leaving + 1:
            return _FATAL
    return man.kind.value


def evaluate(position: Position, side: int) -> float:
    """Weighs material, what is about to promote, and the state of any race."""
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
    step = _STEP_WHEN_MATE_ALSO_WINS if mates else _STEP_IN_A_RACE
    return step * min(far[at] for at in squares_of(runners))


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
    waiting = sum(abs(far[at] - depth[at] - 3) for at in squares_of(runners))
    return cost + waiting + 8 * runners.bit_count()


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

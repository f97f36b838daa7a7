"""The move of `builtin:greedy`: the best on sight, less what the next player could then take."""

from itertools import islice
from random import Random

from referee.engine.games.chess.attacks import in_check
from referee.engine.games.chess.bits import squares_of
from referee.engine.games.chess.draws import drawn_by
from referee.engine.games.chess.evaluation import evaluate
from referee.engine.games.chess.legal import main_moves, placements
from referee.engine.games.chess.moves import moves_of, prey_of
from referee.engine.games.chess.position import Move, Position
from referee.engine.games.chess.turns import after, ending

_WON = 1e6
_MOST_TRIED = 400  # On a huge board, a sample must do.
_SECOND_LOOKS = 12
_FATAL = 100.0
_CRAMPING = 0.02  # For each move left to the other side: fewer of them lead to mate.


def choose(position: Position, chance: Random) -> Move:
    moves = list(main_moves(position))
    chance.shuffle(moves)
    moves.sort(key=lambda move: not move.victims)
    if position.variant.turn.shared:
        moves = [
            form for move in moves[:_MOST_TRIED] for form in _placed(position, move, chance, 1)
        ]
    best = _best(position, moves[:_MOST_TRIED], chance)
    if position.variant.turn.shared:
        others = _placed(position, best._replace(shared=None), chance, _SECOND_LOOKS - 1)
        return _best(position, [best, *others], chance)
    return best


def _placed(position: Position, move: Move, chance: Random, count: int) -> list[Move]:
    squares = list(squares_of(placements(position.moved(move))))
    return [move._replace(shared=at) for at in chance.sample(squares, min(count, len(squares)))]


def _best(position: Position, moves: list[Move], chance: Random) -> Move:
    side, sighted = position.side, []
    for move in moves:
        result = after(position, move)
        if outcome := ending(result):
            won = bool(outcome.places) and tuple(outcome.places[0]) == (side,)
            if won:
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
    if position.side == side or not any(man.hunters for man in variant.men.values()):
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

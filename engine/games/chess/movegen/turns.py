"""What follows a move: whose turn it is, who is out, and whether the variant's rules end it."""

from collections.abc import Sequence

from referee.engine.game import Outcome
from referee.engine.games.chess.model.bits import squares_of
from referee.engine.games.chess.model.position import Move, Position
from referee.engine.games.chess.model.variant import Race
from referee.engine.games.chess.movegen import legal
from referee.engine.games.chess.movegen.attacks import gives_check, in_check


def after(position: Position, move: Move) -> Position:
    return finish(position.moved(move), move)


def finish(position: Position, move: Move) -> Position:
    """Completes, in place, the position that `Position.moved` gave."""
    mover = position.side
    if position.left > 1 and not gives_check(position, mover):
        position.left -= 1
    else:
        _pass_turn(position)
        if move.trail:
            offer_in_passing(position, move.trail, move.landing)
    if position.variant.needs_settling:
        settle(position, mover)
    return position


def offer_in_passing(position: Position, trail: int, passer: int) -> None:
    """Keeps the right only if it can be used, so that equal positions are equal."""
    position.passing, position.passer = trail & ~position.occupied, passer
    if not legal.can_take_in_passing(position):
        position.passing = 0


def perft(position: Position, depth: int) -> int:
    if depth <= 1:
        return legal.count_moves(position) if depth else 1
    return sum(perft(after(position, move), depth - 1) for move in legal.legal_moves(position))


def without(position: Position, side: int) -> Position:
    """The position once a side has been sent off."""
    new = position.copy()
    if side not in new.out:
        _eliminate(new, side)
        settle(new, new.side)
        if position.passing and new.side == position.side and new.cells[position.passer]:
            offer_in_passing(new, position.passing, position.passer)
        return new
    return position


def settle(position: Position, mover: int) -> None:
    """Applies the endings, removes beaten sides and skips stuck ones. The mover is judged first."""
    variant = position.variant
    count, stalemate = len(variant.sides), variant.endings.stalemate
    while True:
        order = sorted(position.playing(), key=lambda side: (side - mover) % count)
        verdict = _losses(position, order) or _races(position, order)
        if position.side in position.out:
            _pass_turn(position)
        if verdict:
            position.verdict, position.passing = verdict, 0
            return
        if (count == 2 and stalemate != "skip") or legal.has_move(position):
            return
        mated = in_check(position, position.side)
        if count > 2 and (mated or stalemate == "loss"):
            _eliminate(position, position.side)
        elif mated or stalemate != "skip" or not _skip(position):
            return


def ending(position: Position) -> Outcome | None:
    """The result, if the side to move has no move for any reason."""
    if position.verdict or legal.has_move(position):
        return position.verdict
    variant, side = position.variant, position.side
    stuck = f"{variant.sides[side].name} has no move"
    if in_check(position, side):
        return Outcome.won_by(1 - side, "checkmate")
    if variant.endings.stalemate == "loss":
        return Outcome.won_by(1 - side, stuck)
    if variant.endings.stalemate == "win":
        return ranked(position, f"{stuck}, which wins", [side])
    return ranked(position, "stalemate")


def ranked(position: Position, reason: str, winners: Sequence[int] = ()) -> Outcome:
    """The winners, then the others still playing, then those who left, the last to go first."""
    if not position.out:
        return Outcome(reason, (tuple(winners),) if winners else ())
    others = tuple(side for side in position.playing() if side not in winners)
    places = (tuple(winners), others, *((side,) for side in reversed(position.out)))
    return Outcome(reason, tuple(filter(None, places)))


def loss_of(position: Position, side: int) -> str | None:
    """Why the side has too few pieces to go on."""
    for codes, leaving, reason in position.variant.endings.needs[side]:
        if position.where(codes).bit_count() <= leaving:
            return f"{position.variant.sides[side].name} {reason}"
    return None


def _pass_turn(position: Position) -> None:
    count = len(position.variant.sides)
    position.left, position.passing = position.variant.turn.moves, 0
    while True:
        position.side += 1
        if position.side == count:
            position.side = 0
            position.number += 1
        if position.side not in position.out:
            return


def _skip(position: Position) -> bool:
    """Passes the turn to the next side that has a move or is mated, if there is one."""
    trial = position.copy()
    for _ in position.playing():
        _pass_turn(trial)
        if legal.has_move(trial) or in_check(trial, trial.side):
            position.side, position.number, position.left = trial.side, trial.number, trial.left
            return True
    return False


def _eliminate(position: Position, side: int) -> None:
    for square in squares_of(position.armies[side]):
        position.lift(square)
    position.out += (side,)
    position.passing = 0


def _losses(position: Position, order: Sequence[int]) -> Outcome | None:
    sides = position.variant.sides
    for side in order:
        if len(position.out) < len(sides) - 1 and (reason := loss_of(position, side)):
            if len(sides) == 2:
                return Outcome.won_by(1 - side, reason)
            _eliminate(position, side)
    if len(position.out) == len(sides) - 1:
        (last,) = position.playing()
        return ranked(position, f"{sides[last].name} is the last side left", [last])
    return None


def _races(position: Position, order: Sequence[int]) -> Outcome | None:
    for race in position.variant.endings.races:
        home = [side for side in order if _has_arrived(position, race, side)]
        if not home:
            continue
        if race.reply and len(home) == 2:
            return Outcome.drawn("both sides reached the goal")
        if race.reply and home == [0] and position.side == 1 and _can_reply(position, race):
            continue
        return ranked(position, _arrival(position, race, home[0]), home[:1])
    return None


def _arrival(position: Position, race: Race, side: int) -> str:
    name = position.variant.sides[side].name
    if race.every:
        return f"{name} brought every piece to {race.region.words}"
    square = next(squares_of(position.where(race.codes[side]) & race.region.masks[side]))
    piece = position.man(square).kind.name
    return f"{name}'s {piece} reached the goal at {position.variant.board.names[square]}"


def _has_arrived(position: Position, race: Race, side: int) -> bool:
    runners = position.where(race.codes[side])
    home = runners & race.region.masks[side]
    return bool(home) and (home == runners or not race.every)


def _can_reply(position: Position, race: Race) -> bool:
    return any(_has_arrived(position.moved(move), race, 1) for move in legal.main_moves(position))


def drawn_by(position: Position) -> str | None:
    """The automatic draws that one position is enough to show."""
    endings = position.variant.endings
    if endings.dead_material and _is_dead(position):
        return "dead material: neither side can mate"
    if 0 < endings.quiet_plies <= position.quiet:
        pawns = [kind.name for kind in position.variant.kinds.values() if kind.pawn]
        moves = f" or a {' or '.join(pawns)}'s move" if pawns else ""
        return f"{endings.quiet_plies} plies without a capture{moves}"
    return None


def _is_dead(position: Position) -> bool:
    variant, pieces = position.variant, position.pieces
    for code in variant.mating:
        if pieces[code]:
            return False
    knights = bishops = 0
    for code, man in variant.men.items():
        if pieces[code] and not (man.kind.royal or man.kind.neutral):
            if man.kind.letter == variant.endings.dead_material[0]:
                knights |= pieces[code]
            else:
                bishops |= pieces[code]
    if knights:
        return not bishops and knights.bit_count() == 1
    return len({variant.board.shade(square) for square in squares_of(bishops)}) <= 1

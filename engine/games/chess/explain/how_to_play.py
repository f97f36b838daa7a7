"""A variant's aim, turns and draws in words, read from its compiled rules."""

import re
from collections.abc import Iterator

from referee.engine.games.chess.model.men import any_of, with_article
from referee.engine.games.chess.model.variant import Race, Variant

_NO_MOVE = {
    "draw": "If a side has no legal move{unless}, the game is drawn.",
    "loss": "A side that has no legal move {result}.",
    "win": "A side that has no legal move{unless} wins.",
    "skip": "A side that has no legal move{unless} misses its turn.",
}


def variant_rules(variant: Variant, max_plies: int) -> list[str]:
    """How each piece moves is left to the legend."""
    endings = variant.endings
    unless = " and is not in check" if endings.check else ""
    result = "is out" if len(variant.sides) > 2 else "loses"
    no_move = _NO_MOVE[endings.stalemate].format(unless=unless, result=result)
    return [
        " ".join(_turns(variant)),
        " ".join([*_ways_to_win(variant, result), no_move]),
        f"The game is drawn {any_of(list(_draws(variant, max_plies)))}.",
        "The legend says how each piece moves.",
    ]


def _turns(variant: Variant) -> Iterator[str]:
    *names, last = (side.name for side in variant.sides)
    turn = variant.turn
    count = "one move" if turn.moves == 1 else f"{turn.moves} moves"
    yield f"{', '.join(names)} and {last} take turns, and a turn is {count}."
    if turn.opening != turn.moves:
        yield f"The very first turn has {turn.opening}."
    if max(turn.moves, turn.opening) > 1 and any(variant.royals):
        yield "A move that gives check ends the turn."
    if turn.shared:
        shared = variant.men[turn.shared].kind.name
        yield f"After each move, the same player must also move the {shared}."
    if turn.must_capture:
        yield "A side that can capture must do so."
    if turn.seats_per_side > 1:
        yield f"Each side is {turn.seats_per_side} partners, who take its turns in rotation."


def _ways_to_win(variant: Variant, result: str) -> Iterator[str]:
    endings, many = variant.endings, len(variant.sides) > 2
    royal = any_of([kind.name for kind in variant.kinds.values() if kind.royal] or [""])
    if endings.checks_forbidden:
        yield f"No move may leave any {royal} under attack, not even an enemy's."
    elif endings.check:
        yield f"A {royal} that is under attack is in check, and no move may leave your own so."
        yield f"A side that cannot escape check is checkmated, and {result}."
    elif royal:
        yield f"There is no check: a {royal} may be left under attack, and taken."
    losses = [_loss([need.reason for need in needs]) for needs in endings.needs]
    if len(set(losses)) > 1:
        named = zip(variant.sides, losses, strict=True)
        yield from (f"{side.name} {result} when it {loss}." for side, loss in named if loss)
    elif losses[0]:
        yield f"A side {result} when it {losses[0]}."
    if many and (any(losses) or endings.check or endings.stalemate == "loss"):
        yield "The pieces of a side that is out leave the board, and the last side left wins."
    yield from (_race(variant, race) for race in endings.races)


def _loss(reasons: list[str]) -> str:
    """Several kinds that a side needs are told in one clause."""
    found = {reason: re.fullmatch("has no (?!more than )(.*) left", reason) for reason in reasons}
    kinds = [f"no {kind[1]}" for kind in found.values() if kind]
    others = [reason for reason, kind in found.items() if not kind]
    return " or ".join([f"has {any_of(kinds)} left", *others] if kinds else others)


def _race(variant: Variant, race: Race) -> str:
    kinds = [variant.men[code].kind.name for code in race.codes[0]]
    whole_army = len(kinds) == len(variant.lettering.owned)
    piece = "piece" if whole_army else any_of(kinds)
    runners = f"every {piece}" if race.every else with_article(piece)
    words = f"A side wins by bringing {runners} to {race.region.words}."
    if race.reply:
        first, second = (side.name for side in variant.sides)
        words += f" If {second} arrives straight after {first}, it is a draw."
    return words


def _draws(variant: Variant, max_plies: int) -> Iterator[str]:
    endings = variant.endings
    if endings.repetition:
        yield f"when a position occurs {endings.repetition} times"
    if endings.quiet_plies:
        pawns = [kind.name for kind in variant.kinds.values() if kind.pawn]
        moves = f" or {with_article(any_of(pawns))}'s move" if pawns else ""
        yield f"after {endings.quiet_plies} moves in a row without a capture{moves}"
    if endings.dead_material:
        yield "when too few pieces are left to checkmate"
    yield f"after {max_plies} moves in all, counting every side's"

"""Tries the listed moves, and the other text that a bot may send."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from random import Random

from referee.admin.conformance.findings import Failed, Trace
from referee.admin.conformance.playing import expect
from referee.admin.conformance.walk import Walk
from referee.engine.board import BoardState
from referee.engine.checked import checked_outcome, checked_score
from referee.engine.files.errors import excerpt
from referee.engine.foul import Foul
from referee.engine.steps import Step, after_step, play_step, random_step

_MOST_TRIED = 24  # Of the moves of one position.
_STEPS_AFTER_JUNK = 20
_NONSENSE = ("not a move", "?", "é♞", "{", "[" * 3000)
_ODD_TEXT = ("", "0", "-1", "99", "1.5", "²", "9" * 5000, "a", "z9", ",", "null", "[]", "{}", '""')
_ODD_NUMBERS = ("-1", "0", "99", "9" * 400, "1e308", "NaN", "Infinity", "null", '"1"', "[1]", "²")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e-?\d+)?")
_ADVICE = (
    "A bot may send any text. Refuse it with referee.BAD_MOVE_TEXT.broken(…) or "
    "referee.illegal_move(…), or the bot's mistake becomes the game's failure."
)


def try_listed_moves(walk: Walk, step: Step, chance: Random) -> None:
    """`step` is a legal one of this position."""
    for seat in step:
        for move in _some(walk.moves(seat), chance):
            other = {**step, seat: move}
            advice = "Accept every move that you list, or leave it out of the list."
            with walk.calling("listed-moves", walk.call_for(other), advice):
                after_step(walk.state, other)


def try_junk_moves(walk: Walk, step: Step, trace: Trace, chance: Random) -> None:
    seat, before = chance.choice(list(step)), walk.look()
    listed = walk.moves(seat)
    elsewhere = [move for each in trace.steps for move in each.values()]
    tried = [*_NONSENSE, *_ODD_TEXT, *_some([*_altered(step[seat])], chance)]
    for move in dict.fromkeys([*tried, *_some(elsewhere, chance)]):
        if move not in listed:
            _try_junk(walk, {**step, seat: move}, seat, listed, before)


def _altered(move: str) -> Iterator[str]:
    yield from (move[:-1], move[1:], move + move, move[::-1].strip(), move[:-1] + "z")
    for number in list(_NUMBER.finditer(move))[:4]:
        yield from (move[: number.start()] + odd + move[number.end() :] for odd in _ODD_NUMBERS)


def _some(moves: Sequence[str], chance: Random) -> Sequence[str]:
    return moves if len(moves) <= _MOST_TRIED else chance.sample(moves, _MOST_TRIED)


def _try_junk(
    walk: Walk, step: Step, seat: int, listed: Sequence[str], before: dict[str, str]
) -> None:
    call, move = walk.call_for(step), step[seat]
    with walk.calling("junk-moves", call, _ADVICE):
        try:
            after = after_step(walk.state, step)
        except Foul:
            after = None
    if after is None:
        _refuse(walk, step, before)
        return
    if listed and not _is_another_spelling(walk, after, step, seat, listed):
        message = f"{call} is accepted, though the move is not listed"
        advice = "Refuse it with referee.illegal_move(…), or list it."
        place = walk.line_of("check_move", "play")
        if move in _NONSENSE:
            raise walk.failure("junk-moves", message, advice, place)
        walk.warn("junk-moves", message, advice, place)
    with walk.calling("junk-moves", f"{call} is accepted, and then the game", _ADVICE):
        _play_on(walk, after)


def _refuse(walk: Walk, step: Step, before: dict[str, str]) -> None:
    """On the state itself, as in a match."""
    call, known = walk.call_for(step), {rule.name for rule in walk.game.rules}
    with walk.calling("refused-moves", call):
        try:
            play_step(walk.state, step)
        except Foul as foul:
            place = walk.line_of_error(foul)
            if foul.rule not in known:
                message = f"{call} breaks the rule '{excerpt(foul.rule)}', which the game lacks"
                advice = "Add it to `rules`, or the foul's test case cannot be read."
                raise walk.failure("junk-moves", message, advice, place) from None
        else:
            place = None
    expect(walk, before, "refused-moves", f"after {call} was refused", place)


def _is_another_spelling(
    walk: Walk, after: BoardState, step: Step, seat: int, listed: Sequence[str]
) -> bool:
    if step[seat] in _NONSENSE:
        return False

    def seen(state: BoardState) -> object:
        other = copy(walk)
        other.state = state
        try:
            return other.look()
        except Failed:
            return None

    wanted = seen(after)
    for move in listed if wanted else ():
        with walk.calling("listed-moves", walk.call_for(legal := {**step, seat: move})):
            if seen(after_step(walk.state, legal)) == wanted:
                return True
    return False


def _play_on(walk: Walk, state: BoardState) -> None:
    """A bid of NaN does no harm until it is scored."""
    chance = Random(0)
    for _ in range(_STEPS_AFTER_JUNK):
        for seat in range(walk.seats):
            checked_score(state, seat)
        if checked_outcome(state) or not (
            step := random_step(walk.game, state, walk.seats, chance)
        ):
            return
        play_step(state, step)

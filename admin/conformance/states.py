"""Tries what is done with a state beside playing it: copying, reading back, judging, removing."""

import math
from contextlib import suppress
from copy import copy
from random import Random

from referee.admin.conformance.findings import Tell, Trace
from referee.admin.conformance.playing import expect
from referee.admin.conformance.walk import Walk, difference
from referee.engine.board import BoardState
from referee.engine.files.errors import InputError, excerpt
from referee.engine.game import Game
from referee.engine.greedy import greedy_choice
from referee.engine.kinds import RevealingState
from referee.engine.steps import Step, after_step, play_step, random_step, seat_view, seats_to_move

_STEPS_AFTER_REMOVAL = 20
_READ_BACK = ("position()", "to_move()", "moves()")
_READ_ALL = (
    "Put all that decides the legal moves in position(), and read it in start(). If no text can "
    "hold it, inherit from referee.UnwritableState."
)


def try_a_copy(walk: Walk, step: Step | None) -> None:
    """Plays on one copy, and goes on with another."""
    before = walk.look()
    with walk.calling("copies", "copy()", "Define copy(), if deepcopy cannot copy your state."):
        spare = walk.state.copy()
    if not isinstance(spare, BoardState):
        message = f"copy() gave {excerpt(repr(spare))}"
        raise walk.failure("copies", message, "Return a new state.", walk.line_of("copy"))
    if step:
        with walk.calling("copies", f"{walk.call_for(step)} on a copy"):
            play_step(spare, step)
        expect(walk, before, "copies", f"after {walk.call_for(step)} on a copy of the state")
    with walk.calling("copies", "copy()"):
        walk.state = walk.state.copy()


def try_reading_back(walk: Walk) -> None:
    before, again = walk.look(), copy(walk)
    call = f"start(…, '{excerpt(before['position()'], 70)}')"
    with walk.calling("positions", call, _READ_ALL):
        again.state = walk.game.start(walk.seats, 0, before["position()"])  # As in a case.
    # History may show in a view, a score or a draw by repetition.
    wanted = {call: text for call, text in before.items() if call in _READ_BACK}
    found = again.look()
    if "to_move()" in before.keys() - found.keys():
        wanted["outcome()"] = before["outcome()"]
    if changed := difference(wanted, found):
        raise walk.failure("positions", f"after {call}, {changed}", _READ_ALL, walk.line_of())


def try_bad_positions(walk: Walk) -> None:
    position = walk.look()["position()"]
    for text in ("nonsense", position[: len(position) // 2], position + position):
        with walk.calling("positions", call := f"start(…, '{excerpt(text, 70)}')"):
            try:
                with suppress(InputError):
                    walk.game.start(walk.seats, walk.seed, text)
            except Exception as error:
                advice = (
                    "Raise referee.InputError for a bad position: students write them in cases."
                )
                message = f"{call} raised {excerpt(repr(error))}"
                walk.warn("positions", message, advice, walk.line_of_error(error))


def try_queries(walk: Walk, step: Step, chance: Random) -> None:
    """What `builtin:greedy` asks, and what the other seats are told of a move."""
    state, before = walk.state, walk.look()
    for seat, move in step.items():
        side = walk.sides[seat]
        with walk.calling("scores", call := f"evaluate({side})", "Give a number."):
            if math.isnan(state.evaluate(side)):
                place = walk.line_of("evaluate")
                raise walk.failure("scores", f"{call} gave nan", "Give a number.", place)
        expect(walk, before, "queries", f"after {call}", walk.line_of("evaluate"))
        if all(map(walk.moves, step)):
            _try_greedy(walk, seat, chance)
        if isinstance(state, RevealingState):
            with walk.calling("views", "revealed_move()"):
                after = after_step(state, step)
                for other in set(range(walk.seats)) - {seat}:
                    assert isinstance(after, RevealingState)
                    if not isinstance(told := after.revealed_move(move, seat, other), str | None):
                        raise TypeError(f"it must give text or None, not {told!r}")


def _try_greedy(walk: Walk, seat: int, chance: Random) -> None:
    with walk.calling("listed-moves", "greedy_move()"):
        view = seat_view(walk.state, seat, walk.seats)
        move = greedy_choice(walk.game, walk.state.copy(), view, chance)
    if move not in walk.moves(seat):
        message, place = (
            f"greedy_move() gave {move!r}",
            walk.line_of("greedy_move_for", "greedy_move"),
        )
        raise walk.failure("listed-moves", message, "Give a move that is listed.", place)


def try_without_looking(game: Game, trace: Trace, tell: Tell) -> None:
    """A live match, its replay and its page each look at a state more or less often."""
    walk = Walk(game, trace.seats, trace.seed, tell)
    for step in trace.steps:
        walk.play(step, "queries")
    cause = "when the same moves were played without asking for views, moves or scores"
    expect(walk, trace.seen[-1], "queries", cause, walk.line_of("view", "moves_for", "moves"))


def try_removal(walk: Walk, chance: Random) -> None:
    playing = walk.in_play()
    if len(sides := sorted({walk.sides[seat] for seat in playing})) < 3:
        return
    side = chance.choice([walk.sides[walk.to_move()[0]], chance.choice(sides)])
    gone = [seat for seat in playing if walk.sides[seat] == side]
    advice = "With three sides or more, remove(seat) must let the others play on."
    with walk.calling("removal", call := f"remove({gone[0]}), or play after it,", advice):
        state = walk.state.copy()
        for seat in gone:
            state.remove(seat)
        for _ in range(_STEPS_AFTER_REMOVAL):
            left = {walk.sides[seat] for seat in playing if not state.is_out(seat)} - {side}
            if state.outcome() or len(left) < 2:
                return
            if set(seats_to_move(state)) & set(gone):
                message = f"after {call.partition(',')[0]}, that seat still gets a turn"
                raise walk.failure("removal", message, advice, walk.line_of("remove"))
            if not (step := random_step(walk.game, state, walk.seats, chance)):
                return
            play_step(state, step)

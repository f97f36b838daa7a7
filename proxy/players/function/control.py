"""The driver without the student's code. It goes over a match in which a function bot failed."""

from contextlib import suppress
from random import Random
from time import process_time
from typing import Any

from referee.engine.lookahead.shared import rules_failure
from referee.engine.view_only import LookaheadError, PartialState
from referee.proxy.lookahead import Lookahead
from referee.proxy.players.function.terms import Mistake
from referee.proxy.players.function.wire import Wire
from referee.proxy.protocol.message import TRUE

_MOST_MOVES, _MOST_PLIES, _MOST_SECONDS = 200, 2000, 3.0


def follow(wire: Wire, lookahead: Lookahead) -> None:
    """It answers once loaded, and again at the end. What the bot had sent comes inside SAID."""
    wire.say(TRUE)
    while True:
        message = wire.hear()
        if message.tag == "SAID":
            lookahead.said(message.children[0])
        elif message.tag == "CHECK":
            if message.attributes["search"] == "True" and (failure := rules_failure()):
                raise Mistake(failure)
            if message.attributes["decision"] == "True":
                state = lookahead.state()
                if message.attributes["search"] == "True":
                    with suppress(LookaheadError):  # The game offers none, and the bot was told.
                        _search(state)
            wire.say(TRUE)
        else:
            lookahead.hear(message)


def _search(state: Any) -> None:
    """Does what any search does: it tries each move, and plays on at random."""
    chance, until = Random(0), process_time() + _MOST_SECONDS
    if isinstance(state, PartialState):
        state = state.sample(chance)
    state.evaluate(0)
    for move in (first := state.moves()[:_MOST_MOVES]):
        line = state.copy()
        for _ in range(_MOST_PLIES // len(first)):
            line.play(move)
            if process_time() > until:
                return
            if line.outcome() is not None or not line.moves():
                break
            line.evaluate(0)
            move = chance.choice(line.moves())

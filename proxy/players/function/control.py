"""The driver without the student's code. It goes over a match in which a function bot failed."""

from random import Random
from typing import Any

from referee.engine.board import BoardState, after_move
from referee.engine.lookahead.shared import check_rules_load
from referee.engine.steps import seats_to_move
from referee.proxy.lookahead import Lookahead
from referee.proxy.players.function.wire import Wire
from referee.proxy.protocol.message import TRUE

_MOST_MOVES = 200


def follow(wire: Wire, lookahead: Lookahead) -> None:
    """It answers once loaded, and again at the end. What the bot had sent comes inside SAID."""
    wire.say(TRUE)
    while True:
        message = wire.hear()
        if message.tag == "SAID":
            lookahead.said(message.children[0])
        elif message.tag == "CHECK":
            if message.attributes["search"] == "True":
                check_rules_load()
            if message.attributes["decision"] == "True":
                state = lookahead.state()
                if message.attributes["search"] == "True":
                    _search(state)
            wire.say(TRUE)
        else:
            lookahead.hear(message)


def _search(state: Any) -> None:
    """Does once what any search does."""
    if not isinstance(state, BoardState):
        return
    moves, seats = list(state.moves()), seats_to_move(state)
    tried = Random(0).sample(moves, min(len(moves), _MOST_MOVES)) if len(seats) == 1 else []
    for each in (state.copy(), *(after_move(state, move) for move in tried)):
        if each.outcome() is None:
            each.moves()
            each.evaluate(0)

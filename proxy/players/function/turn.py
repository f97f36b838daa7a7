"""The second parameter of `choose_move`."""

import json
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from referee.engine.files.xml_node import Node
from referee.proxy.lookahead import Lookahead
from referee.proxy.players.function.countdown import Countdown

_USUAL_SECONDS = 5.0  # A turn of Squadron Scramble does not tell its limit. Our referee does.


class Turn:
    """docs/function-bots.md says what each member means."""

    seat: int
    seats: int
    moves: list[str]
    last: list[str]
    options: dict[str, Any]
    random: Random
    seconds: float
    increment: float | None
    position: str | None
    observation: Any
    time_left: Callable[[], float]

    def __repr__(self) -> str:
        shown = ("seat", "seats", "moves", "last", "options", "seconds")
        return f"Turn({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"


class TurnMaker:
    """Hears every message, and keeps what a `Turn` tells."""

    def __init__(self, chance: Random) -> None:
        self._chance, self._countdown = chance, Countdown()
        self._seat, self._seats = 0, 2
        self._seconds = _USUAL_SECONDS
        self._measured_by = "wall"

    def hear(self, message: Node) -> None:
        given = message.attributes
        if "seats" in given:  # START, or the event that tells a seat.
            self._seat, self._seats = int(given["seat"]), int(given["seats"])
        if message.tag == "EVENT" and given["type"] == "clock":
            self._seconds, self._measured_by = float(given["time"]), given["by"]
        if message.tag == "TURN":
            self._seconds = float(given.get("time", self._seconds))
            self._countdown.start(self._seconds, self._measured_by)

    def make(self, request: Node, moves: Sequence[str], lookahead: Lookahead) -> Turn:
        turn, given = Turn(), request.attributes
        turn.seat, turn.seats, turn.moves = self._seat, self._seats, list(moves)
        turn.last = list(lookahead.last)
        turn.options, turn.random = dict(lookahead.options), self._chance
        turn.seconds, turn.time_left = self._seconds, self._countdown.left
        turn.increment = float(given["increment"]) if "increment" in given else None
        turn.position = given.get("position")
        turn.observation = json.loads(given.get("observation", "null"))
        return turn

"""The built-in bots at any board game."""

import sys
from contextlib import suppress
from random import Random
from typing import Any, cast

from referee.engine.board import BoardGame
from referee.engine.files.errors import InputError
from referee.engine.files.text import Source
from referee.engine.files.xml_file import Node
from referee.engine.foul import Foul, Kind
from referee.engine.game import GameSpec
from referee.engine.registry import make_game
from referee.proxy.protocol.client import Connection
from referee.proxy.protocol.message import TRUE, element


def make_bot(briefing: Any, kind: str, chance: Random) -> "BoardBot":
    if kind not in ("greedy", "cheater"):
        return BoardBot(None, chance)
    name, options, rules, plugin = briefing
    spec = GameSpec(name, tuple(map(tuple, options)), Source(*rules) if rules else None, plugin)
    return BoardBot(cast(BoardGame, make_game(spec)), chance)


class BoardBot:
    """Without a `game` it needs no rules: it picks among the moves that it is sent."""

    def __init__(self, game: BoardGame | None, chance: Random) -> None:
        self._game, self._chance = game, chance
        self._seats, self._side = 2, 0
        if game:
            game.start(game.seats[0], 0).moves()  # Builds its tables before the clock runs.

    def notice(self, admin: Connection, message: Node) -> None:
        if message.tag == "START":
            self._seats = int(message.attributes["seats"])
            if self._game:
                self._side = self._game.sides(self._seats)[int(message.attributes["seat"])]
            admin.say(TRUE)

    def play(self, admin: Connection, turn: Node) -> None:
        moves = turn.attributes["moves"].split()
        if not moves:
            sys.exit("a built-in bot needs the legal moves, and the game's moves() lists none")
        move = self._best(turn.attributes["position"])
        if move not in moves:
            move = self._chance.choice(moves)
        admin.say(element("MOVE", text=move))

    def cheat(self, admin: Connection, turn: Node) -> None:
        """Plays a move that is written well but not allowed here, if it can think of one."""
        assert self._game
        state = self._game.start(self._seats, 0, turn.attributes["position"])
        later = [move for first in state.moves()[:20] for move in state.after(first).moves()]
        altered = [move[:-1] + digit for move in state.moves() for digit in "0123456789"]
        for move in [*later, *altered]:
            try:
                state.after(move)
            except Foul as foul:
                if foul.kind is Kind.CHEATING:
                    admin.say(element("MOVE", text=move))
                    return
        self.play(admin, turn)

    def _best(self, position: str) -> str | None:
        if self._game:
            with suppress(InputError):  # A view that hides something may not be a position.
                state = self._game.start(self._seats, 0, position)
                return state.greedy_move(self._side, self._chance)
        return None

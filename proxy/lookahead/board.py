"""Look-ahead in a board game."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from referee.engine.board import BoardGame
from referee.engine.files.xml_node import Node
from referee.engine.lookahead.follower import Follower
from referee.engine.lookahead.shared import SharedGame
from referee.engine.view_only import ViewState
from referee.proxy.protocol.dialects.board.reading import game_of_deal, last_in, options_in, view_in
from referee.proxy.protocol.message import element


class BoardLookahead:
    def __init__(self, shared: SharedGame, game: BoardGame | None, chance: Random) -> None:
        self._obstacle, self._chance = shared.obstacle, chance
        self.options: Mapping[str, Any] = {}
        self.last: Sequence[str] = ()
        self._use(game)
        self._seat, self._seats = 0, 2
        self._turn: Node | None = None
        self._events: list[int | None] = []  # Since the last turn: a seat that left, or a move.

    def hear(self, node: Node) -> None:
        given = node.attributes
        if node.tag == "START":
            self._seat, self._seats = int(given["seat"]), int(given["seats"])
            if self.game is None:
                self.options = options_in(node)
            elif self._follower:
                drawn = game_of_deal(self.game, node, any_game=True)
                if drawn is not self.game:
                    self._use(drawn)
            if self._follower:
                self._follower.start(view_in(node, self._seat, self._seats))
        elif node.tag == "EVENT" and given["type"] in ("move", "out"):
            self._events.append(int(given["seat"]) if given["type"] == "out" else None)
        elif node.tag == "TURN":
            self._turn, self.last = node, last_in(node)
            if self._follower:
                self._catch_up(self._follower)
            self._events = []

    def said(self, node: Node) -> None:
        """The next turn's `last` tells it."""

    def state(self) -> Any:
        assert self._turn
        view, listed = view_in(self._turn, self._seat, self._seats), self._turn.attributes
        moves = listed["moves"].split() if "moves" in listed else None
        if self._follower is None:
            return ViewState(view, moves or (), 0, self._obstacle)
        return self._follower.state(view, moves)

    def message(self, move: str) -> str:
        return element("MOVE", text=move)

    def _use(self, game: BoardGame | None) -> None:
        self.game = game
        self._follower = Follower(game, self._chance) if game and not self._obstacle else None
        self.options = game.settings if game else {}

    def _catch_up(self, follower: Follower) -> None:
        """Moves come from `last`, which also has an opening's. Events tell where a seat left."""
        last, done = self.last, 0
        for at, seat in enumerate(self._events):
            if seat is not None:
                before = max(done, len(last) - self._events[at:].count(None))
                follower.follow(last[done:before], self._seat)
                follower.remove(seat)
                done = before
        follower.follow(last[done:], self._seat)


LOOKAHEAD = BoardLookahead

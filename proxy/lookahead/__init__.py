"""Turns the messages that a bot hears into states to search with. It runs in the bot's sandbox."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from random import Random
from typing import Any, Protocol

from referee.engine.files.xml_node import Node
from referee.engine.game import Game
from referee.engine.lookahead.shared import shared_game
from referee.engine.view_only import LookaheadError


class Lookahead(Protocol):
    """Each dialect has a module here, whose `LOOKAHEAD` is one of these."""

    game: Game | None
    options: Mapping[str, Any]
    last: Sequence[str]  # The moves since the seat's previous turn began, its own first.

    def hear(self, node: Node) -> None:
        """Takes in each of the admin's messages."""

    def said(self, node: Node) -> None:
        """Takes in each of the bot's own."""

    def state(self) -> Any:
        """A private state for the decision that is due."""

    def message(self, move: str) -> str:
        """The XML that makes this move. Raises a `Foul` if none does."""


def start_lookahead(chance: Random) -> Lookahead:
    """Loads the rules, so call it before registering. `chance` is the bot's own."""
    shared, game = shared_game(), None
    assert shared, "the referee names the game to every bot that looks ahead"
    try:
        game = shared.game()
    except LookaheadError as error:
        shared = shared._replace(obstacle=error.reason)
    made: Lookahead = import_module(f"{__name__}.{shared.dialect}").LOOKAHEAD(shared, game, chance)
    return made

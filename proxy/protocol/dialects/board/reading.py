"""START and TURN as our own bots read them."""

import json
from collections.abc import Sequence
from typing import cast

from referee.engine.board import BoardGame
from referee.engine.files.errors import InputError
from referee.engine.files.text import Source
from referee.engine.files.xml_node import Node
from referee.engine.game import Game
from referee.engine.kinds import SeatView
from referee.engine.options import option_text
from referee.engine.registry import make_game


def view_in(message: Node, seat: int, seats: int) -> SeatView:
    observation = json.loads(message.attributes.get("observation", "null"))
    return SeatView(seat, seats, message.attributes["position"], observation)


def last_in(turn: Node) -> Sequence[str]:
    listed = turn.attributes.get("last-json")
    return json.loads(listed) if listed else turn.attributes["last"].split()


def options_in(start: Node) -> dict[str, str]:
    given = (child.attributes for child in start.children if child.tag == "OPTION")
    return {each["name"]: each["value"] for each in given}


def game_of_deal(game: BoardGame, start: Node, any_game: bool = False) -> BoardGame:
    """A bot that connects from elsewhere learns only now which rules the deal has drawn.

    Without `any_game` an operator's own stays as it is, so that a seed keeps its match.
    """
    is_ours = type(game).__module__.startswith("referee.")
    if type(game).for_deal is Game.for_deal or not (is_ours or any_game):
        return game
    spec, options = game.spec, options_in(start)
    text = next((child.text for child in start.children if child.tag == "RULES"), None)
    rules = spec.rules
    if text and (not rules or rules.text.strip() != text.strip()):
        rules = Source("rules", text)
    elif all(option_text(game.settings.get(name)) == text for name, text in options.items()):
        return game
    drawn = spec._replace(options=tuple(sorted(options.items())), rules=rules)
    try:
        return cast(BoardGame, make_game(drawn))
    except InputError:  # A game may put in its settings what is no option.
        return game

"""Makes the `state` that a function bot is given."""

from random import Random
from typing import Any

from referee.engine.files.xml_node import Node
from referee.engine.kinds import SeatView


class Lookahead:
    def __init__(self, chance: Random) -> None:
        self.registration = {"events": "true"}
        self.options: dict[str, Any] = {}
        self._view = SeatView(0, 2, "")

    def hear(self, message: Node) -> None:
        given = message.attributes
        if message.tag == "START":
            self._view = SeatView(int(given["seat"]), int(given["seats"]), "")
            options = (each.attributes for each in message.children if each.tag == "OPTION")
            self.options = {option["name"]: option["value"] for option in options}
        elif message.tag == "TURN":
            self._view = self._view._replace(position=given["position"])

    def said(self, message: Node) -> None:
        pass

    def state(self) -> Any:
        return self._view

    def message(self, move: str) -> str:
        raise NotImplementedError

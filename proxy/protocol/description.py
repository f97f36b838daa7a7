"""What a server says of its game to a caller that has yet to start its bot."""

from typing import NamedTuple, Self

from referee.engine.files.text import Source
from referee.engine.files.units import TimeControl
from referee.engine.files.xml_node import Node
from referee.engine.game import GameSpec
from referee.proxy.protocol.dialects.base import settings_xml
from referee.proxy.protocol.message import attribute, element

DESCRIBE = "DESCRIBE"


class Description(NamedTuple):
    game: GameSpec  # Its `plugin` never travels.
    time: TimeControl
    is_contest: bool

    def xml(self) -> str:
        facts = {"name": self.game.name, "time": self.time, "contest": str(self.is_contest).lower()}
        return element("GAME", "".join(settings_xml(self.game)), **facts)

    @classmethod
    def read(cls, node: Node) -> Self:
        time = TimeControl.parse(attribute(node, "time"))
        is_contest = attribute(node, "contest") == "true"
        return cls(read_settings(attribute(node, "name"), node), time, is_contest)


def read_settings(name: str, node: Node) -> GameSpec:
    """The inverse of `settings_xml`."""
    options = [child for child in node.children if child.tag == "OPTION"]
    rules = (Source("the server's rules", c.text) for c in node.children if c.tag == "RULES")
    pairs = tuple((attribute(each, "name"), attribute(each, "value")) for each in options)
    return GameSpec(name, pairs, next(rules, None))

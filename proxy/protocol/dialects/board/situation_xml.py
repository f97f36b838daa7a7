"""A situation as a test case writes it: a POSITION, or a HISTORY with its seed."""

import re

from referee.engine.files.errors import excerpt
from referee.engine.files.xml_file import Node
from referee.engine.situation import Played, Situation
from referee.proxy.protocol.message import Misfit, attribute, children, element, leaf

POSITION, HISTORY, PLAYED, REMOVED = TAGS = "POSITION", "HISTORY", "PLAYED", "REMOVED"


def situation_xml(situation: Situation) -> str:
    position, seed, played, seat = situation
    if seed is None:
        return element(POSITION, text=position, seat=seat)
    content = "".join(
        element(REMOVED if move is None else PLAYED, seat=mover, text=move)
        for mover, move in played
    )
    return element(HISTORY, content, seed=seed, position=position, seat=seat)


def read_situation(node: Node) -> Situation:
    seat = _number(node, "seat") if "seat" in node.attributes else None
    if node.tag == POSITION:
        return Situation(attribute(leaf(node), "text"), seat=seat)
    played = [_played(leaf(child, PLAYED, REMOVED)) for child in children(node)]
    return Situation(node.attributes.get("position"), _number(node, "seed"), played, seat)


def _played(node: Node) -> Played:
    move = attribute(node, "text").strip() if node.tag == PLAYED else None
    return Played(_number(node, "seat"), move)


def _number(node: Node, name: str) -> int:
    text = attribute(node, name).strip()
    if not re.fullmatch("-?[0-9]{1,4000}", text):
        raise Misfit(node, f"{name} must be a whole number, not '{excerpt(text)}'")
    return int(text)

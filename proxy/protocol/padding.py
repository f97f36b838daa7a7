"""Strips a message to what it means, so that a bot cannot swell a log with padding."""

from lxml import etree

from referee.engine.files.xml_file import PARSER, Node, to_node
from referee.proxy.protocol.framing import MAX_DEPTH
from referee.proxy.protocol.message import element

_LEFT_AS_SENT = 512
_MEANINGFUL = {
    "REGISTER": ("events", "legal"),
    "MOVE": ("text",),
    "AIRCRAFT": ("name", "tag"),
    "KEEPEM": ("tag",),
    "TURN-GET-CARDS-FROM-STACK": ("no",),
}


def unpadded(raw: bytes) -> bytes:
    """`raw` is a message that the admin has accepted."""
    if len(raw) <= _LEFT_AS_SENT:
        return raw
    return _written(to_node(etree.fromstring(raw, PARSER), MAX_DEPTH)).encode()


def _written(node: Node) -> str:
    given = node.attributes
    kept = {key: given[key].strip() for key in _MEANINGFUL.get(node.tag, ()) if key in given}
    if "no" in kept:
        kept["no"] = kept["no"].lstrip("+0")
    return element(node.tag, "".join(map(_written, node.children)), **kept)

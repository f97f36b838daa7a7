"""Messages: one as a bot sent it, the grammar's basic checks, and writing XML."""

import re
from typing import NamedTuple

from referee.engine.files.errors import excerpt
from referee.engine.files.xml_node import Node
from referee.engine.foul import Rule
from referee.proxy.protocol.rules import BAD_SHAPE

TRUE, FALSE = "<TRUE/>", "<FALSE/>"
# The `content` of a RESIGN that counts even where the grammar has none. No bot can send a content.
RESIGNATION = object()

_NOT_PLAIN = re.compile('[\x00-\x1f"&<>\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]')
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ENTITIES |= {c: f"&#{ord(c)};" for c in "\t\n\r\x85\u2028\u2029"}


class Message(NamedTuple):
    node: Node
    raw: bytes
    content: object = None  # What it says, if it was made from a value and needs no reading.


class Misfit(Exception):
    """A node that breaks the grammar: a foul in a message, an error in a case's set-up."""

    def __init__(self, node: Node, problem: str, rule: Rule = BAD_SHAPE) -> None:
        super().__init__(problem)
        self.node, self.problem, self.rule = node, problem, rule


def escape(text: str) -> str:
    """Text made safe in XML and on one line. What XML cannot hold becomes U+FFFD."""
    return _NOT_PLAIN.sub(_entity, text)


def _entity(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0], "\ufffd")


def element(tag: str, content: str = "", /, **attributes: object) -> str:
    """`content` is XML already. Attributes that are None are left out."""
    head = tag
    for key, value in attributes.items():
        if value is not None:
            head += f' {key}="{escape(str(value))}"'
    return f"<{head}>{content}</{tag}>" if content else f"<{head}/>"


def make_message(tag: str, **attributes: str) -> Message:
    """What a bot would have sent, for a player of ours that stands in for one."""
    return Message(Node(tag, attributes), element(tag, **attributes).encode())


def name_of(node: Node) -> str:
    return f"<{excerpt(node.tag, 40)}>"


def children(node: Node, *tags: str) -> list[Node]:
    """The elements inside `node`, which must be one of `tags` and hold no loose text."""
    if tags and node.tag not in tags:
        wanted = " or ".join(f"<{tag}>" for tag in tags)
        raise Misfit(node, f"expected {wanted}, not {name_of(node)}")
    if node.text and not node.text.isspace():
        raise Misfit(node, f"{name_of(node)} holds the loose text '{excerpt(node.text.strip())}'")
    return node.children


def leaf(node: Node, *tags: str) -> Node:
    if children(node, *tags):
        raise Misfit(node, f"{name_of(node)} must be empty, not hold {name_of(node.children[0])}")
    return node


def attribute(node: Node, name: str) -> str:
    if name not in node.attributes:
        raise Misfit(node, f"{name_of(node)} needs the attribute '{name}'")
    return node.attributes[name]


def read_bool(node: Node) -> bool:
    return leaf(node, "TRUE", "FALSE").tag == "TRUE"

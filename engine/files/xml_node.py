"""The plain tree that XML is read into. A bot's sandbox imports this, and has no lxml."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


class TooDeep(Exception):
    pass


class Node:
    """An element. `tag` is in upper case and the keys of `attributes` in lower."""

    __slots__ = ("attributes", "children", "element", "tag", "text")

    def __init__(self, tag: str, attributes: dict[str, str] | None = None) -> None:
        self.tag = tag
        self.attributes = attributes or {}
        self.children: list[Node] = []
        self.text = ""  # All the text directly inside it.
        self.element: Element | None = None

    @property
    def line(self) -> int | None:
        return None if self.element is None else self.element.sourceline

    def as_written(self) -> str:
        """The element in its author's own spelling, on one line."""
        from lxml import etree

        assert self.element is not None
        text = etree.tostring(self.element, encoding="unicode", with_tail=False)
        return re.sub(r">\s+<", "><", text).replace("\n", " ")


def to_node(element: "Element", max_depth: int) -> Node:
    if max_depth == 0:
        raise TooDeep
    tag = str(element.tag)
    if tag[0] == "{":
        tag = tag.rpartition("}")[2]
    node = Node(tag.upper(), {key.lower(): value for key, value in element.items()})
    node.element = element
    text = element.text or ""
    for child in element:
        node.children.append(to_node(child, max_depth - 1))
        text += child.tail or ""
    node.text = text
    return node

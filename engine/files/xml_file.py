"""XML as a plain tree, read without regard to letter case and without DTDs or entities."""

import re
from typing import TYPE_CHECKING

from lxml import etree

from referee.engine.files.errors import excerpt
from referee.engine.files.text import Source
from referee.engine.files.xml_node import Node as Node
from referee.engine.files.xml_node import TooDeep as TooDeep
from referee.engine.files.xml_node import to_node as to_node

if TYPE_CHECKING:
    Element = etree._Element

_DECLARATION = re.compile(r"\A(\s*)<\?xml\s[^<>]*\?>", re.IGNORECASE)
_DOCTYPE = re.compile(r"(?>(?:\s+|<!--.*?-->|<\?.*?\?>)*)<!DOCTYPE", re.DOTALL)
_PLACE_IN_ERROR = re.compile(r", line \d+, column \d+.*", re.DOTALL)
_IN_PLAIN_WORDS = (
    ("EntityRef", "write & as &amp;"),
    ("Excessive depth", "elements are nested too deep"),
    ("Invalid bytes", "the text is not UTF-8"),
    ("proper UTF-8", "the text is not UTF-8"),
    ("Extra content", "something follows the end of the outermost element"),
)

PARSER, _HUGE_PARSER = (
    etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
        huge_tree=huge,
    )
    for huge in (False, True)
)


def syntax_problem(error: etree.XMLSyntaxError) -> str:
    said = _PLACE_IN_ERROR.sub("", error.msg or "").strip().partition("\n")[0]
    return next((plain for jargon, plain in _IN_PLAIN_WORDS if jargon in said), excerpt(said))


def parse_xml(source: Source, huge: bool = False) -> "Element":
    """The file's root, or a located error."""
    text = _DECLARATION.sub(r"\1", source.text)  # The text is already decoded.
    if doctype := _DOCTYPE.match(text):
        raise source.error("a DOCTYPE is not allowed; remove it", doctype[0].count("\n") + 1)
    try:
        return etree.fromstring(text.encode(errors="replace"), _HUGE_PARSER if huge else PARSER)
    except etree.XMLSyntaxError as error:
        raise source.error(f"broken XML: {syntax_problem(error)}", error.lineno or 1) from None


def load_xml(source: Source, max_depth: int = 40) -> Node:
    try:
        return to_node(parse_xml(source), max_depth)
    except TooDeep:
        raise source.error(f"elements are nested more than {max_depth} deep", 1) from None

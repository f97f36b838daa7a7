"""A log's digest: the hash of its canonical XML, without timings, stderr and layout."""

import hashlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from lxml import etree

from referee.engine.files.text import Source
from referee.engine.files.xml_file import parse_xml

if TYPE_CHECKING:
    from referee.engine.files.xml_file import Element

ANSWERS = "<ANSWERS></ANSWERS>\n"  # Stands in a draft for all of them.


def digest_of(root: "Element") -> str:
    """Of a log that was read. It strips from the tree what does not count."""
    return hashlib.sha256(_canonical(root)).hexdigest()


def draft_digest(draft: str, answers: Iterable[str]) -> str:
    """Of a log that is being written. Its answers come canonical, which spares parsing them."""
    whole = canonical(draft).replace(ANSWERS, "".join(answers))
    return hashlib.sha256(whole.encode()).hexdigest()


def canonical(xml: str) -> str:
    return _canonical(parse_xml(Source("log", xml), huge=True)).decode()


def _canonical(root: "Element") -> bytes:
    etree.strip_attributes(root, "wall", "charged", "delay", "host-share", "starved", "digest")
    etree.strip_elements(root, "STDERR")
    etree.indent(root, space="")
    return etree.tostring(root, method="c14n")

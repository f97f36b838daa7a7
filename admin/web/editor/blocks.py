"""A file's text cut into its top-level forms, even where some of them cannot be read."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from referee.admin.web.editor.rules import Rule, read_rule
from referee.engine.triggers.checker import Scope
from referee.engine.triggers.syntax import TOKEN, TriggerError, read


class Block(NamedTuple):
    start: int
    end: int
    closed: bool = True  # If not, it takes in the rest of the file.
    rule: Rule | None = None  # None if it stays text.


def blocks_of(text: str) -> list[Block]:
    blocks, top = list(_joined(text, _cut(text))), Scope()
    for block in blocks:
        if "define" in (source := text[block.start : block.end]):
            with suppress(TriggerError):
                top.hoist(read(source))
    return [
        each._replace(rule=read_rule(text[each.start : each.end], top.names)) for each in blocks
    ]


def comments_in(source: str) -> list[str]:
    return [token for token in TOKEN.findall(source) if token[0] == ";"]


def _joined(text: str, blocks: Iterator[Block]) -> Iterator[Block]:
    """Stray words in a row, such as a comment that lost its `;`, are one block."""
    for is_form, group in groupby(blocks, lambda block: text[block.start] == "("):
        row = list(group)
        yield from row if is_form else [row[-1]._replace(start=row[0].start)]


def _cut(text: str) -> Iterator[Block]:
    start, depth = None, 0
    for match in TOKEN.finditer(text):
        token = match.group()
        if token[0] == ";" or token.isspace():
            continue
        start = match.start() if start is None else start
        if token == '"':
            break
        depth = max(0, depth + (token == "(") - (token == ")"))
        if not depth and token != "'":
            yield Block(start, match.end())
            start = None
    if start is not None:
        yield Block(start, len(text.rstrip()), closed=False)

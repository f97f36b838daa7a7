"""Parses the formats that describe moves, and the patterns that choose among them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.yaml_node import YamlNode
from referee.engine.games.hexwar.rule_file.names import Symbols
from referee.engine.games.hexwar.rule_file.vectors import PIECES, USE

_PATTERN = re.compile(rf"(?:\[\^O\])?({PIECES})?(?:\(H=([1-9])\))?({USE})")
_BRACES = re.compile(r"(\{[^{}]*\}|[{}])")
_FIELD = re.compile(r"\{([LTP]) ([-O.+])\}")
_WORD = re.compile(r"\{([\w'-]+)\}")


class Placeholder(NamedTuple):
    what: str  # `L` (location), `T` (type) or `P` (both).
    cell: str = ""  # `O` or a use. Empty in the `P` template, which is about one cell.


Format = Sequence[str | Placeholder]


class CellPattern(NamedTuple):
    letters: frozenset[str] | None
    hit_points: int | None
    use: str


class Formats(NamedTuple):
    moves: Sequence[tuple[Sequence[CellPattern], Format]]
    piece: Format = (Placeholder("T"), " at ", Placeholder("L"))


def read_formats(section: YamlNode, symbols: Symbols) -> Formats:
    moves = []
    for key, node in section.only("Moves", "P").get("Moves").mapping().items():
        with node.locating():
            patterns = [_pattern(text, symbols) for text in key.split(",")] if key else []
        moves.append((patterns, read_format(node, symbols)))
    if "P" in section.mapping():
        return Formats(moves, read_format(section.get("P"), symbols, template=True))
    return Formats(moves)


def read_format(node: YamlNode, symbols: Symbols, template: bool = False) -> Format:
    def parse(text: str) -> Format:
        line = re.sub(r"[\t\n]", " ", text.strip("\n"))  # A description is part of one line.
        return [_part(part, symbols, template) for part in _BRACES.split(line) if part]

    return node.parsed(parse)


def _part(text: str, symbols: Symbols, template: bool) -> str | Placeholder:
    if text[0] not in "{}":
        return text
    if template and text in ("{L}", "{T}"):
        return Placeholder(text[1])
    if not template and (field := _FIELD.fullmatch(text)):
        return Placeholder(field[1], field[2])
    if word := _WORD.fullmatch(text):
        return symbols.names.get(word[1], word[1])
    fields = "{T}, {L}" if template else "{L c}, {T c}, {P c} (c is O, -, . or +)"
    raise InputError(f"bad field '{excerpt(text)}'; write {fields}, a piece's letter or a {{Word}}")


def _pattern(text: str, symbols: Symbols) -> CellPattern:
    found = _PATTERN.fullmatch(text)
    if not found:
        raise InputError(
            f"bad pattern '{excerpt(text)}'; write pieces, (H=n) and a use, as in 'C(H=1)-'"
        )
    pieces, hit_points, use = found.groups()
    if use[1:]:
        symbols.letter(use[1:])
    letters = symbols.letters(pieces.strip("[]")) if pieces else None
    return CellPattern(letters, int(hit_points) if hit_points else None, use)

"""The `Directions` and `Symbols` sections: names that stand for one thing or for a group."""

import re
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeVar

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.yaml_node import YamlNode
from referee.engine.games.hexwar.grid import STEPS
from referee.engine.games.hexwar.pieces import CASTLE, EMPTY, TOWER

T = TypeVar("T")

DIRECTION = "[A-Z][A-Z0-9_]*"
ORIGIN = "O"

_REQUIRED = {EMPTY: "an empty cell", CASTLE: "the piece to defend", TOWER: "the neutral piece"}


class Symbols(NamedTuple):
    names: Mapping[str, str]  # Of the pieces, and of the empty cell, by letter.
    members: Mapping[str, Sequence[str]]  # The letters that each letter or class stands for.

    def letters(self, symbols: str) -> frozenset[str]:
        """All that a run of symbols stands for."""
        for symbol in symbols:
            if symbol not in self.members:
                known = " ".join(self.members)
                raise InputError(f"unknown symbol '{excerpt(symbol)}' (the file has {known})")
        return frozenset(letter for symbol in set(symbols) for letter in self.members[symbol])

    def letter(self, text: str) -> str:
        """`text`, which must name one piece or be `0`."""
        if text not in self.names:
            problem = "a class" if text in self.members else "an unknown letter"
            known = " ".join(self.names)
            raise InputError(f"'{excerpt(text)}' is {problem}; one of {known} is needed")
        return text


def read_directions(section: YamlNode) -> dict[str, Sequence[int]]:
    """The turns that each name tries, in order."""
    steps: dict[str, Sequence[int]] = {}
    groups = {}
    for name, value in section.mapping().items():
        if not re.fullmatch(DIRECTION, name):
            raise value.error(f"a direction's name is in capitals, unlike '{excerpt(name)}'")
        if name == ORIGIN:
            if _step(value) != (0, 0):
                raise value.error(f"'O' is the origin, 0,0, not '{excerpt(value.text(''))}'")
        elif isinstance(value.value, list):
            groups[name] = (value, [item.text() for item in value.items()])
        elif (step := _step(value)) in STEPS:
            steps[name] = (STEPS.index(step),)
        else:
            known = "  ".join(f"{x},{y}" for x, y in STEPS)
            typed = excerpt(value.text(""))
            raise value.error(f"'{typed}' is not a step to a neighbour; those are  {known}")
    return _flattened("direction", steps, groups)


def read_symbols(section: YamlNode) -> Symbols:
    table, names, classes = section.get("Piece"), {}, {}
    for symbol, value in table.mapping().items():
        meaning = " ".join(value.text("").split())
        if not re.fullmatch("[A-Z0*@]", symbol):
            raise value.error(f"a symbol is one capital, 0, * or @, unlike '{excerpt(symbol)}'")
        if meaning.startswith("[") and meaning.endswith("]") and symbol not in _REQUIRED:
            classes[symbol] = (value, list(meaning[1:-1]))
        elif symbol in "*@":
            raise value.error(f"'{symbol}' takes a class such as '[FI]', not '{excerpt(meaning)}'")
        elif not meaning or meaning.startswith("["):
            raise value.error(f"'{symbol}' needs a piece's name, not '{excerpt(meaning)}'")
        else:
            names[symbol] = meaning
    for letter, role in _REQUIRED.items():
        if letter not in names:
            raise table.error(f"this lacks the symbol '{letter}' ({role})")
    return Symbols(names, _flattened("symbol", {letter: (letter,) for letter in names}, classes))


def _step(value: YamlNode) -> tuple[int, int] | None:
    found = re.fullmatch(r"([-+]?[01]) *, *([-+]?[01])", value.text(""))
    return (int(found[1]), int(found[2])) if found else None


def _flattened(
    what: str, plain: Mapping[str, Sequence[T]], groups: Mapping[str, tuple[YamlNode, list[str]]]
) -> dict[str, Sequence[T]]:
    for name, (node, members) in groups.items():
        if not members:
            raise node.error(f"the {what} '{excerpt(name)}' lists nothing")
        for member in members:
            if member not in plain and member not in groups:
                hint = suggest(member, [*plain, *groups])
                raise node.error(f"unknown {what} '{excerpt(member)}' in '{excerpt(name)}'; {hint}")
    try:
        order = list(TopologicalSorter({n: g[1] for n, g in groups.items()}).static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        message = f"the {what} '{excerpt(circle[0])}' is circular: {excerpt(' > '.join(circle))}"
        raise groups[circle[0]][0].error(message) from None
    flat = dict(plain)
    for name in order:
        if name in groups:
            flat[name] = tuple(dict.fromkeys(x for part in groups[name][1] for x in flat[part]))
    return flat

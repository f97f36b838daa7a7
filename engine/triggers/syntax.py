"""The data that a trigger file is made of, and the error that points into it."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.engine.files.errors import excerpt


class Symbol(NamedTuple):
    name: str


class Form:
    """A list in brackets. Quoted, it is a value too."""

    __slots__ = ("items",)

    def __init__(self, items: Sequence["Node"]) -> None:
        self.items = items


Datum = int | bool | str | Symbol | Form


class Node(NamedTuple):
    value: Datum
    line: int
    column: int


class Mistake(Exception):
    """Something wrong in a trigger file. Whoever knows the place adds it."""

    def __init__(self, message: str, at: Node | None = None) -> None:
        super().__init__(message)
        self.message, self.at = message, at

    def located(self, at: Node) -> "Mistake":
        self.at = self.at or at
        return self


def written(datum: Datum, room: int = 60) -> str:
    """A datum as it is typed, cut short once it has used up `room` characters."""
    if isinstance(datum, Form):
        items = datum.items
        if len(items) == 2 and items[0].value == Symbol("quote") and room > 0:
            return "'" + written(items[1].value, room - 1)
        text = ""
        for item in items:
            if len(text) >= room:
                return f"({text}…)"
            text += written(item.value, room - len(text) - 2) + " "
        return f"({text.rstrip()})"
    if isinstance(datum, Symbol):
        return excerpt(datum.name, 60)
    if isinstance(datum, bool):
        return "#t" if datum else "#f"
    return f'"{excerpt(datum, 60)}"' if isinstance(datum, str) else str(datum)


def shown(value: object) -> str:
    """Any value, for an error message."""
    if isinstance(value, Symbol | Form):
        return "'" + written(value)
    if isinstance(value, int | str):
        return written(value)
    return "an action's empty value" if value is None else "a function"

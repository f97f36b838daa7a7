"""A trigger file as nested lists: reading them, writing them, and the error that points in."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from referee.engine.files.errors import excerpt
from referee.engine.triggers import limits

TOKEN = re.compile(r"""\s+|;[^\n]*|[()']|"(?>(?:[^"\\]|\\.)*)"|"|[^\s()'";]+""", re.DOTALL)
_INTEGER = re.compile(r"([-+]?)0*([0-9]+)")
_FRACTION = re.compile(r"[-+]?[0-9]*+[.,/][0-9]+")
_STRAY = re.compile(r"[‘’´`“”„\[\]{},|\\]")
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = {'"': '"', "\\": "\\", "n": "\n"}
_ADVICE = (
    dict.fromkeys("‘’´`", "type a plain apostrophe (')")
    | dict.fromkeys("“”„", 'type a plain double quote (")')
    | dict.fromkeys("[]{}", "use round brackets")
    | {",": "separate items with spaces"}
)


class Symbol(NamedTuple):
    name: str


class Form:
    """A list in brackets. Quoted, it is a value too."""

    __slots__ = ("items",)

    def __init__(self, items: Sequence["Item"]) -> None:
        self.items = items


Datum = int | bool | str | Symbol | Form


class Item(NamedTuple):
    value: Datum
    line: int
    column: int


class TriggerError(Exception):
    """Something wrong in a trigger file. Whoever knows the place adds it."""

    def __init__(self, message: str, at: Item | None = None) -> None:
        super().__init__(message)
        self.message, self.at = message, at

    def located(self, at: Item) -> "TriggerError":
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


def unexpected(value: object, expected: str) -> TriggerError:
    return TriggerError(f"expected {expected}, not {shown(value)}")


def read(text: str) -> list[Item]:
    """Text to nested lists, each item with its line and column."""
    top: list[Item] = []
    items = top
    quotes: list[Item] = []  # Apostrophes that wait for their datum.
    enclosing: list[tuple[Item, list[Item], list[Item]]] = []
    line, line_start = 1, 0
    for match in TOKEN.finditer(text):
        token = match.group()
        node = Item(token, line, match.start() - line_start + 1)
        if "\n" in token:
            line += token.count("\n")
            line_start = match.start() + token.rindex("\n") + 1
        if token[0] == ";" or token.isspace():
            continue
        if token == "'":
            quotes.append(node._replace(value=Symbol("quote")))
            continue
        if token == "(":
            if len(enclosing) == limits.NESTING:
                raise TriggerError(f"brackets nest deeper than the limit of {limits.NESTING}", node)
            enclosing.append((node, items, quotes))
            items, quotes = [], []
            continue
        if token == ")":
            if not enclosing:
                raise TriggerError("this ')' closes nothing", node)
            _refuse_waiting(quotes)
            datum: Datum = Form(items)
            node, items, quotes = enclosing.pop()
        else:
            datum = _string(token, node) if token[0] == '"' else _atom(token, node)
        node = Item(datum, node.line, node.column)
        while quotes:
            quote = quotes.pop()
            node = quote._replace(value=Form((quote, node)))
        items.append(node)
    if enclosing:
        raise TriggerError("this '(' is never closed", enclosing[-1][0])
    _refuse_waiting(quotes)
    return top


def _refuse_waiting(quotes: list[Item]) -> None:
    if quotes:
        raise TriggerError(
            "nothing follows this apostrophe; a quoted word has one only", quotes[-1]
        )


def _string(token: str, at: Item) -> str:
    if token == '"':
        raise TriggerError("this string is never closed", at)
    if control := _CONTROL.search(token):
        message = f"a string cannot hold the control character {excerpt(control.group())}"
        raise TriggerError(message, _within(token, control.start(), at))

    def unescape(escape: re.Match[str]) -> str:
        if escape[1] not in _ESCAPES:
            message = f'unknown escape {excerpt(escape[0])}; a string may use \\", \\\\ and \\n'
            raise TriggerError(message, _within(token, escape.start(), at))
        return _ESCAPES[escape[1]]

    return re.sub(r"\\(.)", unescape, token, flags=re.DOTALL)[1:-1]


def _atom(token: str, at: Item) -> Datum:
    quoted = excerpt(token, 30)
    if token.lstrip("+-").isdigit() and token.isascii() and (number := _INTEGER.fullmatch(token)):
        if len(number[2]) > 19 or int(number[1] + number[2]) not in limits.INTEGERS:
            raise TriggerError(f"{quoted} does not fit in a 64-bit integer", at)
        return int(number[1] + number[2])
    if token.lower() in ("#t", "#f"):
        return token.lower() == "#t"
    if _FRACTION.fullmatch(token):
        raise TriggerError(f"{quoted} is not a whole number", at)
    if stray := _STRAY.search(token):
        advice = _ADVICE.get(stray[0], "it has no meaning outside a string")
        raise TriggerError(f"unexpected {stray[0]}; {advice}", _within(token, stray.start(), at))
    if token[0] == "#":
        raise TriggerError(f"unexpected {quoted}; write #t or #f, or ; for a comment", at)
    if token == ".":
        raise TriggerError("unexpected dot; there are no pairs or optional parameters", at)
    if not token.isprintable():
        raise TriggerError(f"there is an invisible character in '{quoted}'", at)
    return Symbol(token)


def _within(token: str, offset: int, start: Item) -> Item:
    """The place of one character of a token."""
    if lines := token.count("\n", 0, offset):
        return Item(token, start.line + lines, offset - token.rindex("\n", 0, offset))
    return Item(token, start.line, start.column + offset)

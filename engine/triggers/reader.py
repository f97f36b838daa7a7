"""Text to nested lists, each item with its line and column."""

import re

from referee.engine.files.errors import excerpt
from referee.engine.triggers import limits
from referee.engine.triggers.syntax import Datum, Form, Mistake, Node, Symbol

_TOKEN = re.compile(r"""\s+|;[^\n]*|[()']|"(?>(?:[^"\\]|\\.)*)"|"|[^\s()'";]+""", re.DOTALL)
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


def read(text: str) -> list[Node]:
    top: list[Node] = []
    items = top
    quotes: list[Node] = []  # Apostrophes that wait for their datum.
    enclosing: list[tuple[Node, list[Node], list[Node]]] = []
    line, line_start = 1, 0
    for match in _TOKEN.finditer(text):
        token = match.group()
        node = Node(token, line, match.start() - line_start + 1)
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
                raise Mistake(f"brackets nest deeper than the limit of {limits.NESTING}", node)
            enclosing.append((node, items, quotes))
            items, quotes = [], []
            continue
        if token == ")":
            if not enclosing:
                raise Mistake("this ')' closes nothing", node)
            _refuse_waiting(quotes)
            datum: Datum = Form(items)
            node, items, quotes = enclosing.pop()
        else:
            datum = _string(token, node) if token[0] == '"' else _atom(token, node)
        node = Node(datum, node.line, node.column)
        while quotes:
            quote = quotes.pop()
            node = quote._replace(value=Form((quote, node)))
        items.append(node)
    if enclosing:
        raise Mistake("this '(' is never closed", enclosing[-1][0])
    _refuse_waiting(quotes)
    return top


def _refuse_waiting(quotes: list[Node]) -> None:
    if quotes:
        raise Mistake("nothing follows this apostrophe; a quoted word has one only", quotes[-1])


def _string(token: str, at: Node) -> str:
    if token == '"':
        raise Mistake("this string is never closed", at)
    if control := _CONTROL.search(token):
        message = f"a string cannot hold the control character {excerpt(control.group())}"
        raise Mistake(message, _within(token, control.start(), at))

    def unescape(escape: re.Match[str]) -> str:
        if escape[1] not in _ESCAPES:
            message = f'unknown escape {excerpt(escape[0])}; a string may use \\", \\\\ and \\n'
            raise Mistake(message, _within(token, escape.start(), at))
        return _ESCAPES[escape[1]]

    return re.sub(r"\\(.)", unescape, token, flags=re.DOTALL)[1:-1]


def _atom(token: str, at: Node) -> Datum:
    if token.lstrip("+-").isdigit() and token.isascii() and (number := _INTEGER.fullmatch(token)):
        if len(number[2]) > 19 or int(number[1] + number[2]) not in limits.INTEGERS:
            raise Mistake(f"{excerpt(token, 30)} does not fit in a 64-bit integer", at)
        return int(number[1] + number[2])
    if token.lower() in ("#t", "#f"):
        return token.lower() == "#t"
    if _FRACTION.fullmatch(token):
        raise Mistake(f"{excerpt(token, 30)} is not a whole number", at)
    if stray := _STRAY.search(token):
        advice = _ADVICE.get(stray.group(), "it has no meaning outside a string")
        raise Mistake(f"unexpected {stray.group()}; {advice}", _within(token, stray.start(), at))
    if token[0] == "#":
        raise Mistake(f"unexpected {excerpt(token, 30)}; write #t or #f, or ; for a comment", at)
    if token == ".":
        raise Mistake("unexpected dot; there are no pairs or optional parameters", at)
    if not token.isprintable():
        raise Mistake(f"there is an invisible character in '{excerpt(token, 30)}'", at)
    return Symbol(token)


def _within(token: str, offset: int, start: Node) -> Node:
    """The place of one character of a token."""
    if lines := token.count("\n", 0, offset):
        return Node(token, start.line + lines, offset - token.rindex("\n", 0, offset))
    return Node(token, start.line, start.column + offset)

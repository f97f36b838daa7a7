"""Printing. Text from users and bots stays text: no markup, no control characters."""

import json
import sys
from collections.abc import Iterable, Sequence

from referee.admin.match.result import as_json
from referee.engine.files.errors import printable

_WIDTH = 160  # Of a table that goes to a file.


def say(text: str = "") -> None:
    print(printable(text, keep="\n\t"))


def warn(text: str) -> None:
    """Warnings and progress, on stderr."""
    print(printable(text, keep="\n\t"), file=sys.stderr, flush=True)


def print_json(document: object) -> None:
    """On the real stdout, which under --json nothing else can reach."""
    print(json.dumps(as_json(document), indent=2, allow_nan=False), file=sys.__stdout__, flush=True)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A header that starts with `>` marks a column to align right."""
    cells = [[printable(str(cell), keep="\n") for cell in row] for row in rows]
    if lines := _plain_table(headers, cells):
        print(*lines, sep="\n")
    else:
        _rich_table(headers, cells)


def _plain_table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str] | None:
    """As rich prints it to a file, if no cell has to be folded or measured. Rich is slow."""
    table = [[header.removeprefix(">") for header in headers], *rows]
    is_simple = all(cell.isascii() and cell.isprintable() for row in table for cell in row)
    if sys.stdout.isatty() or sys.stdout.encoding.lower() != "utf-8" or not is_simple:
        return None
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    signs = [">" if header.startswith(">") else "<" for header in headers]
    form = "   ".join(f"{{:{sign}{width}}}" for sign, width in zip(signs, widths, strict=True))
    title, *lines = (form.format(*row) for row in table)
    return [title, "─" * len(title), *lines] if all(widths) and len(title) <= _WIDTH else None


def _rich_table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        title, right = Text(header.removeprefix(">")), header.startswith(">")
        table.add_column(title, justify="right" if right else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    Console(width=None if sys.stdout.isatty() else _WIDTH).print(table)

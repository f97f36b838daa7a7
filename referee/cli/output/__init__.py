"""Printing. Text from users and bots stays text: no markup, no control characters."""

import json
import sys
from collections.abc import Iterable, Sequence

from referee.admin.match.result import as_json
from referee.engine.files.errors import printable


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
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        title, right = Text(header.removeprefix(">")), header.startswith(">")
        table.add_column(title, justify="right" if right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell), keep="\n")) for cell in row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)

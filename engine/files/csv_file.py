"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
from collections.abc import Iterable

from referee.engine.files.errors import printable


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(as_text, row) for row in rows)
    return text.getvalue()


def as_text(cell: object) -> object:
    """An apostrophe stops a formula. One that was there gets another, so no two cells merge."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell, keep="\n")
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@", "'")) else text

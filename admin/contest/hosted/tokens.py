"""The secret with which each player of a hosted contest proves who it is."""

import csv
import io
import secrets
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.csv_file import as_text
from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import Source, read_source
from referee.engine.files.writing import check_writable

_SHORTEST = 8
_LARGEST_FILE = 120 * 1024


class _Sheet(NamedTuple):
    """All of the file, so that saving it keeps the organiser's other columns."""

    rows: list[list[str]]
    delimiter: str
    header: int
    name: int
    token: int


def load_tokens(path: Path, names: Sequence[str]) -> dict[str, str]:
    """Each token's player. Players that the file lacks get a new token, which is saved there."""
    source = read_source(path, _LARGEST_FILE) if path.exists() else Source(str(path), "name,token")
    sheet = _parse(source)
    rows = _rows_by_player(sheet, names, source)
    for name in names:
        if name not in rows:
            rows[name] = [""] * len(sheet.rows[sheet.header])
            rows[name][sheet.name] = str(as_text(name))
            sheet.rows.append(rows[name])
    if blank := [row for row in rows.values() if not row[sheet.token].strip()]:
        for row in blank:
            row[sheet.token] = (
                f"t{secrets.token_hex(16)}"  # The letter keeps it from being a number.
            )
        _save(sheet, path)
    return {row[sheet.token].strip(): name for name, row in rows.items()}


def _parse(source: Source) -> _Sheet:
    for delimiter in ",;\t|":
        rows = list(csv.reader(io.StringIO(source.text), delimiter=delimiter))
        for index, row in enumerate(rows):
            titles = [cell.strip(' "').lower() for cell in row]
            if "name" in titles and "token" in titles:
                for below in rows[index:]:
                    below += [""] * (len(row) - len(below))
                return _Sheet(rows, delimiter, index, titles.index("name"), titles.index("token"))
    raise source.error("the columns 'name' and 'token' are needed; delete the file to get them", 1)


def _rows_by_player(sheet: _Sheet, names: Sequence[str], source: Source) -> dict[str, list[str]]:
    known = {_plain(str(as_text(name))): name for name in names}
    known |= {_plain(name): name for name in names}
    rows: dict[str, list[str]] = {}
    taken: set[str] = set()
    for line, row in enumerate(sheet.rows[sheet.header + 1 :], sheet.header + 2):
        name, token = _plain(row[sheet.name]), row[sheet.token].strip()
        if not (name or token):
            continue
        if name not in known:
            raise source.error(
                f"no player is called '{excerpt(name)}'; {suggest(name, names)}", line
            )
        if known[name] in rows or (token and token in taken):
            raise source.error("each player needs one row, and a token of its own", line)
        if 0 < len(token) < _SHORTEST:
            problem = f"a token needs {_SHORTEST} characters or more; leave it blank to get one"
            raise source.error(problem, line)
        rows[known[name]] = row
        taken.add(token)
    return rows


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())


def _save(sheet: _Sheet, path: Path) -> None:
    check_writable(path)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=sheet.delimiter).writerows(sheet.rows)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write this file: {error.strerror}", str(path)) from None

"""The secret with which each player of a hosted contest proves who it is."""

import csv
import io
import secrets
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from referee.engine.files.csv_file import CsvFile, as_text, read_csv
from referee.engine.files.errors import excerpt, suggest
from referee.engine.files.text import Source
from referee.engine.files.writing import write_file

_SHORTEST = 8
_TITLES = {"name": ["name"], "token": ["token"]}


def load_tokens(path: Path, names: Sequence[str]) -> dict[str, str]:
    """Each token's player. Players that the file lacks get a new token, which is saved there."""
    file = CsvFile(Source(str(path), "name,token"), ",", 1, [*_TITLES], {"name": 0, "token": 1})
    if path.exists() and path.stat().st_size:
        file = read_csv(path, _TITLES, _TITLES)
    if len(file.columns) < len(_TITLES):
        problem = "the columns 'name' and 'token' are needed; delete the file to get them"
        raise file.source.error(problem, file.header_line)
    # All of the file is kept, so that saving it keeps the organiser's titles and other columns.
    records, token = dict(file.records()), file.columns["token"]
    rows = _rows_by_player(file, records, names)
    added = {name: [""] * len(file.header) for name in names if name not in rows}
    for name, row in added.items():
        row[file.columns["name"]] = str(as_text(name))
    rows |= added
    if blank := [row for row in rows.values() if not row[token].strip()]:
        for row in blank:
            row[token] = f"t{secrets.token_hex(16)}"  # The letter keeps it from being a number.
        text = io.StringIO()
        csv.writer(text, delimiter=file.separator).writerows([*records.values(), *added.values()])
        write_file(path, text.getvalue(), mode=0o600)
    return {row[token].strip(): name for name, row in rows.items()}


def _rows_by_player(
    file: CsvFile, records: dict[int, list[str]], names: Sequence[str]
) -> dict[str, list[str]]:
    known = {_plain(str(as_text(name))): name for name in names}
    known |= {_plain(name): name for name in names}
    rows: dict[str, list[str]] = {}
    taken: set[str] = set()
    for line, row in records.items():
        if line <= file.header_line:
            continue
        row += [""] * (len(file.header) - len(row))
        name, token = _plain(row[file.columns["name"]]), row[file.columns["token"]].strip()
        if not (name or token):
            continue
        if name not in known:
            problem = f"no player is called '{excerpt(name)}'; {suggest(name, names)}"
            raise file.source.error(problem, line)
        if known[name] in rows or (token and token in taken):
            raise file.source.error("each player needs one row, and a token of its own", line)
        if 0 < len(token) < _SHORTEST:
            problem = f"a token needs {_SHORTEST} characters or more; leave it blank to get one"
            raise file.source.error(problem, line)
        rows[known[name]] = row
        taken.add(token)
    return rows


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())

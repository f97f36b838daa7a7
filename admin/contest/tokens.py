"""The secret with which each player of a hosted contest proves who it is."""

import csv
import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from admin.files import check_writable
from admin.spreadsheet import as_text, csv_text
from engine.errors import InputError, excerpt, suggest
from engine.source import read_source

_SHORTEST = 8


def load_tokens(path: Path, names: Sequence[str]) -> dict[str, str]:
    """Each token's player. Players that the file lacks get a new token, which is saved there."""
    tokens = _read(path, names) if path.exists() else {}
    if missing := [name for name in names if name not in tokens.values()]:
        tokens |= {f"t{secrets.token_hex(16)}": name for name in missing}
        check_writable(path)
        draft = path.with_name(f".{path.name}.part")
        draft.touch(mode=0o600)
        rows = [("name", "token"), *((name, token) for token, name in tokens.items())]
        draft.write_text(csv_text(rows), encoding="utf-8")
        draft.replace(path)
    return tokens


def _read(path: Path, names: Sequence[str]) -> dict[str, str]:
    source = read_source(path, limit=100 * 1024)
    header = re.search(r"""^\s*"?name\s*"?([,;\t])\s*"?token\b.*\n?""", source.text, re.I | re.M)
    if not header:
        raise source.error("the first row must be: name,token", 1)
    known = {str(as_text(name)): name for name in names} | {name: name for name in names}
    lines = source.text[header.end() :].split("\n")
    first = source.text.count("\n", 0, header.end()) + 1
    tokens: dict[str, str] = {}
    for number, row in enumerate(csv.reader(lines, delimiter=header[1]), first):
        name, token, *_ = (cell.strip() for cell in (*row, "", ""))
        if name and name not in known:
            problem = f"no player is called '{excerpt(name)}'; {suggest(name, names)}"
        elif not token:
            continue
        elif not name or token in tokens or known[name] in tokens.values():
            problem = "each player needs one row, and a token of its own"
        elif len(token) < _SHORTEST:
            problem = f"a token needs {_SHORTEST} characters or more; leave it blank to get one"
        else:
            tokens[token] = known[name]
            continue
        raise InputError(problem, source.name, number)
    return tokens

"""A line of an opening book, as FEN or EPD."""

import re
from itertools import takewhile

from referee.engine.files.errors import InputError

_LONGEST_READ = 8192  # No FEN is this long, though what follows one may be.
_COMMENT = re.compile(r"^[;%].*|(?:^|\s)(?:#|//).*")
_HEADING = re.compile(r"\W*|.*\b(fens?|epd|positions?|openings?)\b.*|sep=.", re.IGNORECASE)
_DASH = re.compile("[–—−]")
_ONE_RANK = re.compile(r"\S+\s+[wb]\b")
_SEPARATORS = "\"'“”‘’,;|"
_TOKEN = re.compile(rf"[^\s{_SEPARATORS}]+|\S")
_COUNTER = re.compile(r"\b(hmvc|fmvn)\s+([^\s;]+)")


def fen_in(line: str) -> str | None:
    """The FEN without what books and spreadsheets put around it. None for a comment or heading."""
    line = _DASH.sub("-", _COMMENT.sub("", line[:_LONGEST_READ]))
    if "/" not in line and _HEADING.fullmatch(line):
        return None
    if "/" not in line and not _ONE_RANK.match(line):
        raise InputError("there is no FEN or EPD on this line; a comment starts with #")
    tokens = _TOKEN.findall(line)
    slashes = [token.count("/") for token in tokens]
    tokens = tokens[slashes.index(max(slashes)) :]
    words = list(takewhile(lambda token: token not in _SEPARATORS, tokens))
    if len(words) == 1:  # Then each field has a cell of its own.
        words = [token for token in tokens if token not in _SEPARATORS]
    if "moves" in words[1:7]:
        raise InputError("give the position that these moves lead to")
    counters = list(takewhile(lambda word: not word[0].isalpha(), words[4:6]))
    if not counters and (operations := dict(_COUNTER.findall(line))):
        counters = [operations.get("hmvc", "0"), operations.get("fmvn", "1")]
    extras = [word for word in words[4:] if word.startswith(("left=", "out="))]
    return " ".join([*words[:4], *counters, *extras])

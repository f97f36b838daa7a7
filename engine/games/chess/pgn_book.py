"""An opening book in PGN. Each game gives the position after its last move."""

import re
from collections.abc import Iterator
from functools import partial

from referee.engine.board import BoardGame
from referee.engine.books import Entry
from referee.engine.files.errors import InputError, excerpt
from referee.engine.foul import Foul
from referee.engine.games.chess.state import ChessState

_TAG = r'\[\s*(\w+)\s+"(.*)"\s*\]'
_FIRST_MOVE = r"1\s*\.\s*[a-hN][a-h]?[1-8](?![\w/]*/)"  # Not a numbered FEN.
_SIGN = re.compile(rf'^[ \t]*(?:\[(?!FEN\b)\w+\s+"|{_FIRST_MOVE})', re.MULTILINE)
_EPD = re.compile(r"^\w+(/\w+){3,} ", re.MULTILINE)
_LOOKED_AT = 4096
# A game begins with its first tag or, in a book without tags, with its first move.
_TAGS = re.compile(r'^(?:[ \t\ufeff]*\[\w+\s+".*\n?)+', re.MULTILINE)
_LINE_OF_MOVES = re.compile(r"^[ \t]*1\s*\.", re.MULTILINE)
_NO_MOVE = re.compile(rf"\{{[^}}]*\}}|;.*|^%.*|{_TAG}|\$\d+|\b\d+\s*\.+|e\.p\.", re.MULTILINE)
_RESULTS = ("1-0", "0-1", "1/2-1/2", "½-½", "*")


def is_pgn(book: str) -> bool:
    sign = _SIGN.search(book, 0, _LOOKED_AT)
    return bool(sign and not _EPD.search(book, 0, sign.start()))


def pgn_entries(game: BoardGame, book: str) -> Iterator[Entry]:
    beginning = _TAGS if _TAGS.search(book, 0, _LOOKED_AT) else _LINE_OF_MOVES
    starts = [found.start() for found in beginning.finditer(book)]
    line, counted, read = 1, 0, partial(_last_position, game)
    for start, end in zip(starts, [*starts[1:], len(book)], strict=True):
        line, counted = line + book.count("\n", counted, start), start
        yield Entry(line, book[start:end], read)


def _last_position(game: BoardGame, text: str) -> str:
    state = game.start(game.seats[0], 0, dict(re.findall(_TAG, text)).get("FEN"))
    assert isinstance(state, ChessState)
    for word in _main_line(text):
        try:
            state.play(state.read_san(word) or "")
        except Foul:
            where = f"in the game that starts here, at {state.position()}"
            raise InputError(f"'{excerpt(word)}' is not one legal move, {where}") from None
    return state.position()


def _main_line(text: str) -> Iterator[str]:
    depth = 0
    for word in re.findall(r"[()]|[^\s()\ufeff]+", _NO_MOVE.sub(" ", text)):
        if word in "()":
            depth += 1 if word == "(" else -1
        elif word in _RESULTS and not depth:
            return
        elif not depth and word.strip("!?.+-=/"):
            yield word

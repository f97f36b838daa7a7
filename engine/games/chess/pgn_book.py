"""An opening book in PGN. Each game gives the position after its last move."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from referee.engine.board import BoardGame
from referee.engine.books import Entry
from referee.engine.files.errors import InputError, excerpt
from referee.engine.foul import Foul
from referee.engine.games.chess.state import ChessState

_TAG = r'\[\s*(\w+)\s+"(.{0,1000}?)"\s*\]'
_FIRST_MOVE = r"1\s*\.\s*[a-hN][a-h]?[1-8](?![\w/]*/)"  # Not a numbered FEN.
_SIGN = re.compile(rf'^[ \t]*(?:\[(?!FEN\b)\w+\s+"|{_FIRST_MOVE})', re.MULTILINE)
_EPD = re.compile(r"^\w+(/\w+){3,} ", re.MULTILINE)
_PREFACE = re.compile(r"\A\s*\{[^}]*\}")  # Such as a licence, of any length.
_LOOKED_AT = 4096
_PART = re.compile(
    rf"(?P<tags>(?=\[\s*(?P<name>\w+))(?:{_TAG}[ \t]*\n?)+)|\{{[^}}]*\}}?|;.*|^%.*"
    r"|(?P<moves>(?:(?P<first>^[ \t]*1\s*\.(?!\s*\.))|[^\s\ufeff\[{;])[^\n\[{;]*)",
    re.MULTILINE,
)
_NO_MOVE = re.compile(rf"\{{[^}}]*\}}|;.*|^%.*|{_TAG}|\$\d+|\b\d+\s*\.+|e\.p\.", re.MULTILINE)
_RESULTS = ("1-0", "0-1", "1/2-1/2", "½-½", "*")


def is_pgn(book: str) -> bool:
    at = preface.end() if (preface := _PREFACE.match(book)) else 0
    sign = _SIGN.search(book, at, at + _LOOKED_AT)
    return bool(sign and not _EPD.search(book, at, sign.start()))


def pgn_entries(game: BoardGame, book: str) -> Iterator[Entry]:
    line, counted, read = 1, 0, partial(_last_position, game)
    for start, end in pairwise([*_game_starts(book), len(book)]):
        line, counted = line + book.count("\n", counted, start), start
        yield Entry(line, book[start:end], read)


def _game_starts(book: str) -> Iterator[int]:
    """A game begins with its first tag or, if it has none, with a line that has move 1."""
    first_tag = moves = ""  # Of the present game: the name, and its latest run of moves.
    for part in _PART.finditer(book):
        if part["tags"]:
            if moves or first_tag in ("", part["name"]):
                first_tag, moves = part["name"], ""
                yield part.start()
        elif part["moves"]:
            # Among tagged games, move 1 may also begin a variation.
            if part["first"] and (not first_tag or moves.endswith(_RESULTS)):
                first_tag = ""
                yield part.start()
            moves = part["moves"].rstrip()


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

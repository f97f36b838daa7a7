"""Positions and moves as text."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from referee.engine.files.errors import InputError, excerpt
from referee.engine.foul import BAD_MOVE_TEXT, Foul
from referee.engine.games.hexwar.grid import CELL_NAMED, CELLS, NAMES, PHASE_NAMES, SIDE_NAMES
from referee.engine.games.hexwar.pieces import EMPTY, TOWER, Board, Contents

PASS = "pass"

_NO_PIECES = "-"
_CHANGE = "[a-z][0-9]{1,2}=(?:0|[A-Za-z][1-9]?)"
_MOVE = re.compile(f"[a-z][0-9]{{1,2}}:{_CHANGE}(?:,{_CHANGE})*")

# (cell, what it held before the action, what it holds now), in board order.
Changes = tuple[tuple[int, str, str], ...]


class Position(NamedTuple):
    board: Board
    side: int
    phase: int
    turn: int


class Move(NamedTuple):
    origin: int
    changes: tuple[tuple[int, str], ...]  # Cells and their new contents, in board order.


def write_position(position: Position) -> str:
    board, side, phase, turn = position
    pieces = ",".join([f"{NAMES[cell]}={board[cell]}" for cell in CELLS if board[cell] != EMPTY])
    return f"{pieces or _NO_PIECES} {SIDE_NAMES[side]} {PHASE_NAMES[phase]} {turn}"


def read_position(text: str, contents: Contents) -> Position:
    fields = text.split()
    if len(fields) != 4:
        raise InputError(
            "a position is PIECES SIDE PHASE TURN, such as 'b2=c,g6=I,j10=C w A 12', "
            f"not '{excerpt(text)}'"
        )
    pieces, side, phase, turn = fields
    if side not in SIDE_NAMES:
        raise InputError(f"the position's side must be w or b, not '{excerpt(side)}'")
    if phase not in PHASE_NAMES:
        raise InputError(f"the position's phase must be M or A, not '{excerpt(phase)}'")
    if not re.fullmatch("[0-9]{1,9}", turn) or not int(turn):
        raise InputError(f"the position's turn must be a number from 1, not '{excerpt(turn)}'")
    board = read_pieces(pieces, contents, "the position")
    return Position(board, SIDE_NAMES.index(side), PHASE_NAMES.index(phase), int(turn))


def read_pieces(text: str, contents: Contents, where: str) -> Board:
    board = [EMPTY] * len(CELLS)
    for entry in text.split(",") if text != _NO_PIECES else ():
        name, equals, content = entry.strip().partition("=")
        try:
            if not equals:
                raise InputError("write a piece as cell=letter, such as g6=I")
            if name not in CELL_NAMED:
                raise InputError(f"there is no cell '{excerpt(name)}' on the board")
            if board[CELL_NAMED[name]] != EMPTY:
                raise InputError(f"the cell {name} is given twice")
            known = content in contents and content != EMPTY
            board[CELL_NAMED[name]] = content if known else _at_full_strength(content, contents)
        except InputError as error:
            raise InputError(f"'{excerpt(entry)}' in {where}: {error.message}") from None
    return board


def _at_full_strength(text: str, contents: Contents) -> str:
    """Allows `C2` for a whole Castle, and says what is wrong with anything else."""
    letter, digit = text[:1], text[1:]
    if letter == TOWER.lower():
        raise InputError("a Tower is nobody's, and always written T")
    if letter not in contents or letter == EMPTY:
        letters = " ".join(known for known in contents.kinds if known != EMPTY)
        raise InputError(f"unknown letter '{excerpt(letter)}'; the rules have {letters}")
    kind = contents[letter].kind
    if digit != str(kind.hit_points):
        allowed = f"1 to {kind.hit_points} hit points" if kind.hit_points > 1 else "1 hit point"
        raise InputError(f"{excerpt(kind.name)} has {allowed}, not '{excerpt(digit)}'")
    return letter


def write_move(origin: int, changes: Changes) -> str:
    return NAMES[origin] + ":" + ",".join([f"{NAMES[cell]}={now}" for cell, _, now in changes])


@lru_cache(maxsize=1 << 14)
def read_move(text: str) -> Move:
    """Any move but `pass`, legal or not."""
    if not _MOVE.fullmatch(text):
        raise _bad_text(text, "write the acting cell and each change, as h8:h7=F,h8=0, or pass")
    origin, _, rest = text.partition(":")
    named = [change.split("=") for change in rest.split(",")]
    for name in (origin, *(name for name, _ in named)):
        if name not in CELL_NAMED:
            raise _bad_text(text, f"there is no cell {name} on the board")
    changes = tuple((CELL_NAMED[name], content) for name, content in named)
    for (first, _), (second, _) in pairwise(changes):
        if first == second:
            raise _bad_text(text, f"{NAMES[first]} is given twice")
        if first > second:
            raise _bad_text(text, f"{NAMES[second]} comes before {NAMES[first]} in board order")
    return Move(CELL_NAMED[origin], changes)


def _bad_text(text: str, why: str) -> Foul:
    return BAD_MOVE_TEXT.broken(f"'{excerpt(text)}' is not written like a move: {why}.")

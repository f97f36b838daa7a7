"""Turns what a function returned into a move's text, or says why it is no move."""

import inspect
import json
import re
import reprlib
from collections.abc import Sequence
from enum import Enum
from typing import Any

from referee.engine.files.errors import excerpt

_NUMBER = re.compile(r"-?\d+")


class NoMove(Exception):
    """Its text follows the function's name."""


def move_text(value: Any, moves: Sequence[str]) -> str:
    """Text is for the referee to judge. Any other value counts only if its meaning is plain."""
    if isinstance(value, Enum):
        value = value.name if value.name in moves else value.value
    if isinstance(value, str):
        return str(value)
    if value is None:
        raise _no_move(value, moves)
    if not moves:
        try:
            return json.dumps(value, default=_plain, ensure_ascii=False)
        except (TypeError, ValueError, RecursionError):
            raise _no_move(value, moves) from None
    if getattr(value, "shape", None) == ():  # One number, in NumPy or PyTorch.
        value = value.item()
    is_whole = type(value) in (int, float) and value % 1 == 0
    if is_whole and any(map(_NUMBER.fullmatch, moves)):
        return str(int(value))
    for text in _spellings(value):
        if text in moves:
            return text
    raise _no_move(value, moves)


def _spellings(value: object) -> list[str]:
    spellings = [str(value)]
    if isinstance(value, dict | list | tuple):
        try:
            spellings.append(json.dumps(value, default=_plain, separators=(",", ":")))
        except (TypeError, ValueError, RecursionError):
            return spellings
    return spellings


def _plain(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError
    return value.tolist()


def _no_move(value: Any, moves: Sequence[str]) -> NoMove:
    if moves:
        advice = f"Return one of turn.moves, such as '{excerpt(moves[0], 120)}'."
    else:
        advice = "Return the move as text, or as a value that can be written as JSON."
    if value is None:
        cause = "A function that ends without `return` gives None, so check every way out of it."
    elif inspect.isgenerator(value) or inspect.iscoroutine(value):
        cause = "Write it with plain `def` and `return`, without `async` or `yield`."
    elif isinstance(value, tuple | list) and any(str(part) in moves for part in value):
        cause = "There is a move inside it: return that alone."
    elif isinstance(value, int) and not isinstance(value, bool):
        cause = "If that is a place in the list of moves, return the move at that place."
    else:
        cause = ""
    return NoMove(
        " ".join(filter(None, (f"returned {_shown(value)}, which is not a move.", cause, advice)))
    )


def _shown(value: object) -> str:
    """Without addresses, so that a match gives the same words each time."""
    text = reprlib.repr(value)
    if text.startswith("<"):
        return f"an object of type {excerpt(type(value).__name__)}"
    return excerpt(re.sub(r" at 0x\w+", "", text), 120)

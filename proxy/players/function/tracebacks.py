"""An exception as the student should see it: their own files and lines, and none of ours."""

import linecache
import os
import re
from collections.abc import Iterator
from itertools import takewhile
from traceback import FrameSummary, StackSummary, TracebackException
from typing import NamedTuple

from referee.engine.files.errors import excerpt
from referee.engine.foul import Foul
from referee.proxy.players.function.importing import OWN_PACKAGE
from referee.proxy.players.function.terms import CELL

_OURS = os.path.normpath(os.path.join(os.path.abspath(__file__), *[os.pardir] * 4)) + os.sep
_LIBRARY = os.path.dirname(os.__file__)
_CELL = re.compile(CELL.format(name="(.+)", number=r"(\d+)") + "$")
_PLACE = re.compile(r'File "([^"\n]+)", line (\d+)')


class Report(NamedTuple):
    sentence: str
    traceback: str
    is_ours: bool  # Whether it may have arisen in the driver or the rules.


def report(error: BaseException, top: str) -> Report:
    top += os.sep
    whole = TracebackException.from_exception(error)
    frames = list(whole.stack)
    own = [frame for frame in frames if frame.filename.startswith(top)]
    called = [*takewhile(lambda frame: frame not in own, reversed(frames))][
        ::-1
    ]  # Below their code.
    is_ours = bool(called) and not (
        os.path.dirname(called[0].filename) == _LIBRARY or isinstance(error, Foul | SystemExit)
    )
    where = _place(own[-1].filename, own[-1].lineno or 0) if own else ""
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(top):
        where, is_ours = _place(error.filename or "", error.lineno or 0), False
    if where:  # Otherwise our frames are all there is to go by.
        for each in _chain(whole):
            each.stack = StackSummary.from_list([f for f in each.stack if _is_shown(f)])
    text = _PLACE.sub(lambda found: _file_line(found, top), "".join(whole.format()))
    sentence = _sentence(error, f" at {where}" if where else "")
    sentence, text = (each.replace(f"{OWN_PACKAGE}.", "") for each in (sentence, text))
    text = text.replace(f"{Foul.__module__}.", "")
    return Report(sentence.replace(top, ""), text, is_ours)


def _sentence(error: BaseException, at: str) -> str:
    if isinstance(error, SystemExit):
        return f"The bot called exit(){at}. Return a move instead."
    if isinstance(error, Foul):
        return f"The bot tried a move that the rules refuse{at}: {excerpt(error.message, 300)}"
    try:
        said = " ".join(str(error.msg if isinstance(error, SyntaxError) else error).split())
    except Exception:
        said = ""
    sentence = f"The bot raised {type(error).__name__}{at}{said and ': '}{excerpt(said, 300)}"
    if isinstance(error, EOFError) and "reading a line" in said:
        return f"{sentence}. Nobody can type to a bot, so take out the call to input()."
    if type(error).__name__ == "BdbQuit":
        return f"{sentence}. Nobody can type to a bot, so take out the call to breakpoint()."
    if isinstance(error, ModuleNotFoundError):
        return f"{sentence}. A bot has its own files, the standard library and the course's."
    return sentence.rstrip(".") + "."


def _chain(first: TracebackException) -> Iterator[TracebackException]:
    waiting = [first]
    while waiting:
        yield (each := waiting.pop())
        waiting += filter(None, (each.__cause__, each.__context__, *(each.exceptions or ())))


def _is_shown(frame: FrameSummary) -> bool:
    importer = os.path.join(_LIBRARY, "importlib", "")
    return not frame.filename.startswith((_OURS, importer, "<frozen importlib"))


def _place(file: str, line: int) -> str:
    name, cell, line = _in_notebook(file, line)
    return f"{name}, {cell}line {line}"


def _file_line(found: re.Match[str], top: str) -> str:
    if not found[1].startswith(top):
        return found[0]
    name, cell, line = _in_notebook(found[1], int(found[2]))
    return f'File "{name}", {cell}line {line}'


def _in_notebook(file: str, line: int) -> tuple[str, str, int]:
    for above, text in enumerate(reversed(linecache.getlines(file)[:line])):
        if mark := _CELL.match(text):
            return os.path.join(os.path.dirname(file), mark[1]), f"cell {mark[2]}, ", above
    return file, "", line

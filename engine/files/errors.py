"""Failures that are no bot's fault. A bot's fault is a `Foul`."""

from collections.abc import Iterable

PLUGIN_MODULE = "referee_game_"  # How the module name of a game in a Python file begins.


class InputError(Exception):
    """What the user gave us cannot be used (exit status 2)."""

    def __init__(
        self,
        message: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message, file, line, column)  # All four, so it survives pickling.
        self.message, self.file, self.line, self.column = message, file, line, column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: error: {self.message}" if place else f"error: {self.message}"


class RefereeError(Exception):
    """The referee, the host, a game or a trigger file failed (exit status 3)."""


def place_in_plugin(error: BaseException) -> str | None:
    """The last `FILE:LINE` of a game's Python file that the error or its cause came through."""
    return _place_in_modules(error, PLUGIN_MODULE)


def place_in_game(error: BaseException, module: str) -> str | None:
    """The same for any game, whose class is in `module`."""
    top = module.partition(".")[0]
    return _place_in_modules(error, "referee.engine.games." if top == "referee" else top)


def _place_in_modules(error: BaseException, prefix: str) -> str | None:
    place, step = None, error.__traceback__
    while step:
        if step.tb_frame.f_globals.get("__name__", "").startswith(prefix):
            place = f"{step.tb_frame.f_code.co_filename}:{step.tb_lineno}"
        step = step.tb_next
    return place or (_place_in_modules(error.__cause__, prefix) if error.__cause__ else None)


def suggest(word: str, known: Iterable[str]) -> str:
    """The tail of an error about an unknown word: the nearest known one, or else the list."""
    import difflib

    choices = {choice.lower(): choice for choice in known}
    if nearest := difflib.get_close_matches(word.lower()[:100], choices, n=1):
        return f"did you mean '{choices[nearest[0]]}'?"
    if not choices:
        return "there are none to choose from"
    names = list(choices.values())
    return "choose from: " + ", ".join(names[:30]) + (", …" if len(names) > 30 else "")


def excerpt(text: str | bytes, limit: int = 120, keep: str = "") -> str:
    """Untrusted text made fit to quote: short, and without control characters but for `keep`."""
    if isinstance(text, bytes):
        text = text[: limit * 4 + 4].decode(errors="replace")
    return printable(text[:limit], keep) + ("…" if len(text) > limit else "")


def printable(text: str, keep: str = "") -> str:
    """`text` with control characters, other than those in `keep`, written as escapes."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)

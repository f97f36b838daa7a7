"""The `Name=value` words that end a `uci:` bot's command: engine options and search limits."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from referee.engine.files.errors import InputError, excerpt

LIMITS = ("depth", "nodes", "movetime")

_SETTING = re.compile(r"[^\W_][^=/\\]*=.*", re.DOTALL)


class EngineCommand(NamedTuple):
    argv: tuple[str, ...]  # What is left of the command.
    options: dict[str, str]
    limits: dict[str, int]


def read_command(argv: Sequence[str]) -> EngineCommand:
    """A `--` before the settings leaves all earlier words to the program."""
    command, settings = list(argv[: first_setting(argv)]), []
    for word in argv[len(command) :]:
        if not word.isprintable():
            raise InputError(f"'{excerpt(word)}' holds a control character")
        name, _, value = word.partition("=")
        settings.append((name.strip(), value.strip()))
    if command[-1] == "--":
        command.pop()
    elif settings and len(command) > 1 and command[-1].isalpha() and command[-1].istitle():
        joined = excerpt(f"{command[-1]}_{'='.join(settings[0])}")
        raise InputError(
            f"an option's name is one word, as in {joined}; "
            f"if '{excerpt(command[-1])}' is for the program, put -- after it"
        )
    options = {name: value for name, value in settings if name not in LIMITS}
    limits = {name: _limit(name, value) for name, value in settings if name in LIMITS}
    return EngineCommand(tuple(command), options, limits)


def first_setting(argv: Sequence[str]) -> int:
    index = len(argv)
    while index > 1 and _SETTING.fullmatch(argv[index - 1]):
        index -= 1
    return index


def _limit(name: str, value: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", value) or not int(value):
        unit = " of milliseconds" if name == "movetime" else ""
        raise InputError(f"{name}= takes a whole number{unit} from 1, not '{excerpt(value)}'")
    return int(value)

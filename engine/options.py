"""A game's own settings, as given by `-o KEY=VALUE`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from referee.engine.files.errors import InputError, excerpt, suggest

_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True)
_TRUTH |= dict.fromkeys(("false", "no", "off", "0"), False)


class Option(NamedTuple):
    """The default's type is the option's. A default of None is a number that may be left out."""

    name: str
    default: bool | int | str | None
    help: str
    low: int | None = None
    high: int | None = None
    choices: tuple[str | int, ...] = ()

    def parse(self, text: str) -> bool | int | str:
        word = text.strip().lower()
        if self.choices:
            for choice in self.choices:
                if str(choice).lower() == word:
                    return choice
        elif isinstance(self.default, bool):
            if word in _TRUTH:
                return _TRUTH[word]
        elif isinstance(self.default, str):
            return text
        elif re.fullmatch(r"[-+]?[0-9]{1,60}", word) and self._in_range(int(word)):
            return int(word)
        raise InputError(f"option '{self.name}' must be {self.allowed()}, not '{excerpt(text)}'")

    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(map(str, self.choices))
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, str):
            return "text"
        low = "" if self.low is None else f" from {self.low}"
        return "a whole number" + low + ("" if self.high is None else f" up to {self.high}")

    def _in_range(self, number: int) -> bool:
        above = self.low is None or number >= self.low
        return above and (self.high is None or number <= self.high)


def option_key(typed: str) -> str:
    return typed.strip().lower().replace("_", "-")


def option_text(value: object) -> str:
    """A value as it would be typed after `-o KEY=`."""
    if isinstance(value, list | tuple):
        return ",".join(map(option_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def read_options(declared: Iterable[Option], given: Mapping[str, str]) -> dict[str, Any]:
    """Every declared option's value."""
    known = {option.name: option for option in declared}
    values = {name: option.default for name, option in known.items()}
    for name, text in given.items():
        if name not in known:
            raise InputError(f"unknown option '{excerpt(name)}'; {suggest(name, known)}")
        values[name] = known[name].parse(text)
    return values

"""The options that an engine announces, and the commands that set them."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.games.chess.game import STANDARD
from referee.proxy.players.player import GameNotOffered
from referee.proxy.players.uci.command import LIMITS

_VARIANT, _CHESS960 = "ucivariant", "ucichess960"
_MOST_OPTIONS = 500
_WHOLE = "[-+]?[0-9]{1,19}"


class _Option(NamedTuple):
    name: str
    kind: str
    details: str  # All that follows the type.

    def choices(self) -> list[str]:
        return [choice.strip() for choice in self.details.split(" var ")[1:]]

    def command(self, value: str) -> str:
        if self.kind == "button":
            return f"setoption name {self.name}"
        return f"setoption name {self.name} value {self._checked(value)}"

    def _checked(self, value: str) -> str:
        if self.kind == "spin":
            bounds = re.search(f" min ({_WHOLE}) max ({_WHOLE})$", self.details)
            if not bounds or (
                re.fullmatch(_WHOLE, value) and int(bounds[1]) <= int(value) <= int(bounds[2])
            ):
                return value
            wanted = f"it takes a whole number from {bounds[1]} to {bounds[2]}"
        elif choices := ["true", "false"] if self.kind == "check" else self.choices():
            if choice := _find(value, choices):
                return choice
            wanted = suggest(value, choices)
        else:
            return value or "<empty>"
        raise InputError(f"'{excerpt(value)}' is no value for {excerpt(self.name)}; {wanted}")


class Offer:
    """What an engine says that it can do, in answer to `uci`."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._options: dict[str, _Option] = {}
        for line in lines:
            if len(self._options) < _MOST_OPTIONS and (option := _read_option(line)):
                self._options[_key(option.name)] = option

    def set_options(self, wanted: Mapping[str, str]) -> list[str]:
        """All but the variant, which another option may first have to teach to the engine."""
        commands = []
        for name, value in wanted.items():
            if _key(name) == _CHESS960:
                raise InputError("UCI_Chess960 follows from the game; play chess/chess960")
            if not (option := self._options.get(_key(name))):
                hint = suggest(name, [*LIMITS, *(each.name for each in self._options.values())])
                raise InputError(f"it has no option '{excerpt(name)}'; {hint}")
            if _key(name) != _VARIANT:
                commands.append(option.command(value))
        return commands

    def has_variant(self, variant: str) -> bool:
        return bool(_find(variant, self._variants()))

    def set_game(self, variant: str, chess960: bool) -> list[str]:
        if not self.has_variant(variant):
            if _VARIANT not in self._options:
                raise GameNotOffered("it has no UCI_Variant option")
            raise GameNotOffered(f"'{excerpt(variant)}' is not among its values of UCI_Variant")
        if chess960 and _CHESS960 not in self._options:
            raise GameNotOffered("it has no UCI_Chess960 option")
        wanted = {_VARIANT: variant} | ({_CHESS960: "true"} if chess960 else {})
        return [self._options[key].command(wanted[key]) for key in wanted if key in self._options]

    def _variants(self) -> list[str]:
        return self._options[_VARIANT].choices() if _VARIANT in self._options else [STANDARD]


def chosen_variant(wanted: Mapping[str, str]) -> str | None:
    return next((value for name, value in wanted.items() if _key(name) == _VARIANT), None)


def _read_option(line: str) -> _Option | None:
    head, _, rest = " ".join(line.split()).partition(" type ")
    if not head.startswith("option name "):
        return None
    kind = rest.partition(" ")[0]
    return _Option(head.removeprefix("option name "), kind, rest.removeprefix(kind))


def _key(name: str) -> str:
    """`Skill Level` may be typed as `Skill_Level` or `skilllevel`."""
    return name.lower().replace(" ", "").replace("_", "")


def _find(value: str, choices: Iterable[str]) -> str | None:
    return next((choice for choice in choices if choice.lower() == value.lower()), None)

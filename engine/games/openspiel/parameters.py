"""A game's OpenSpiel parameters as our options, and back."""

import math
import re
from collections.abc import Mapping
from typing import Any

from referee.engine.files.errors import InputError, excerpt
from referee.engine.games.openspiel.library import Parameters
from referee.engine.options import Option, option_key, option_text

_LARGEST = 2**31 - 1  # A C++ int.
_LONGEST_TEXT = 10_000
_PATH = re.compile("file|path|root")
_PLAYERS = ("players", "numPlayers")
# Where OpenSpiel declares more numbers of players than work without other parameters.
_SEATS = {"chinese_checkers": (2, 3, 4, 6), "pathfinding": (), "snake": (2, 4)}


def offered(kind: Any) -> dict[str, str]:
    """OpenSpiel's name for each option."""
    names = (name for name in kind.parameter_specification if not _refusal(name))
    return {option_key(name): name for name in names}


def options_of(kind: Any) -> list[Option]:
    options = []
    for key, name in offered(kind).items():
        default = kind.parameter_specification[name]
        words = f"OpenSpiel's {name}, which it lists as '{excerpt(option_text(default), 40)}'."
        typed = str(default) if isinstance(default, float) else default
        players = kind.min_num_players, kind.max_num_players
        low, high = players if name in _PLAYERS else (-_LARGEST, _LARGEST)
        options.append(Option(key, typed, words, low, high))
    return options


def check_not_refused(kind: Any, given: Mapping[str, str]) -> None:
    for name in kind.parameter_specification:
        if option_key(name) in given and (reason := _refusal(name)):
            raise InputError(f"option '{option_key(name)}' cannot be set: {reason}")


def _refusal(name: str) -> str | None:
    if _PATH.search(name):
        return "it names a file, which a case or a log must not be able to do"
    if name == "random_start_player":
        return "OpenSpiel would draw the seat with a generator of its own, not from the seed"
    return None


def parameters_from(kind: Any, settings: Mapping[str, Any]) -> Parameters:
    """Only those that were given, as many defaults depend on other parameters."""
    parameters = {}
    for key, name in offered(kind).items():
        if (value := settings[key]) is None:
            continue
        if isinstance(kind.parameter_specification[name], float):
            value = _number(key, value)
        elif isinstance(value, str):
            if len(value) > _LONGEST_TEXT:
                raise InputError(f"option '{key}' is longer than {_LONGEST_TEXT:,} characters")
            value = value.replace("\\n", "\n")  # A grid has several lines.
        parameters[name] = value
    return parameters


def _number(key: str, text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise InputError(f"option '{key}' must be a number, not '{excerpt(text)}'")


def seat_counts(kind: Any, parameters: Parameters, usual: int) -> list[int]:
    """`usual` comes first. Others are allowed where a parameter for them is still to be set."""
    if not any(n in kind.parameter_specification and n not in parameters for n in _PLAYERS):
        return [usual]
    counts = _SEATS.get(kind.short_name, range(kind.min_num_players, kind.max_num_players + 1))
    return [usual, *(count for count in counts if count != usual)]


def for_seats(kind: Any, parameters: Parameters, seats: int) -> Parameters:
    name = next(name for name in _PLAYERS if name in kind.parameter_specification)
    return with_a_stake_for_each(kind, {**parameters, name: seats})


def with_a_stake_for_each(kind: Any, parameters: Parameters) -> Parameters:
    """The blinds and stacks of `universal_poker` are lists, whose defaults suit two players."""
    if "numPlayers" not in parameters:
        return parameters
    seats = int(parameters["numPlayers"])
    usual = {name: kind.parameter_specification[name].split()[0] for name in ("blind", "stack")}
    return {**{name: " ".join([each] * seats) for name, each in usual.items()}, **parameters}

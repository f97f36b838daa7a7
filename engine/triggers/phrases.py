"""Each built-in condition and action in plain English."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from referee.engine.triggers.syntax import Datum, Form, Symbol, written


class Computed(NamedTuple):
    """An argument whose value is known only in play."""

    words: str


Argument = Datum | Computed
CellNames = Mapping[Any, str]  # By (x, y).

ARITHMETIC = {"+": "+", "-": "-", "*": "times", "quotient": "divided by", "modulo": "modulo"}

_THIS_PLAYER = "this seat's number"
_FIXED = {
    "this-player": _THIS_PLAYER,
    "action-victory": "this seat wins",
    "action-defeat": "this seat loses",
    "action-draw": "the match is drawn",
    "action-start-timer": "start this seat's timer",
    "action-stop-timer": "stop this seat's timer",
}
AMOUNTS = {
    "==": "exactly",
    "=": "exactly",
    "!=": "other than",
    "<": "fewer than",
    "<=": "at most",
    ">": "more than",
    ">=": "at least",
}
PLAYERS = {"this": "this seat", "any": "some seat", "all": "every seat"}
_GROUPS = {
    "all": ("unit", "units", " of any kind"),
    "any": ("unit", "units", " of some one type"),
    "units": ("unit", "units", " (buildings aside)"),
    "building": ("building", "buildings", ""),
    "buildings": ("building", "buildings", ""),
}
RESOURCES = {"all": "resources in total", "any": "of some one resource"}
_VERBS = {"if-kills": "has destroyed", "if-deaths": "has lost"}
_OWN_PLURALS = ("s", "ry")  # Endings such as that of "cavalry".


def command(name: str, arguments: Sequence[Argument], cells: CellNames) -> str:
    if name in _FIXED:
        return _FIXED[name]
    match name, arguments:
        case "action-set-timer", (seconds, way):
            direction = "up" if way else "down"
            if isinstance(way, Computed):
                direction = f"up if {way.words} is 1 and else down"
            return f"set this seat's timer to {_plain(seconds)}, to count {direction}"
        case "add-message", (text,):
            return f"show the message {_plain(text)}"
        case "play-file", (file,):
            return f"play the sound {_plain(file)}"
        case "if-elapsed", (operator, quantity):
            played = "ply has" if quantity == 1 else "plies have"
            return f"{_amount(operator, quantity)} {played} been played"
        case "if-timer", (operator, quantity):
            return f"this seat's timer is {_level(operator, quantity)}"
    family = name.removesuffix("-most").removesuffix("-least")
    lead = {"-most": " (more than any opponent)", "-least": " (fewer than any opponent)"}
    player, *rest = arguments
    who = PLAYERS.get(_word(player), f"seat {_plain(player)}")
    return f"{who} {_holding(family, cells, *rest)}{lead.get(name.removeprefix(family), '')}"


def calculation(name: str, operands: Sequence[str]) -> str | None:
    """A built-in function of operands that are in words already."""
    match name, operands:
        case "=" | "eq?", [left, right]:
            return f"this is seat {right}" if left == _THIS_PLAYER else f"{left} is {right}"
        case "<" | "<=" | ">" | ">=", [left, right]:
            return f"{left} is {_level(Symbol(name), Computed(right))}"
        case "min" | "max", [*most, last] if most:
            return f"the {'least' if name == 'min' else 'greatest'} of {', '.join(most)} and {last}"
        case _, [_, _, *_] if name in ARITHMETIC:
            return f" {ARITHMETIC[name]} ".join(operands)
    return None


def _level(operator: Argument, quantity: Argument) -> str:
    """A comparison of something that is measured, not counted."""
    words = AMOUNTS.get(_word(operator), _plain(operator)).replace("fewer", "less")
    return f"{words} {_plain(quantity)}".removeprefix("exactly ")


def _holding(
    family: str, cells: CellNames, operator: Argument, quantity: Argument, *rest: Argument
) -> str:
    if family == "if-score":
        return f"has a score of {_level(operator, quantity)}"
    if family == "if-opponents":
        return f"has {_amount(operator, quantity)} opponent{'s' * (quantity != 1)} left"
    if family == "if-resource":
        what = RESOURCES.get(_word(rest[0]), _plain(rest[0]))
        return f"has {_level(operator, quantity)} {what.removesuffix('s' * (quantity == 1))}"
    if not rest:
        quantity, rest = (1, (quantity,)) if _word(quantity) else (quantity, (Symbol("all"),))
    unit, *place = rest
    if place and _word(unit) == "any":
        unit = Symbol("all")
    rescued = "rescued " * (family == "if-rescued-near-unit")
    count = f"{_amount(operator, quantity)} {rescued}{_units(unit, quantity != 1)}"
    where = f" {_place(family, place[0], cells)}" if place else ""
    return f"{_VERBS.get(family, 'has')} {count}{where}"


def _amount(operator: Argument, quantity: Argument) -> str:
    if quantity == 0 and _word(operator) in ("==", "=", "<="):
        return "no"
    return f"{AMOUNTS.get(_word(operator), _plain(operator))} {_plain(quantity)}"


def _units(unit: Argument, plural: bool) -> str:
    if _word(unit) in _GROUPS:
        one, many, note = _GROUPS[_word(unit)]
        return (many if plural else one) + note
    if isinstance(unit, Computed):
        return f"of {unit.words}"
    kind = _plain(unit).removeprefix("unit-")
    if kind[:1].isdigit():  # It would run into the count before it.
        return f'unit{"s" * plural} "{kind}"'
    return kind + "s" * (plural and not kind.endswith(_OWN_PLURALS))


def _place(family: str, place: Argument, cells: CellNames) -> str:
    if isinstance(place, Form):
        if len(place.items) == 4:
            first, last = (_cell(Form(half), cells) for half in (place.items[:2], place.items[2:]))
            return f"in the area from {first} to {last}"
        return f"on or next to {_cell(place, cells)}"
    if isinstance(place, Computed):
        return f"{'in' if family == 'if-near' else 'next to'} {place.words}"
    return f"next to any one {_units(Symbol('all') if _word(place) == 'any' else place, False)}"


def _cell(place: Form, cells: CellNames) -> str:
    return cells.get(tuple(item.value for item in place.items)) or written(place)


def _word(argument: Argument) -> str:
    return argument.name if isinstance(argument, Symbol) else ""


def _plain(argument: Argument) -> str:
    return argument.words if isinstance(argument, Computed) else written(argument)

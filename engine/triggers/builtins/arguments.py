"""What the arguments of conditions and actions mean in one game."""

import operator
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeGuard

from referee.engine.census import Place, Vocabulary
from referee.engine.files.errors import suggest
from referee.engine.triggers import limits
from referee.engine.triggers.syntax import Form, Symbol, TriggerError, shown, unexpected

Compare = Callable[[int, int], bool]
Player = int | str  # A seat, or "this", "any" or "all".
Cells = frozenset[Place]

OPERATORS: dict[str, Compare] = {
    "==": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
PLAYERS = ("this", "any", "all")
GROUPS = ("all", "any", "units", "building", "buildings")
_CLASSIC_RESOURCES = ("gold", "wood", "oil", "ore", "stone", "coal")


class Kinds(NamedTuple):
    """Kinds of unit or resource: counted together, or (`singly`) one at a time."""

    names: frozenset[str] = frozenset()
    singly: bool = False


class ArgumentReader:
    """Reads arguments for one game. Without a game it checks only their shape."""

    def __init__(self, vocabulary: Vocabulary | None = None, seats: int | None = None) -> None:
        self.vocabulary, self.seats = vocabulary, seats

    def player(self, value: object) -> Player:
        if is_integer(value):
            last = (self.seats or limits.PLAYERS) - 1
            if not 0 <= value <= last:
                raise TriggerError(f"there is no player {value}; seats are numbered 0 to {last}")
            return value
        name = _name(value, "a player: a seat number, 'this, 'any or 'all")
        if name not in PLAYERS:
            raise _unknown("player", name, PLAYERS)
        return name

    def operator(self, value: object) -> Compare:
        name = _name(value, "a quoted operator such as '>=")
        if name not in OPERATORS:
            raise _unknown("operator", name, OPERATORS)
        return OPERATORS[name]

    def quantity(self, value: object) -> int:
        if not is_integer(value) or value < 0:
            raise unexpected(value, "a quantity (a whole number, 0 or more)")
        return value

    def unit(self, value: object) -> Kinds:
        name = _name(value, "a unit such as 'unit-pawn or 'all")
        game = self.vocabulary
        if game is None:
            if name not in GROUPS and not (name.startswith("unit-") and name != "unit-"):
                stem = name.lower().removeprefix("unit").lstrip("-_")
                raise _unknown("unit", name, (*GROUPS, f"unit-{stem or 'NAME'}"))
            return Kinds()
        if name in GROUPS:
            units = () if name.startswith("building") else game.units
            buildings = () if name == "units" else game.buildings
            return Kinds(frozenset((*units, *buildings)) - set(game.landmarks), name == "any")
        kinds = {f"unit-{word_for(k)}": k for k in (*game.units, *game.buildings, *game.landmarks)}
        if name not in kinds:
            if f"unit-{name}" in kinds:
                raise _unknown("unit", name, [f"unit-{name}"])
            raise _unknown("unit", name, (*kinds, *GROUPS))
        return Kinds(frozenset([kinds[name]]))

    def anchor(self, value: object) -> Kinds:
        """The unit that others stand next to. Here the groups take in what nobody owns."""
        names = self.unit(value).names
        if (game := self.vocabulary) and isinstance(value, Symbol):
            # An ownerless thing is a building, in a game that has buildings.
            groups = ("building", "buildings") if game.buildings else ("units",)
            if value.name in ("all", "any", *groups):
                names |= set(game.landmarks)
        return Kinds(names)

    def anchor_or_location(self, value: object) -> Kinds | Cells:
        return self.location(value) if isinstance(value, Form) else self.anchor(value)

    def quantity_or_unit(self, value: object) -> int | Kinds:
        return self.unit(value) if isinstance(value, Symbol) else self.quantity(value)

    def resource(self, value: object) -> Kinds:
        name = _name(value, "a resource such as 'gold or 'all")
        if self.vocabulary is None:
            return Kinds()
        resources = {word_for(resource): resource for resource in self.vocabulary.resources}
        if name in ("all", "any"):
            return Kinds(frozenset(resources.values()), name == "any")
        if name in resources:
            return Kinds(frozenset([resources[name]]))
        if name not in _CLASSIC_RESOURCES:
            raise _unknown("resource", name, (*resources, "all", "any", *_CLASSIC_RESOURCES))
        return Kinds()

    def location(self, value: object) -> Cells:
        items = value.items if isinstance(value, Form) else ()
        numbers = [item.value for item in items[:5] if is_integer(item.value)]
        if len(items) not in (2, 4) or len(numbers) != len(items):
            raise unexpected(value, "a location, '(x y) or '(x1 y1 x2 y2)")
        if self.vocabulary is None:
            return frozenset()
        board = self.vocabulary.neighbours
        xs, ys = sorted(numbers[0::2]), sorted(numbers[1::2])
        if len(numbers) == 2 and (cell := (xs[0], ys[0])) in board:
            return frozenset((cell, *board[cell]))
        (left, right), (low, high) = ((min(axis), max(axis)) for axis in zip(*board, strict=True))
        cells = frozenset((x, y) for x, y in board if xs[0] <= x <= xs[-1] and ys[0] <= y <= ys[-1])
        if xs[0] < left or xs[-1] > right or ys[0] < low or ys[-1] > high:
            raise TriggerError(
                f"{shown(value)} is off the board; "
                f"x runs from {left} to {right} and y from {low} to {high}"
            )
        if not cells:
            raise TriggerError(f"the board has no cell at {shown(value)}")
        return cells

    def direction(self, value: object) -> bool:
        if not isinstance(value, int) or value not in (0, 1):
            raise unexpected(value, "1 to count up or 0 to count down")
        return bool(value)

    def text(self, value: object) -> str:
        if not isinstance(value, str):
            raise unexpected(value, "a string in double quotes")
        return value

    def need_places(self) -> None:
        if self.vocabulary and not self.vocabulary.neighbours:
            raise TriggerError("this game has no places, so nothing in it is near anything")

    def need_rescues(self) -> None:
        self.need_places()
        if self.vocabulary and not self.vocabulary.rescues:
            raise TriggerError("no unit is ever rescued in this game")


def is_integer(value: object) -> TypeGuard[int]:
    return type(value) is int  # Python's booleans are integers; Scheme's are not.


def word_for(name: str) -> str:
    """A game's name for a unit or a resource, as a trigger file spells it."""
    return "-".join(name.lower().replace("'", "").split())


def _name(value: object, expected: str) -> str:
    if not isinstance(value, Symbol):
        raise unexpected(value, expected)
    return value.name


def _unknown(what: str, name: str, known: Iterable[str]) -> TriggerError:
    return TriggerError(f"unknown {what} {shown(Symbol(name))}; {suggest(name, known)}")

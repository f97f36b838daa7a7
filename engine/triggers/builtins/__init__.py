"""Every built-in name, with the arguments that it takes."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from referee.engine.triggers.builtins import conditions
from referee.engine.triggers.builtins.arguments import ArgumentReader, Kinds
from referee.engine.triggers.builtins.functions import FUNCTIONS, Function
from referee.engine.triggers.builtins.seat import SeatState
from referee.engine.triggers.builtins.view import CLOCKS, COUNTS, PLACES
from referee.engine.triggers.syntax import Symbol, TriggerError

Effect = Callable[[SeatState], object]

_READERS: dict[str, Callable[[ArgumentReader, object], object]] = {
    "PLAYER": ArgumentReader.player,
    "OPERATOR": ArgumentReader.operator,
    "QUANTITY": ArgumentReader.quantity,
    "SECONDS": ArgumentReader.quantity,
    "UNIT": ArgumentReader.unit,
    "QUANTITY-OR-UNIT": ArgumentReader.quantity_or_unit,
    "RESOURCE": ArgumentReader.resource,
    "LOCATION": ArgumentReader.location,
    "OTHER-UNIT": ArgumentReader.anchor,
    "UNIT-OR-LOCATION": ArgumentReader.anchor_or_location,
    "INCREASING": ArgumentReader.direction,
    "TEXT": ArgumentReader.text,
}


class GameFunction(NamedTuple):
    """A condition or an action. Its arguments are read once, to `build` what a seat then runs."""

    name: str
    parameters: Sequence[str]
    build: Callable[..., Effect]
    needs: Callable[[ArgumentReader], None] | None = None  # Refuses a game that lacks something.
    short_form: bool = False  # Whether either the quantity or the unit may be left out.
    reads: int = CLOCKS  # The least change that can alter a condition.

    @property
    def fewest(self) -> int:
        return len(self.parameters) - self.short_form

    @property
    def most(self) -> int:
        return len(self.parameters)

    def read(self, reader: ArgumentReader, index: int, count: int, value: object) -> object:
        """The meaning of one of `count` arguments."""
        merged = index == count - 1 and count < self.most
        return _READERS["QUANTITY-OR-UNIT" if merged else self.parameters[index]](reader, value)

    def bind(self, reader: ArgumentReader, values: Sequence[object]) -> Effect:
        if self.needs:
            self.needs(reader)
        read = [self.read(reader, index, len(values), value) for index, value in enumerate(values)]
        if len(read) < self.most:
            last = read.pop()
            read += [1, last] if isinstance(last, Kinds) else [last, reader.unit(Symbol("all"))]
        return self.build(*read)


class AddTrigger:
    """Stands apart because its arguments are code."""

    name = "add-trigger"
    parameters = ("CONDITION", "ACTION")
    fewest = most = 2


Builtin = Function | GameFunction | AddTrigger


def takes(builtin: Builtin, count: int) -> bool:
    return builtin.fewest <= count and (builtin.most is None or count <= builtin.most)


def check_count(builtin: Builtin, count: int) -> None:
    if takes(builtin, count):
        return
    fewest, most = builtin.fewest, builtin.most
    wanted = f"at least {fewest}" if most is None else f"{fewest} or " * (fewest < most) + str(most)
    message = f"{builtin.name} takes {wanted} argument{'s' * ((most or fewest) != 1)}, not {count}"
    if not isinstance(builtin, Function):
        message += f": ({' '.join((builtin.name, *builtin.parameters))})"
    raise TriggerError(message)


def _action(name: str, parameters: str, method: Callable[..., None], *fixed: str) -> GameFunction:
    return GameFunction(
        name, parameters.split(), lambda *read: lambda seat: method(seat, *fixed, *read)
    )


def _with_leads(command: GameFunction) -> Iterator[GameFunction]:
    for suffix, lead in (("", None), ("-most", operator.gt), ("-least", operator.lt)):
        yield command._replace(name=command.name + suffix, build=partial(command.build, lead))


_TEST = ("PLAYER", "OPERATOR", "QUANTITY")
_UNITS = (*_TEST, "UNIT")
_counting = partial(GameFunction, reads=COUNTS)
_on_board = partial(GameFunction, needs=ArgumentReader.need_places, reads=PLACES)
_rescuing = partial(_on_board, needs=ArgumentReader.need_rescues)
_near_rescued = partial(conditions.near_unit, None, rescued=True)

_PLAIN = (
    _counting("this-player", (), lambda: operator.attrgetter("number")),
    _counting("if-score", _TEST, conditions.score),
    _counting("if-opponents", _TEST, conditions.opponents),
    GameFunction("if-elapsed", _TEST[1:], conditions.elapsed),
    GameFunction("if-timer", _TEST[1:], conditions.timer),
    _counting("if-deaths", _UNITS, partial(conditions.tally, "deaths", None), short_form=True),
    _rescuing("if-rescued-near-unit", (*_UNITS, "OTHER-UNIT"), _near_rescued),
    _action("action-victory", "", SeatState.decide, "victory"),
    _action("action-defeat", "", SeatState.decide, "defeat"),
    _action("action-draw", "", SeatState.decide, "draw"),
    _action("action-set-timer", "SECONDS INCREASING", SeatState.set_timer),
    _action("action-start-timer", "", SeatState.start_timer),
    _action("action-stop-timer", "", SeatState.stop_timer),
    _action("add-message", "TEXT", SeatState.announce, "message"),
    _action("play-file", "TEXT", SeatState.announce, "sound"),
)
_LEADING = (
    _counting("if-unit", _UNITS, partial(conditions.tally, "units")),
    _counting("if-kills", _UNITS, partial(conditions.tally, "kills"), short_form=True),
    _counting("if-resource", (*_TEST, "RESOURCE"), conditions.resource),
    _on_board("if-near", (*_UNITS, "LOCATION"), conditions.near),
    _on_board("if-near-unit", (*_UNITS, "UNIT-OR-LOCATION"), conditions.near_unit),
)
_ALL: Sequence[Builtin] = (*FUNCTIONS, *_PLAIN, *chain(*map(_with_leads, _LEADING)), AddTrigger())
BUILTINS = {builtin.name: builtin for builtin in _ALL}

"""Runs compiled code for one seat.

Code is a chain of steps, each a closure that does a little and returns the next one. Calls go on
the machine's own stack, so no program can reach Python's recursion limit.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from referee.engine.files.errors import excerpt
from referee.engine.triggers import limits
from referee.engine.triggers.builtins import AddTrigger, Builtin, Effect, GameFunction, check_count
from referee.engine.triggers.builtins.functions import Function
from referee.engine.triggers.builtins.seat import SeatState
from referee.engine.triggers.builtins.view import CLOCKS
from referee.engine.triggers.syntax import Form, Item, TriggerError, shown
from referee.engine.triggers.tree import Assign, Binding, Variable

Step = Callable[["Machine"], "Step | None"]
Frame = dict[Binding | None, Any]  # Under None is the enclosing frame.


class Code(NamedTuple):
    parameters: Sequence[Binding]
    first: Step
    shortcut: Effect | None = None  # Gives the same truth without the machine.
    reads: int = CLOCKS  # The least change that can alter that truth.


class Closure:
    __slots__ = ("code", "frame")

    def __init__(self, code: Code, frame: Frame) -> None:
        self.code, self.frame = code, frame


class Trigger(NamedTuple):
    shortcut: Effect | None
    condition: Closure
    action: Closure
    at: Item


class Linker(Protocol):
    """What can be compiled only once the values are known."""

    def effect(self, command: GameFunction, values: Sequence[object]) -> Effect: ...

    def trigger_part(self, part: Form | Builtin, at: Item) -> Code: ...


class Machine:
    __slots__ = (
        "calls",
        "due",
        "fired",
        "frame",
        "linker",
        "seat",
        "steps_left",
        "top",
        "triggers",
        "values",
    )

    def __init__(self, seat: SeatState, linker: Linker) -> None:
        self.seat, self.linker = seat, linker
        self.top: Frame = {}
        self.frame = self.top
        self.values: list[object] = []
        self.calls: list[tuple[Step, Frame]] = []
        self.triggers: list[Trigger] = []
        # Those to check after each kind of change. Emptied when one is added or fires.
        self.due: dict[int, list[Trigger]] = {}
        self.fired: Counter[tuple[int, int]] = Counter()
        self.steps_left = limits.STEPS_PER_CYCLE

    def run(self, first: Step, frame: Frame, at: Item) -> object:
        self.frame, self.seat.line = frame, at.line
        step, left = first, self.steps_left
        while left:
            left -= 1
            following = step(self)
            if following is None:
                self.steps_left = left
                return self.values.pop()
            step = following
        raise TriggerError(
            f"more evaluation steps in one cycle than the limit of {limits.STEPS_PER_CYCLE:,}; "
            "is there a loop without end?",
            at,
        )

    def call(self, function: object, arguments: Sequence[object], at: Item, then: Step) -> Step:
        if isinstance(function, Closure):
            return self._enter(function, arguments, then)
        if not isinstance(function, Builtin):
            raise TriggerError(f"{shown(function)} is not a function")
        check_count(function, len(arguments))
        if isinstance(function, Function):
            self.values.append(function.apply(arguments))
        elif isinstance(function, AddTrigger):
            self._add_trigger(arguments, at)
            self.values.append(None)
        else:
            self.values.append(self.linker.effect(function, arguments)(self.seat))
        return then

    def _enter(self, closure: Closure, arguments: Sequence[object], then: Step) -> Step:
        parameters, first, _, _ = closure.code
        if (wanted := len(parameters)) != len(arguments):
            raise TriggerError(
                f"this function takes {wanted} argument{'s' * (wanted != 1)}, not {len(arguments)}"
            )
        if then is not leave:  # A call in tail position takes its caller's place.
            if len(self.calls) == limits.CALL_DEPTH:
                raise TriggerError(f"calls go deeper than the limit of {limits.CALL_DEPTH}")
            self.calls.append((then, self.frame))
        self.frame = {None: closure.frame}
        self.frame.update(zip(parameters, arguments, strict=True))
        return first

    def _add_trigger(self, parts: Sequence[object], at: Item) -> None:
        condition, action = (self._runnable(part, at) for part in parts)
        if len(self.triggers) == limits.LIVE_TRIGGERS:
            raise TriggerError(f"more live triggers than the limit of {limits.LIVE_TRIGGERS:,}")
        self.triggers.append(Trigger(condition.code.shortcut, condition, action, at))
        self.due.clear()

    def _runnable(self, part: object, at: Item) -> Closure:
        if isinstance(part, Form | Builtin):
            return Closure(self.linker.trigger_part(part, at), self.top)
        if not isinstance(part, Closure):
            raise TriggerError(f"add-trigger needs a lambda or a list of forms, not {shown(part)}")
        if part.code.parameters:
            raise TriggerError("a trigger's lambda takes no parameters")
        return part


def leave(machine: Machine) -> Step | None:
    """The last step of every function."""
    if not machine.calls:
        return None
    then, machine.frame = machine.calls.pop()
    return then


# The kinds of step. Those that give a value leave it on the machine's stack.


def constant(value: object, then: Step) -> Step:
    def step(machine: Machine) -> Step:
        machine.values.append(value)
        return then

    return step


def discard(then: Step) -> Step:
    def step(machine: Machine) -> Step:
        machine.values.pop()
        return then

    return step


def load(variable: Variable, level: int, then: Step) -> Step:
    binding, outwards = variable.binding, range(level - variable.binding.level)

    def step(machine: Machine) -> Step:
        frame = machine.frame
        for _ in outwards:
            frame = frame[None]
        if binding not in frame:
            raise _too_early(variable)
        machine.values.append(frame[binding])
        return then

    return step


def store(assign: Assign, level: int, then: Step) -> Step:
    binding, outwards = assign.binding, range(level - assign.binding.level)

    def step(machine: Machine) -> Step:
        frame = machine.frame
        for _ in outwards:
            frame = frame[None]
        if not assign.defines and binding not in frame:
            raise _too_early(assign)
        frame[binding], machine.values[-1] = machine.values[-1], None
        return then

    return step


def close(code: Code, then: Step) -> Step:
    def step(machine: Machine) -> Step:
        machine.values.append(Closure(code, machine.frame))
        return then

    return step


def branch(if_true: Step, if_false: Step) -> Step:
    return lambda machine: if_false if machine.values.pop() is False else if_true


def settle_if(truth: bool, settled: Step, otherwise: Step) -> Step:
    """Keeps the last value as the answer if its truth is `truth`, and else drops it."""

    def step(machine: Machine) -> Step:
        if (machine.values[-1] is not False) is truth:
            return settled
        machine.values.pop()
        return otherwise

    return step


def perform(effect: Effect, at: Item, then: Step) -> Step:
    def step(machine: Machine) -> Step:
        try:
            machine.values.append(effect(machine.seat))
        except TriggerError as error:
            raise error.located(at) from None
        return then

    return step


def compute(function: Function, count: int, at: Item, then: Step) -> Step:
    apply = function.apply

    def step(machine: Machine) -> Step:
        values = machine.values
        first = len(values) - count
        try:
            values[first:] = (apply(values[first:]),)
        except TriggerError as error:
            raise TriggerError(f"{function.name}: {error.message}", at) from None
        return then

    return step


def call(count: int, at: Item, then: Step) -> Step:
    def step(machine: Machine) -> Step:
        function, *arguments = machine.values[-count - 1 :]
        del machine.values[-count - 1 :]
        try:
            return machine.call(function, arguments, at, then)
        except TriggerError as error:
            raise error.located(at) from None

    return step


def _too_early(use: Variable | Assign) -> TriggerError:
    name = excerpt(use.binding.name)
    return TriggerError(f"'{name}' is used before its definition has run", use.at)

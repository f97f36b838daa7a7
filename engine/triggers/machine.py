"""Runs compiled code for one seat.

Code is a chain of steps, each a closure that does a little and returns the next one. Calls go on
the machine's own stack, so no program can reach Python's recursion limit.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from referee.engine.triggers import limits
from referee.engine.triggers.builtins import AddTrigger, Builtin, Command, Effect, check_count
from referee.engine.triggers.functions import Function
from referee.engine.triggers.seat import Seat
from referee.engine.triggers.syntax import Form, Mistake, Node, shown
from referee.engine.triggers.tree import Binding

Step = Callable[["Machine"], "Step | None"]
Frame = dict[Binding | None, Any]  # Under None is the enclosing frame.


class Code(NamedTuple):
    parameters: Sequence[Binding]
    first: Step
    shortcut: Effect | None = None  # Gives the same truth without the machine.


class Closure:
    __slots__ = ("code", "frame")

    def __init__(self, code: Code, frame: Frame) -> None:
        self.code, self.frame = code, frame


class Trigger(NamedTuple):
    shortcut: Effect | None
    condition: Closure
    action: Closure
    at: Node


class Linker(Protocol):
    """What can be compiled only once the values are known."""

    def effect(self, command: Command, values: Sequence[object]) -> Effect: ...

    def trigger_part(self, part: Form | Builtin, at: Node) -> Code: ...


class Machine:
    __slots__ = ("calls", "frame", "linker", "seat", "steps_left", "top", "triggers", "values")

    def __init__(self, seat: Seat, linker: Linker) -> None:
        self.seat, self.linker = seat, linker
        self.top: Frame = {}
        self.frame = self.top
        self.values: list[object] = []
        self.calls: list[tuple[Step, Frame]] = []
        self.triggers: list[Trigger] = []
        self.steps_left = limits.STEPS_PER_CYCLE

    def run(self, first: Step, frame: Frame, at: Node) -> object:
        self.frame, self.seat.line = frame, at.line
        step, left = first, self.steps_left
        while left:
            left -= 1
            following = step(self)
            if following is None:
                self.steps_left = left
                return self.values.pop()
            step = following
        raise Mistake(
            f"more evaluation steps in one cycle than the limit of {limits.STEPS_PER_CYCLE:,}; "
            "is there a loop without end?",
            at,
        )

    def call(self, function: object, arguments: Sequence[object], at: Node, then: Step) -> Step:
        if isinstance(function, Closure):
            return self._enter(function, arguments, then)
        if not isinstance(function, Builtin):
            raise Mistake(f"{shown(function)} is not a function")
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
        parameters, first, _ = closure.code
        if (wanted := len(parameters)) != len(arguments):
            raise Mistake(
                f"this function takes {wanted} argument{'s' * (wanted != 1)}, not {len(arguments)}"
            )
        if then is not leave:  # A call in tail position takes its caller's place.
            if len(self.calls) == limits.CALL_DEPTH:
                raise Mistake(f"calls go deeper than the limit of {limits.CALL_DEPTH}")
            self.calls.append((then, self.frame))
        self.frame = {None: closure.frame}
        self.frame.update(zip(parameters, arguments, strict=True))
        return first

    def _add_trigger(self, parts: Sequence[object], at: Node) -> None:
        condition, action = (self._runnable(part, at) for part in parts)
        if len(self.triggers) == limits.LIVE_TRIGGERS:
            raise Mistake(f"more live triggers than the limit of {limits.LIVE_TRIGGERS:,}")
        self.triggers.append(Trigger(condition.code.shortcut, condition, action, at))

    def _runnable(self, part: object, at: Node) -> Closure:
        if isinstance(part, Form | Builtin):
            return Closure(self.linker.trigger_part(part, at), self.top)
        if not isinstance(part, Closure):
            raise Mistake(f"add-trigger needs a lambda or a list of forms, not {shown(part)}")
        if part.code.parameters:
            raise Mistake("a trigger's lambda takes no parameters")
        return part


def leave(machine: Machine) -> Step | None:
    """The last step of every function."""
    if not machine.calls:
        return None
    then, machine.frame = machine.calls.pop()
    return then

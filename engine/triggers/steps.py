"""The kinds of step. Those that give a value leave it on the machine's stack."""

from referee.engine.files.errors import excerpt
from referee.engine.triggers.builtins import Effect
from referee.engine.triggers.functions import Function
from referee.engine.triggers.machine import Closure, Code, Machine, Step
from referee.engine.triggers.syntax import Mistake, Node
from referee.engine.triggers.tree import Assign, Variable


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


def perform(effect: Effect, at: Node, then: Step) -> Step:
    def step(machine: Machine) -> Step:
        try:
            machine.values.append(effect(machine.seat))
        except Mistake as mistake:
            raise mistake.located(at) from None
        return then

    return step


def compute(function: Function, count: int, at: Node, then: Step) -> Step:
    apply = function.apply

    def step(machine: Machine) -> Step:
        values = machine.values
        first = len(values) - count
        try:
            values[first:] = (apply(values[first:]),)
        except Mistake as mistake:
            raise Mistake(f"{function.name}: {mistake.message}", at) from None
        return then

    return step


def call(count: int, at: Node, then: Step) -> Step:
    def step(machine: Machine) -> Step:
        function, *arguments = machine.values[-count - 1 :]
        del machine.values[-count - 1 :]
        try:
            return machine.call(function, arguments, at, then)
        except Mistake as mistake:
            raise mistake.located(at) from None

    return step


def _too_early(use: Variable | Assign) -> Mistake:
    return Mistake(f"'{excerpt(use.binding.name)}' is used before its definition has run", use.at)

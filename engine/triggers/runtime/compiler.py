"""A checked tree to chains of steps, for one game. Literal arguments are read here, once."""

from collections.abc import Sequence

from referee.engine.triggers import tree
from referee.engine.triggers.builtins import Builtin, Effect, GameFunction
from referee.engine.triggers.builtins.arguments import ArgumentReader, is_integer
from referee.engine.triggers.builtins.functions import Function
from referee.engine.triggers.builtins.view import COUNTS
from referee.engine.triggers.checker import Checker
from referee.engine.triggers.runtime import machine
from referee.engine.triggers.runtime.machine import Code, Step, leave
from referee.engine.triggers.syntax import Form, Item
from referee.engine.triggers.tree import Expression

_EFFECTS_KEPT = 4096

# Most conditions are a test or two with literal arguments, and run as a shortcut past the machine.
# A shortcut counts no steps, so it must stay small.
_SHORTCUT_DEPTH = 2
_SHORTCUT_PARTS = 4


class Script:
    """Holds nothing of any seat or match, so all of them share it."""

    def __init__(self, nodes: Sequence[Item], reader: ArgumentReader) -> None:
        self.reader = reader
        self._checker = Checker(reader)
        self._effects: dict[object, Effect] = {}
        self._quoted: dict[Form, Code] = {}
        self.top_level = [
            (form.at, self._compile(form, 0, leave)) for form in self._checker.program(nodes)
        ]

    def effect(self, command: GameFunction, values: Sequence[object]) -> Effect:
        key = (command.name, *values, *map(type, values))  # The types tell #t from 1.
        if key not in self._effects:
            if len(self._effects) == _EFFECTS_KEPT:
                self._effects.clear()
            self._effects[key] = command.bind(self.reader, values)
        return self._effects[key]

    def trigger_part(self, part: Form | Builtin, at: Item) -> Code:
        if not isinstance(part, Form):
            return Code((), machine.constant(part, machine.call(0, at, leave)))
        if part not in self._quoted:
            self._quoted[part] = self._code(self._checker.quoted_forms(at, part), 0)
        return self._quoted[part]

    def _compile(self, expression: Expression, level: int, then: Step) -> Step:
        """The first step of code that works out `expression` and goes on to `then`."""
        match expression:
            case tree.Literal(_, value):
                return machine.constant(value, then)
            case tree.BuiltinName(_, builtin):
                return machine.constant(builtin, then)
            case tree.Variable():
                return machine.load(expression, level, then)
            case tree.Assign(_, _, assigned):
                return self._compile(assigned, level, machine.store(expression, level, then))
            case tree.Lambda():
                return machine.close(self._code(expression, level), then)
            case tree.Begin(_, body):
                return self._body(body, level, then)
            case tree.Cond(_, clauses):
                return self._cond(clauses, level, then)
            case tree.Logic(_, is_and, parts):
                first = self._compile(parts[-1], level, then)
                for part in reversed(parts[:-1]):
                    first = self._compile(part, level, machine.settle_if(not is_and, then, first))
                return first
            case tree.Call():
                return self._call(expression, level, then)

    def _code(self, function: tree.Lambda, level: int) -> Code:
        first = self._body(function.body, level + 1, leave)
        only, *more = function.body
        if not more and (shortcut := self._shortcut(only)):
            return Code(function.parameters, first, shortcut, _reads(only))
        return Code(function.parameters, first)

    def _body(self, body: Sequence[Expression], level: int, then: Step) -> Step:
        first = self._compile(body[-1], level, then)
        for expression in reversed(body[:-1]):
            first = self._compile(expression, level, machine.discard(first))
        return first

    def _cond(self, clauses: Sequence[tree.Clause], level: int, then: Step) -> Step:
        first = machine.constant(False, then)
        for test, body in reversed(clauses):
            if test is None:
                first = self._body(body, level, then)
            elif body:
                choice = machine.branch(self._body(body, level, then), first)
                first = self._compile(test, level, choice)
            else:
                first = self._compile(test, level, machine.settle_if(True, then, first))
        return first

    def _call(self, call: tree.Call, level: int, then: Step) -> Step:
        at, function, operands = call
        if effect := self._fixed_effect(call):
            return machine.perform(effect, at, then)
        if isinstance(function, tree.BuiltinName) and isinstance(function.builtin, Function):
            first = machine.compute(function.builtin, len(operands), at, then)
        else:
            first = machine.call(len(operands), at, then)
            operands = (function, *operands)
        for operand in reversed(operands):
            first = self._compile(operand, level, first)
        return first

    def _fixed_effect(self, call: tree.Call) -> Effect | None:
        """The effect of a condition or action whose arguments are all literal."""
        values = [part.value for part in call.arguments if isinstance(part, tree.Literal)]
        match call.function:
            case tree.BuiltinName(_, GameFunction() as known) if len(values) == len(call.arguments):
                return self.effect(known, values)
        return None

    def _shortcut(self, expression: Expression, depth: int = _SHORTCUT_DEPTH) -> Effect | None:
        """A function of the seat that gives the expression's truth, if it is simple enough."""
        match expression:
            case tree.Call(_, tree.BuiltinName(_, GameFunction(name))) if name.startswith("if-"):
                return self._fixed_effect(expression)
            case tree.Call(_, tree.BuiltinName(_, Function("=" | "eq?")), [left, right]):
                match left, right:
                    case tree.Call(_, tree.BuiltinName(_, asked)), tree.Literal(_, number):
                        if asked.name == "this-player" and is_integer(number):
                            return lambda seat: seat.number == number
            case tree.Call(_, tree.BuiltinName(_, Function("not")), [only]) if depth:
                if opposite := self._shortcut(only, depth - 1):
                    return lambda seat: not opposite(seat)
            case tree.Logic(_, is_and, parts) if depth and len(parts) <= _SHORTCUT_PARTS:
                whole, *rest = (self._shortcut(part, depth - 1) for part in parts)
                for test in rest:
                    whole = whole and test and _join(is_and, whole, test)
                return whole
        return None


def _reads(shortcut: Expression) -> int:
    match shortcut:
        case tree.Call(_, tree.BuiltinName(_, GameFunction() as condition)):
            return condition.reads
        case tree.Call(_, _, parts) | tree.Logic(_, _, parts):
            return min(map(_reads, parts))
    return COUNTS


def _join(is_and: bool, left: Effect, right: Effect) -> Effect:
    if is_and:
        return lambda seat: left(seat) and right(seat)
    return lambda seat: left(seat) or right(seat)

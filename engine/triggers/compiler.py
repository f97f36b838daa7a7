"""A checked tree to chains of steps, for one game. Literal arguments are read here, once."""

from collections.abc import Sequence

from referee.engine.triggers import steps, tree
from referee.engine.triggers.arguments import Words
from referee.engine.triggers.builtins import Builtin, Command, Effect
from referee.engine.triggers.checker import Checker
from referee.engine.triggers.functions import Function
from referee.engine.triggers.machine import Code, Step, leave
from referee.engine.triggers.shortcuts import shortcut
from referee.engine.triggers.syntax import Form, Node
from referee.engine.triggers.tree import Expression

_EFFECTS_KEPT = 4096


class Program:
    """Holds nothing of any seat or match, so all of them share it."""

    def __init__(self, nodes: Sequence[Node], words: Words) -> None:
        self.words = words
        self._checker = Checker(words)
        self._effects: dict[object, Effect] = {}
        self._quoted: dict[Form, Code] = {}
        self.top_level = [
            (form.at, self._compile(form, 0, leave)) for form in self._checker.program(nodes)
        ]

    def effect(self, command: Command, values: Sequence[object]) -> Effect:
        key = (command.name, *values, *map(type, values))  # The types tell #t from 1.
        if key not in self._effects:
            if len(self._effects) == _EFFECTS_KEPT:
                self._effects.clear()
            self._effects[key] = command.bind(self.words, values)
        return self._effects[key]

    def trigger_part(self, part: Form | Builtin, at: Node) -> Code:
        if not isinstance(part, Form):
            return Code((), steps.constant(part, steps.call(0, at, leave)))
        if part not in self._quoted:
            self._quoted[part] = self._code(self._checker.quoted_forms(at, part), 0)
        return self._quoted[part]

    def _compile(self, expression: Expression, level: int, then: Step) -> Step:
        """The first step of code that works out `expression` and goes on to `then`."""
        match expression:
            case tree.Literal(_, value):
                return steps.constant(value, then)
            case tree.BuiltinName(_, builtin):
                return steps.constant(builtin, then)
            case tree.Variable():
                return steps.load(expression, level, then)
            case tree.Assign():
                return self._compile(expression.value, level, steps.store(expression, level, then))
            case tree.Lambda():
                return steps.close(self._code(expression, level), then)
            case tree.Begin(_, body):
                return self._body(body, level, then)
            case tree.Cond(_, clauses):
                return self._cond(clauses, level, then)
            case tree.Logic(_, is_and, parts):
                first = self._compile(parts[-1], level, then)
                for part in reversed(parts[:-1]):
                    first = self._compile(part, level, steps.settle_if(not is_and, then, first))
                return first
            case tree.Call():
                return self._call(expression, level, then)

    def _code(self, function: tree.Lambda, level: int) -> Code:
        first = self._body(function.body, level + 1, leave)
        only, *more = function.body
        return Code(
            function.parameters, first, None if more else shortcut(only, self._fixed_effect)
        )

    def _body(self, body: Sequence[Expression], level: int, then: Step) -> Step:
        first = self._compile(body[-1], level, then)
        for expression in reversed(body[:-1]):
            first = self._compile(expression, level, steps.discard(first))
        return first

    def _cond(self, clauses: Sequence[tree.Clause], level: int, then: Step) -> Step:
        first = steps.constant(False, then)
        for test, body in reversed(clauses):
            if test is None:
                first = self._body(body, level, then)
            elif body:
                choice = steps.branch(self._body(body, level, then), first)
                first = self._compile(test, level, choice)
            else:
                first = self._compile(test, level, steps.settle_if(True, then, first))
        return first

    def _call(self, call: tree.Call, level: int, then: Step) -> Step:
        at, function, operands = call
        if effect := self._fixed_effect(call):
            return steps.perform(effect, at, then)
        if isinstance(function, tree.BuiltinName) and isinstance(function.builtin, Function):
            first = steps.compute(function.builtin, len(operands), at, then)
        else:
            first = steps.call(len(operands), at, then)
            operands = (function, *operands)
        for operand in reversed(operands):
            first = self._compile(operand, level, first)
        return first

    def _fixed_effect(self, call: tree.Call) -> Effect | None:
        """The effect of a condition or action whose arguments are all literal."""
        if isinstance(call.function, tree.BuiltinName):
            values = [part.value for part in call.arguments if isinstance(part, tree.Literal)]
            if isinstance(call.function.builtin, Command) and len(values) == len(call.arguments):
                return self.effect(call.function.builtin, values)
        return None

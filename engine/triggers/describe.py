"""What a checked file does, in plain English.

Constants and helper functions are written out where they are used. What is too tangled to put
into words is quoted as code.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from referee.engine.files.errors import excerpt
from referee.engine.triggers import phrases, tree
from referee.engine.triggers.builtins import AddTrigger, GameFunction, takes
from referee.engine.triggers.checker import Checker
from referee.engine.triggers.scenario import Scenario
from referee.engine.triggers.syntax import Form, Item, TriggerError, written
from referee.engine.triggers.tree import Binding, Expression

_DEPTH = 24
_EFFORT = 100_000  # Helpers that each use the one before twice would never be written out.


class Description(NamedTuple):
    line: int
    text: str
    is_trigger: bool = True
    column: int = 0  # Of a trigger.


class _Context(NamedTuple):
    arguments: Mapping[Binding, tuple[Expression, "_Context"]] = {}
    inside: tuple[Item, ...] = ()  # The functions being written out.
    provisos: tuple[str, ...] = ()  # What must be so for this code to run.
    depth: int = 0

    def provided(self, proviso: str) -> "_Context":
        return self._replace(provisos=(*self.provisos, excerpt(proviso, 300)))


def describe(scenario: Scenario, cells: phrases.CellNames | None = None) -> list[Description]:
    """One entry for each trigger, and for each action that the top level takes."""
    describer = _Describer(scenario.checker, cells or {})
    for form in scenario.forms:
        if opening := _unbracketed(describer.actions([form], _Context())):
            describer.found.append(Description(form.at.line, f"At the start: {opening}.", False))
    for call in _additions(scenario.forms):
        if call.at not in describer.seen:
            describer.trigger(call, _Context().provided("if the code around it runs"))
    return sorted(describer.found, key=lambda description: description.line)


class _Describer:
    def __init__(self, checker: Checker, cells: phrases.CellNames) -> None:
        self._checker, self._cells = checker, cells
        self.found: list[Description] = []
        self.seen: set[Item] = set()
        self._effort = _EFFORT

    def trigger(self, call: tree.Call, context: _Context) -> None:
        self.seen.add(call.at)
        inner = context._replace(provisos=(f"once the trigger on line {call.at.line} fires",))
        condition, action = (self._invocation(part, inner) for part in call.arguments)
        when = self._test(condition, inner)
        what = _unbracketed(self.actions([action], inner)) or "nothing more happens"
        match self._repeats(action, inner):
            case True:
                text = f"In every cycle in which {when}: {what}."
            case False:
                text = f"The first time that {when}: {what}."
            case None:
                text = f"When {when}: {what}. It repeats as long as its action gives #t."
        if context.provisos:
            text += f" Added only {' and '.join(context.provisos)}."
        self.found.append(Description(call.at.line, text, column=call.at.column))

    def actions(self, body: Sequence[Expression], context: _Context) -> str:
        return "; ".join(filter(None, [self._action(part, context) for part in body]))

    def _invocation(self, part: Expression, context: _Context) -> tree.Call:
        """A trigger's condition or action, as the call that runs it."""
        known, _ = _constant(part, context)
        if isinstance(known, tree.Literal) and isinstance(known.value, Form):
            self._effort -= _EFFORT // 100
            with suppress(TriggerError):  # The list may never be used, so it is no error yet.
                if self._effort > 0:
                    part = self._checker.quoted_forms(known.at, known.value)
        return tree.Call(part.at, part, ())

    def _action(self, expression: Expression, context: _Context) -> str:
        if not (opened := self._open(expression, context)):
            return f"run {_code(expression)}"
        expression, context = opened
        match expression:
            case tree.Assign(_, binding, value, False):
                return f"set {excerpt(binding.name)} to {self._value(value, context)}"
            case tree.Begin(_, body):
                return self.actions(body, context)
            case tree.Cond(_, clauses):
                return self._branches(clauses, context)
            case tree.Logic(_, True, [*tests, last]) if tests:
                test = tree.Logic(expression.at, True, tests)
                return self._branches([tree.Clause(test, [last])], context)
            case tree.Call(at, tree.BuiltinName(_, AddTrigger())):
                self.trigger(expression, context)
                firing = any(proviso.startswith("once") for proviso in context.provisos)
                return f"add the trigger on line {at.line}" if firing else ""
            case tree.Call(_, tree.BuiltinName(_, GameFunction())):
                return self._value(expression, context)
            case tree.Call() | tree.Logic():
                return f"run {_code(expression)}"
        return ""

    def _branches(self, clauses: Sequence[tree.Clause], context: _Context) -> str:
        parts: list[str] = []
        for index, (test, body) in enumerate(clauses):
            holds = self._test(test, context) if test else ""
            what = self.actions(body, context.provided(f"if {holds}") if test else context)
            what = what or "do nothing"
            parts.append(f"if {holds}, {what}" if test else what)
            if index == _DEPTH:
                parts.append("and so on")
                break
            context = context.provided(f"if not ({holds})")
        if all(part.endswith("do nothing") for part in parts):
            return ""
        return f"[{'; otherwise '.join(parts)}]"

    def _value(self, expression: Expression, context: _Context) -> str:
        if not (opened := self._open(expression, context)):
            return _code(expression)
        expression, context = opened
        match expression:
            case tree.Literal(_, bool() as truth):
                return "true" if truth else "false"
            case tree.Literal(_, value):
                return written(value)
            case tree.Variable(_, binding):
                return excerpt(binding.name)
            case tree.Begin(_, [*first, last]):
                effects = self.actions(first, context)
                return self._value(last, context) + f" (first: {effects})" * bool(effects)
            case tree.Logic(_, is_and, parts):
                words = [self._test(part, context, nested=True) for part in parts]
                return (" and " if is_and else " or ").join(words)
            case tree.Cond(_, [tree.Clause(test, [then]), *rest]) if test:
                words = [self._operand(then, context), self._test(test, context, nested=True)]
                otherwise = self._value(tree.Cond(expression.at, rest), context) if rest else ""
                return " if ".join(words) + f", and otherwise {otherwise}" * bool(rest)
            case tree.Cond(at, [tree.Clause(None, body)]):
                return self._value(tree.Begin(at, body), context)
            case tree.Call(_, tree.BuiltinName(_, GameFunction(name)), arguments):
                given = [self._argument(argument, context) for argument in arguments]
                return phrases.command(name, given, self._cells)
            case tree.Call(_, tree.BuiltinName(_, builtin), [only]) if builtin.name == "not":
                if isinstance(only, tree.Variable):
                    return f"{self._value(only, context)} is false"
                return f"not ({self._value(only, context)})"
            case tree.Call(_, tree.BuiltinName(_, builtin), arguments):
                operands = [self._operand(argument, context) for argument in arguments]
                return phrases.calculation(builtin.name, operands) or _code(expression)
        return _code(expression)

    def _test(self, expression: Expression, context: _Context, nested: bool = False) -> str:
        words = (self._operand if nested else self._value)(expression, context)
        match (self._open(expression, context) or (expression,))[0]:
            case tree.Variable():
                return f"{words} is true"
            case tree.Literal(_, value):
                return "false is true (never)" if value is False else "triggers are checked"
        return words

    def _operand(self, expression: Expression, context: _Context) -> str:
        words = self._value(expression, context)
        match (self._open(expression, context) or (expression,))[0]:
            case tree.Logic(_, _, [_, _, *_]) | tree.Cond():
                return f"({words})"
            case tree.Call(_, tree.BuiltinName(_, builtin)) if builtin.name in phrases.ARITHMETIC:
                return f"({words})"
        return words

    def _argument(self, expression: Expression, context: _Context) -> phrases.Argument:
        known, _ = _constant(expression, context)
        if isinstance(known, tree.Literal):
            return known.value
        return phrases.Computed(self._operand(expression, context))

    def _repeats(self, expression: Expression, context: _Context) -> bool | None:
        """Whether an action's value is #t, if that can be told without running it."""
        if not (opened := self._open(expression, context)):
            return None
        expression, context = opened
        match expression:
            case tree.Literal(_, value):
                return value is True
            case tree.Assign():
                return False
            case tree.Call(_, tree.BuiltinName(_, builtin)):
                acts = isinstance(builtin, GameFunction | AddTrigger) and builtin.name[:3] != "if-"
                return False if acts else None
            case tree.Begin(_, body):
                return self._repeats(body[-1], context)
            case tree.Cond(_, clauses):
                ends = {self._repeats(body[-1], context) if body else None for _, body in clauses}
                ends |= {False} if clauses[-1].test else set()
                return ends.pop() if len(ends) == 1 else None
        return None

    def _open(
        self, expression: Expression, context: _Context
    ) -> tuple[Expression, _Context] | None:
        """The expression with a constant or a helper written out. None if that goes too far."""
        self._effort -= 1
        provisos, inside = context.provisos, context.inside
        for depth in range(context.depth + 1, _DEPTH if self._effort > 0 else 0):
            expression, context = _constant(expression, context)
            context = context._replace(provisos=provisos, depth=depth)
            if not isinstance(expression, tree.Call):
                return expression, context
            function, home = _constant(expression.function, context)
            given = expression.arguments
            if isinstance(function, tree.BuiltinName):
                if not takes(function.builtin, len(given)):
                    return None
                return expression._replace(function=function), context
            if not isinstance(function, tree.Lambda) or function.at in inside:
                return None
            if len(function.parameters) != len(given):
                return None
            passed = zip(function.parameters, [(part, context) for part in given], strict=True)
            inside += (function.at,)
            context = _Context({**home.arguments, **dict(passed)}, inside)
            body = function.body
            expression = body[0] if len(body) == 1 else tree.Begin(function.at, body)
        return None


def _constant(expression: Expression, context: _Context) -> tuple[Expression, _Context]:
    """What a variable stands for, if it is never changed."""
    for _ in range(_DEPTH):
        if not isinstance(expression, tree.Variable) or len(expression.binding.values) != 1:
            break
        (value,) = expression.binding.values
        if expression.binding in context.arguments:
            expression, context = context.arguments[expression.binding]
        elif isinstance(value, tree.Literal | tree.Lambda | tree.BuiltinName):
            expression = value
        else:
            break
    return expression, context


def _additions(forms: Sequence[Expression]) -> Iterator[tree.Call]:
    """Every call of add-trigger, outermost first."""
    waiting: list[object] = [forms]
    while waiting:
        part = waiting.pop()
        match part:
            case tree.Call(_, tree.BuiltinName(_, AddTrigger())):
                yield part
        if isinstance(part, list | tuple) and not isinstance(part, Item | tree.BuiltinName):
            waiting += reversed(part)


def _unbracketed(words: str) -> str:
    """A choice needs its brackets only among other actions."""
    return words[1:-1] if words.rfind("[") == 0 and words.endswith("]") else words


def _code(expression: Expression) -> str:
    return f"`{written(expression.at.value)}`"

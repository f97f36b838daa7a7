"""Nested lists to a tree, refusing whatever can be seen to be wrong without running it.

Each level of nesting costs at most three Python frames here, so the deepest file that the
reader accepts stays inside Python's own limit. Hence the loops in place of comprehensions.
"""

from collections.abc import Iterator, Sequence
from math import inf

from referee.engine.files.errors import excerpt, suggest
from referee.engine.triggers import builtins, tree
from referee.engine.triggers.builtins import BUILTINS, AddTrigger, Builtin, GameFunction
from referee.engine.triggers.builtins.arguments import ArgumentReader
from referee.engine.triggers.syntax import Form, Item, Symbol, TriggerError, shown, written
from referee.engine.triggers.tree import Binding, Expression

_QUOTED_WORDS = ("this", "any", "all", "units", "building", "buildings", "==", "!=")


class Scope:
    def __init__(self, parent: "Scope | None" = None, function: bool = False) -> None:
        self.parent = parent
        self.level: int = parent.level + function if parent else 0
        self.names: dict[str, Binding] = {}
        self.definitions: set[Form] = set()  # The `define` forms that stand where one may.

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def find(self, name: str) -> Binding | None:
        return next((scope.names[name] for scope in self.outwards() if name in scope.names), None)

    def add(self, name: str) -> Binding:
        binding = self.names[name] = Binding(name, self.level)
        return binding

    def hoist(self, body: Sequence[Item]) -> None:
        """Makes a body's definitions known throughout it, so that they may call each other."""
        waiting = list(body)
        while waiting:
            form = waiting.pop().value
            if not isinstance(form, Form) or len(form.items) < 2:
                continue
            if form.items[0].value == Symbol("begin"):
                waiting += form.items[1:]
            elif form.items[0].value == Symbol("define"):
                self.definitions.add(form)
                name = form.items[1].value
                if isinstance(name, Form) and name.items:  # A function's name and parameters.
                    name = name.items[0].value
                if isinstance(name, Symbol) and name.name not in self.names:
                    self.add(name.name)


class Checker:
    def __init__(self, reader: ArgumentReader) -> None:
        self._reader = reader
        self._top = Scope()

    def program(self, nodes: Sequence[Item]) -> list[Expression]:
        self._top.hoist(nodes)
        return self._each(nodes, self._top)

    def quoted_forms(self, at: Item, forms: Form, scope: Scope | None = None) -> tree.Lambda:
        """The old way to write a condition or an action: `'((action-victory))`."""
        first = forms.items[0].value if forms.items else None
        scope = Scope(scope or self._top, function=True)
        if first is None:
            raise TriggerError("this list of forms is empty", at)
        name = first.name if isinstance(first, Symbol) else ""
        if (name in BUILTINS or name in _USAGE) and not scope.find(name):
            raise TriggerError(f"a list of forms needs its own brackets: '({written(forms)})", at)
        scope.hoist(forms.items)
        return tree.Lambda(at, (), self._each(forms.items, scope))

    def _each(self, nodes: Sequence[Item], scope: Scope) -> list[Expression]:
        expressions = []
        for node in nodes:
            expressions.append(self._expression(node, scope))
        return expressions

    def _expression(self, at: Item, scope: Scope) -> Expression:
        if isinstance(at.value, Symbol):
            return _look_up(at, at.value.name, scope)
        if not isinstance(at.value, Form):
            return tree.Literal(at, at.value)
        if not at.value.items:
            raise TriggerError("() is not an expression", at)
        head, *rest = at.value.items
        if isinstance(head.value, Symbol) and head.value.name in _SPECIAL_FORMS:
            check, fewest, most, _ = _SPECIAL_FORMS[head.value.name]
            _expect(fewest <= len(rest) <= most, head.value.name, at)
            return check(self, at, head.value.name, rest, scope)
        function = self._expression(head, scope)
        if isinstance(function, tree.Literal):
            hint = f"; to mean the list, write {shown(at.value)}" * isinstance(head.value, int)
            raise TriggerError(f"{shown(function.value)} is not a function{hint}", at)
        if not isinstance(function, tree.BuiltinName):
            return tree.Call(at, function, self._each(rest, scope))
        self._check_use(at, function.builtin, len(rest))
        arguments = self._each(rest, scope)
        for index, argument in enumerate(arguments):
            if isinstance(function.builtin, AddTrigger):
                arguments[index] = self._trigger_part(argument, scope)
            elif isinstance(function.builtin, GameFunction):
                self._check_argument(function.builtin, index, len(rest), argument)
        return tree.Call(at, function, arguments)

    def _check_use(self, at: Item, builtin: Builtin, count: int) -> None:
        try:
            builtins.check_count(builtin, count)
            if isinstance(builtin, GameFunction) and builtin.needs:
                builtin.needs(self._reader)
        except TriggerError as error:
            raise error.located(at) from None

    def _check_argument(
        self, command: GameFunction, index: int, count: int, given: Expression
    ) -> None:
        if isinstance(given, tree.BuiltinName):
            name = given.builtin.name
            fix = f"({name})" if given.builtin.most == 0 else f"'{name}"
            raise TriggerError(f"{name} by itself is a function; write {fix}", given.at)
        if isinstance(given, tree.Literal):
            try:
                command.read(self._reader, index, count, given.value)
            except TriggerError as error:
                raise error.located(given.at) from None

    def _trigger_part(self, part: Expression, scope: Scope) -> Expression:
        match part:
            case tree.Literal(at, Form() as forms):
                return self.quoted_forms(at, forms, scope)
            case tree.Literal(at) | tree.Call(at, tree.BuiltinName()):
                fix = f"(lambda () {written(at.value)})"
                raise TriggerError(f"add-trigger needs something to run later; write {fix}", at)
            case tree.Lambda(at, parameters) if parameters:
                raise TriggerError("a trigger's lambda takes no parameters", at)
            case tree.BuiltinName(at, builtin):
                self._check_use(at, builtin, 0)
        return part

    def _quote(self, at: Item, keyword: str, rest: Sequence[Item], scope: Scope) -> Expression:
        return tree.Literal(at, rest[0].value)

    def _lambda(self, at: Item, keyword: str, rest: Sequence[Item], scope: Scope) -> Expression:
        inner, parameters = _function_scope(_items(rest[0], keyword), rest[1:], scope)
        return tree.Lambda(at, parameters, self._each(rest[1:], inner))

    def _define(self, at: Item, keyword: str, rest: Sequence[Item], scope: Scope) -> Expression:
        if at.value not in scope.definitions:
            raise TriggerError("define belongs at the top level or directly in a body", at)
        target, *body = rest
        if isinstance(target.value, Form) and target.value.items:
            target, *names = target.value.items
            binding = scope.names[_new_name(target)]
            inner, parameters = _function_scope(names, body, scope)
            return _assign(at, binding, tree.Lambda(at, parameters, self._each(body, inner)), True)
        _expect(len(body) == 1, keyword, at)
        return _assign(at, scope.names[_new_name(target)], self._expression(body[0], scope), True)

    def _set(self, at: Item, keyword: str, rest: Sequence[Item], scope: Scope) -> Expression:
        target = _look_up(rest[0], _new_name(rest[0]), scope)
        if not isinstance(target, tree.Variable):
            raise TriggerError(f"{target.builtin.name} is built in and cannot be changed", rest[0])
        return _assign(at, target.binding, self._expression(rest[1], scope), False)

    def _let(self, at: Item, keyword: str, rest: Sequence[Item], scope: Scope) -> Expression:
        inner = Scope(scope)
        steps: list[Expression] = []
        for pair in _items(rest[0], keyword):
            _expect(len(items := _items(pair, keyword)) == 2, keyword, pair)
            name = _new_name(items[0])
            if keyword == "let" and name in inner.names:
                raise TriggerError(f"'{excerpt(name)}' is named twice", items[0])
            value = self._expression(items[1], scope if keyword == "let" else inner)
            steps.append(_assign(pair, inner.add(name), value, True))
        inner.hoist(rest[1:])
        return tree.Begin(at, steps + self._each(rest[1:], inner))

    def _if(self, at: Item, keyword: str, rest: Sequence[Item], scope: Scope) -> Expression:
        test, then, *otherwise = self._each(rest, scope)
        clauses = [tree.Clause(test, [then]), tree.Clause(None, otherwise)]
        return tree.Cond(at, clauses[: len(rest) - 1])

    def _cond(self, at: Item, keyword: str, rest: Sequence[Item], scope: Scope) -> Expression:
        clauses = []
        for clause in rest:
            _expect(len(items := _items(clause, keyword)) > 0, keyword, clause)
            if items[0].value == Symbol("else"):
                _expect(clause is rest[-1] and len(items) > 1, keyword, clause)
                test = None
            else:
                test = self._expression(items[0], scope)
            clauses.append(tree.Clause(test, self._each(items[1:], scope)))
        return tree.Cond(at, clauses)

    def _begin(self, at: Item, keyword: str, rest: Sequence[Item], scope: Scope) -> Expression:
        return tree.Begin(at, self._each(rest, scope))

    def _logic(self, at: Item, keyword: str, rest: Sequence[Item], scope: Scope) -> Expression:
        if not rest:
            return tree.Literal(at, keyword == "and")
        return tree.Logic(at, keyword == "and", self._each(rest, scope))


_DEFINE_USAGE = "(define NAME VALUE) or (define (NAME PARAMETER …) FORM …)"
# For each keyword: what checks it, the fewest and most items that follow it, and how it is written.
_SPECIAL_FORMS = {
    "quote": (Checker._quote, 1, 1, "(quote DATUM)"),
    "lambda": (Checker._lambda, 2, inf, "(lambda (NAME …) FORM …)"),
    "define": (Checker._define, 2, inf, _DEFINE_USAGE),
    "set!": (Checker._set, 2, 2, "(set! NAME VALUE)"),
    "let": (Checker._let, 2, inf, "(let ((NAME VALUE) …) FORM …)"),
    "let*": (Checker._let, 2, inf, "(let* ((NAME VALUE) …) FORM …)"),
    "if": (Checker._if, 2, 3, "(if TEST THEN) or (if TEST THEN ELSE)"),
    "cond": (Checker._cond, 1, inf, "(cond (TEST FORM …) … (else FORM …))"),
    "begin": (Checker._begin, 1, inf, "(begin FORM …)"),
    "and": (Checker._logic, 0, inf, "(and FORM …)"),
    "or": (Checker._logic, 0, inf, "(or FORM …)"),
}
_USAGE = {keyword: usage for keyword, (_, _, _, usage) in _SPECIAL_FORMS.items()}


def _look_up(at: Item, name: str, scope: Scope) -> tree.Variable | tree.BuiltinName:
    if name in _USAGE:
        raise TriggerError(f"{name} belongs first in brackets: {_USAGE[name]}", at)
    if binding := scope.find(name):
        return tree.Variable(at, binding)
    if name in BUILTINS:
        return tree.BuiltinName(at, BUILTINS[name])
    if name in _QUOTED_WORDS or name.startswith("unit-"):
        advice = f"as an argument it needs an apostrophe: '{excerpt(name)}"
    else:
        own = [known for outer in scope.outwards() for known in outer.names]
        advice = suggest(name, [*own[:1000], *BUILTINS, *_USAGE])
        if not advice.endswith("?"):
            advice = f"define it, or write '{excerpt(name)} to mean the word itself"
    raise TriggerError(f"unbound name '{excerpt(name)}'; {advice}", at)


def _function_scope(
    names: Sequence[Item], body: Sequence[Item], outer: Scope
) -> tuple[Scope, list[Binding]]:
    scope = Scope(outer, function=True)
    for node in names:
        if (name := _new_name(node)) in scope.names:
            raise TriggerError(f"'{excerpt(name)}' is named twice", node)
        scope.add(name).values.append(None)
    parameters = list(scope.names.values())
    scope.hoist(body)
    return scope, parameters


def _assign(at: Item, binding: Binding, value: Expression, defines: bool) -> tree.Assign:
    binding.values.append(value)
    return tree.Assign(at, binding, value, defines)


def _new_name(node: Item) -> str:
    if not isinstance(node.value, Symbol):
        raise TriggerError(f"expected a name, not {written(node.value)}", node)
    if node.value.name in _USAGE or node.value.name == "else":
        raise TriggerError(f"{node.value.name} is a keyword; choose another name", node)
    return node.value.name


def _items(node: Item, keyword: str) -> Sequence[Item]:
    _expect(isinstance(node.value, Form), keyword, node)
    return node.value.items if isinstance(node.value, Form) else ()


def _expect(well_formed: bool, keyword: str, at: Item) -> None:
    if not well_formed:
        raise TriggerError(f"bad {keyword}; write {_USAGE[keyword]}", at)

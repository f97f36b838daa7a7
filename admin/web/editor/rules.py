"""A top-level form as the editor's menus hold it: reading one, and writing it back."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace

from referee.engine.triggers.builtins import BUILTINS, GameFunction, takes
from referee.engine.triggers.builtins.arguments import is_integer
from referee.engine.triggers.syntax import Datum, Form, Symbol, TriggerError, read

THIS_PLAYER = "this-player"  # As a condition, it is compared with a seat's number.

_COMMANDS = {name: each for name, each in BUILTINS.items() if isinstance(each, GameFunction)}
CONDITIONS = {n: c for n, c in _COMMANDS.items() if n.startswith("if-") or n == THIS_PLAYER}
ACTIONS = {name: command for name, command in _COMMANDS.items() if name not in CONDITIONS}
SYNONYMS = {"OPERATOR": {"=": "=="}} | {
    parameter: {"building": "buildings"} for parameter in ("UNIT", "OTHER-UNIT", "UNIT-OR-LOCATION")
}

_WIDTH = 100
_INTEGER = re.compile(r"-?[0-9]+")


@dataclass
class Command:
    """A condition or an action. An argument is a word, a number, `x y` and so on, or a text."""

    name: str
    arguments: list[str] = field(default_factory=list)
    negated: bool = False


@dataclass
class Rule:
    """When all of any one of the `groups` hold, do the `actions`.

    Without groups it is no trigger, but one action that is taken at the start.
    """

    groups: list[list[Command]]
    actions: list[Command]
    repeats: bool = False


class _NotInMenus(Exception):
    pass


def parameters(name: str) -> Sequence[str]:
    return ("SEAT",) if name == THIS_PLAYER else _COMMANDS[name].parameters


def read_rule(source: str, redefined: Container[str] = ()) -> Rule | None:
    """None if the menus cannot express it. A name that the file has `redefined` is not ours."""
    try:
        forms = read(source)
        return _Reader(redefined).rule(forms[0].value) if len(forms) == 1 else None
    except (TriggerError, _NotInMenus):
        return None


def write_rule(rule: Rule, comments: Sequence[str] = ()) -> str:
    """`comments` stood inside the form that this one replaces."""
    notes = "".join(f"\n  {comment}" for comment in comments)
    actions = list(map(_written, rule.actions))
    if not rule.groups:
        return " ".join(actions).removesuffix(")") + f"{notes}\n  " * bool(notes) + ")"
    indent = 8 if len(rule.groups) > 1 else 4
    groups = [_joined("and", list(map(_written, group)), indent) for group in rule.groups]
    body = actions + ["#t"] * rule.repeats or ["#f"]
    return f"(add-trigger{notes}\n  {_lambda([_joined('or', groups, 4)])}\n  {_lambda(body)})"


def written_argument(parameter: str, value: str) -> str:
    if parameter == "TEXT":
        return '"' + re.sub(r'["\\]', r"\\\g<0>", value).replace("\n", "\\n") + '"'
    if _INTEGER.fullmatch(value):
        return value
    return f"'({value})" if " " in value else f"'{value}"


def _written(command: Command) -> str:
    arguments = map(written_argument, parameters(command.name), command.arguments)
    head = f"= ({THIS_PLAYER})" if command.name == THIS_PLAYER else command.name
    form = f"({' '.join((head, *arguments))})"
    return f"(not {form})" if command.negated else form


def _joined(keyword: str, parts: Sequence[str], indent: int) -> str:
    if len(parts) < 2:
        return parts[0] if parts else "#t"
    return f"({keyword} " + f"\n{' ' * (indent + len(keyword) + 2)}".join(parts) + ")"


def _lambda(body: Sequence[str]) -> str:
    line = f"(lambda () {' '.join(body)})"
    if len(line) < _WIDTH - 2 and "\n" not in line:
        return line
    return "\n    ".join(("(lambda ()", *body)) + ")"


class _Reader:
    def __init__(self, redefined: Container[str]) -> None:
        self._redefined = redefined

    def rule(self, form: Datum) -> Rule:
        match self._call(form):
            case "add-trigger", [condition, action]:
                tests, actions = self._body(condition), self._body(action)
            case _:
                return Rule([], [self._command(form, ACTIONS)])
        if len(tests) != 1 or not actions:
            raise _NotInMenus
        repeats = actions[-1] is True
        if isinstance(actions[-1], bool):
            actions.pop()
        groups = [
            [] if group is True else list(map(self._condition, self._parts("and", group)))
            for group in self._parts("or", tests[0])
        ]
        return Rule(groups, [self._command(each, ACTIONS) for each in actions], repeats)

    def _call(self, form: Datum) -> tuple[str, list[Datum]]:
        if isinstance(form, Form) and form.items:
            head, *rest = _values(form)
            if isinstance(head, Symbol) and head.name not in self._redefined:
                return head.name, rest
        return "", []

    def _body(self, part: Datum) -> list[Datum]:
        match self._call(part):
            case "lambda", [Form(items=[]), *body]:
                return body
            case "quote", [Form() as forms]:
                return _values(forms)
        raise _NotInMenus

    def _parts(self, keyword: str, form: Datum) -> list[Datum]:
        name, parts = self._call(form)
        return parts if name == keyword and parts else [form]

    def _condition(self, form: Datum) -> Command:
        name, rest = self._call(form)
        if name == "not" and len(rest) == 1:
            inner = self._condition(rest[0])
            return replace(inner, negated=not inner.negated)
        if name == "=" and len(rest) == 2 and self._call(rest[0]) == (THIS_PLAYER, []):
            return Command(THIS_PLAYER, [self._argument("SEAT", rest[1])])
        return self._command(form, CONDITIONS.keys() - {THIS_PLAYER})

    def _command(self, form: Datum, allowed: Container[str]) -> Command:
        name, given = self._call(form)
        if name not in allowed or not takes(_COMMANDS[name], len(given)):
            raise _NotInMenus
        wanted = parameters(name)
        arguments = list(map(self._argument, wanted, given))
        if len(arguments) < len(wanted):  # Either the quantity or the unit was left out.
            last = arguments.pop()
            unit = SYNONYMS["UNIT"].get(last, last)
            arguments += [last, "all"] if _INTEGER.fullmatch(last) else ["1", unit]
        return Command(name, arguments)

    def _argument(self, parameter: str, given: Datum) -> str:
        name, quoted = self._call(given)
        if name == "quote" and len(quoted) == 1:
            given = quoted[0]
        elif isinstance(given, Symbol | Form):
            raise _NotInMenus  # It is worked out in play.
        if parameter == "TEXT":
            if isinstance(given, str):
                return given
        elif is_integer(given):
            return str(given)
        elif isinstance(given, Symbol) and parameter != "SEAT":
            return SYNONYMS.get(parameter, {}).get(given.name, given.name)
        elif isinstance(given, Form) and parameter.endswith("LOCATION"):
            numbers = _values(given)
            if len(numbers) in (2, 4) and all(map(is_integer, numbers)):
                return " ".join(map(str, numbers))
        raise _NotInMenus


def _values(form: Form) -> list[Datum]:
    return [item.value for item in form.items]

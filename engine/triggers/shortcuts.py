"""Most conditions are a test or two with literal arguments. Those run without the machine."""

from collections.abc import Callable

from referee.engine.triggers import tree
from referee.engine.triggers.arguments import is_integer
from referee.engine.triggers.builtins import Command, Effect
from referee.engine.triggers.functions import Function

# A shortcut counts no steps, so it must stay small.
_DEPTH = 2
_PARTS = 4


def shortcut(
    expression: tree.Expression,
    fixed_effect: Callable[[tree.Call], Effect | None],
    depth: int = _DEPTH,
) -> Effect | None:
    """A function of the seat that gives the expression's truth, if it is simple enough."""
    match expression:
        case tree.Call(_, tree.BuiltinName(_, Command(name))) if name.startswith("if-"):
            return fixed_effect(expression)
        case tree.Call(
            _,
            tree.BuiltinName(_, Function("=" | "eq?")),
            [tree.Call(_, tree.BuiltinName(_, Command("this-player"))), tree.Literal(_, number)],
        ) if is_integer(number):
            return lambda seat: seat.number == number
        case tree.Call(_, tree.BuiltinName(_, Function("not")), [only]) if depth:
            if opposite := shortcut(only, fixed_effect, depth - 1):
                return lambda seat: not opposite(seat)
        case tree.Logic(_, is_and, parts) if depth and len(parts) <= _PARTS:
            whole, *rest = (shortcut(part, fixed_effect, depth - 1) for part in parts)
            for test in rest:
                whole = whole and test and _join(is_and, whole, test)
            return whole
    return None


def _join(is_and: bool, left: Effect, right: Effect) -> Effect:
    if is_and:
        return lambda seat: left(seat) and right(seat)
    return lambda seat: left(seat) or right(seat)

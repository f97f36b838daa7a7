"""A checked program. Every name is resolved, and `at` is where each part was written."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.engine.triggers.builtins import Builtin
from referee.engine.triggers.syntax import Datum, Item


class Binding:
    """A variable. It lives in the frame of the function `level` lambdas deep."""

    __slots__ = ("level", "name", "values")

    def __init__(self, name: str, level: int) -> None:
        self.name, self.level = name, level
        self.values: list[Expression | None] = []  # All that it is given. None for an argument.


class Literal(NamedTuple):
    at: Item
    value: Datum


class BuiltinName(NamedTuple):
    at: Item
    builtin: Builtin


class Variable(NamedTuple):
    at: Item
    binding: Binding


class Assign(NamedTuple):
    at: Item
    binding: Binding
    value: "Expression"
    defines: bool


class Lambda(NamedTuple):
    at: Item
    parameters: Sequence[Binding]
    body: Sequence["Expression"]


class Begin(NamedTuple):
    """`begin`, and `let` and `let*` as definitions followed by a body."""

    at: Item
    body: Sequence["Expression"]


class Clause(NamedTuple):
    test: "Expression | None"  # None for `else`.
    body: Sequence["Expression"]


class Cond(NamedTuple):
    """`cond` and `if`. When no clause applies the value is #f."""

    at: Item
    clauses: Sequence[Clause]


class Logic(NamedTuple):
    at: Item
    is_and: bool
    parts: Sequence["Expression"]


class Call(NamedTuple):
    at: Item
    function: "Expression"
    arguments: Sequence["Expression"]


Expression = Literal | BuiltinName | Variable | Assign | Lambda | Begin | Cond | Logic | Call

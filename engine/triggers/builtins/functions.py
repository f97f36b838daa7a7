"""The built-in functions that only compute: arithmetic, comparison and logic."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from referee.engine.triggers import limits
from referee.engine.triggers.syntax import Form, Symbol, TriggerError, unexpected


class Function(NamedTuple):
    name: str
    fewest: int
    most: int | None
    apply: Callable[[Sequence[object]], object]


def _integers(values: Sequence[object]) -> list[int]:
    numbers = []
    for value in values:
        if type(value) is not int:
            raise unexpected(value, "a number")
        numbers.append(value)
    return numbers


def _fold(combine: Callable[[int, int], int], neutral: int, values: Sequence[object]) -> int:
    numbers = _integers(values)
    result = numbers.pop(0) if len(numbers) > 1 else neutral
    for number in numbers:
        result = combine(result, number)
        if result not in limits.INTEGERS:
            raise TriggerError("the result does not fit in a 64-bit integer")
    return result


def _chain(compare: Callable[[int, int], bool], values: Sequence[object]) -> bool:
    if len(values) == 2:
        left, right = values
        if type(left) is int and type(right) is int:
            return compare(left, right)
    numbers = _integers(values)
    return all(map(compare, numbers, numbers[1:]))


def _divisor(number: int) -> int:
    if number == 0:
        raise TriggerError("division by zero")
    return number


def _quotient(left: int, right: int) -> int:
    """Rounds towards zero, where Python rounds down."""
    size = abs(left) // abs(_divisor(right))
    return size if (left < 0) == (right < 0) else -size


def _same(values: Sequence[object]) -> bool:
    left, right = values
    if isinstance(left, Form) and isinstance(right, Form) and not left.items:
        return not right.items
    if isinstance(left, int | str | Symbol):
        return type(left) is type(right) and left == right
    return left is right


FUNCTIONS = (
    Function("not", 1, 1, lambda values: values[0] is False),
    Function("eq?", 2, 2, _same),
    Function("=", 2, None, partial(_chain, operator.eq)),
    Function("<", 2, None, partial(_chain, operator.lt)),
    Function("<=", 2, None, partial(_chain, operator.le)),
    Function(">", 2, None, partial(_chain, operator.gt)),
    Function(">=", 2, None, partial(_chain, operator.ge)),
    Function("+", 0, None, partial(_fold, operator.add, 0)),
    Function("-", 1, None, partial(_fold, operator.sub, 0)),
    Function("*", 0, None, partial(_fold, operator.mul, 1)),
    Function("quotient", 2, 2, partial(_fold, _quotient, 0)),
    Function("modulo", 2, 2, partial(_fold, lambda left, right: left % _divisor(right), 0)),
    Function("min", 1, None, lambda values: min(_integers(values))),
    Function("max", 1, None, lambda values: max(_integers(values))),
)

"""Finds the function in the student's module, or says what is wrong with it."""

import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

from referee.engine.files.errors import excerpt
from referee.proxy.players.function.terms import FUNCTION, Entry, Mistake
from referee.proxy.players.function.turn import Turn

Function = Callable[[Any, Turn], object]


class _NeedsTheSeat(Exception):
    pass


def find_function(module: ModuleType, entry: Entry) -> tuple[str, Function]:
    """Its name for messages, and a way to call it. A class is made once."""
    path = entry.name.split(".")
    if not hasattr(module, path[0]):
        path.insert(0, _only_class(module, entry, path[0]))
    try:
        return _at(module, path, None)
    except _NeedsTheSeat:
        made: list[Function] = []

    def made_at_the_first_turn(state: Any, turn: Turn) -> object:
        if not made:
            made.append(_at(module, path, turn)[1])
        return made[0](state, turn)

    return ".".join(path), made_at_the_first_turn


def _at(module: ModuleType, path: list[str], turn: Turn | None) -> tuple[str, Function]:
    found: Any = module
    for name in path:
        if not hasattr(found, name):
            raise Mistake(f"{path[0]} has no method {name}. {_hint(name, dir(found))}".rstrip())
        found = getattr(found, name)
        if inspect.isclass(found):
            found = _instance(found, turn)
    if not inspect.isroutine(found) and hasattr(found, FUNCTION):
        found, path = getattr(found, FUNCTION), [*path, FUNCTION]
    name = ".".join(path)
    if not callable(found):
        raise Mistake(f"{name} must be a function, or a class with a method {FUNCTION}.")
    return name, _caller(name, found)


def _only_class(module: ModuleType, entry: Entry, method: str) -> str:
    classes = {name: each for name, each in vars(module).items() if inspect.isclass(each)}
    able = {name: each for name, each in classes.items() if hasattr(each, method)}
    own = {name: each for name, each in able.items() if each.__module__ == module.__name__} or able
    bases = {base for each in own.values() for base in each.__mro__[1:]}
    leaves = list({each: name for name, each in own.items() if each not in bases}.values())
    if len(leaves) == 1:
        return leaves[0]
    if leaves:
        raise Mistake(
            f"Several classes have a method {method}: {', '.join(leaves)}. Name the one that "
            f"plays in bot.yml, as in `call: {entry.file}:{leaves[-1]}`."
        )
    defined = [
        name
        for scope in (module, *classes.values())
        for name, each in vars(scope).items()
        if inspect.isfunction(each) and each.__module__ == module.__name__
    ]
    advice = _hint(method, defined) or (
        f"Write `def {method}(state):` at the left margin, or name another function under `call:` "
        "in bot.yml."
    )
    raise Mistake(f"There is no function {method} in {excerpt(entry.file)}. {advice}")


def _hint(wanted: str, names: list[str]) -> str:
    from difflib import get_close_matches

    by_letters = {name.lower(): name for name in names if not name.startswith("__")}
    near = get_close_matches(wanted.lower(), by_letters, n=1, cutoff=0.5)
    return f"There is one called {by_letters[near[0]]}: rename it {wanted}." if near else ""


def _instance(kind: type, turn: Turn | None) -> object:
    try:
        signature = inspect.signature(kind)
    except ValueError:  # It is written in C.
        return kind()
    needed = [name for name, each in signature.parameters.items() if each.default is each.empty]
    asked = [name for name in needed if name in ("seat", "seats")]
    if not _fits(signature, **dict.fromkeys(asked)):
        raise Mistake(
            f"The class {kind.__name__} cannot be made, as its __init__ needs "
            f"{excerpt(str(signature), 120)}. It can be given seat and seats. "
            "Give any other parameter a default value."
        )
    if asked and not turn:
        raise _NeedsTheSeat
    return kind(**{name: getattr(turn, name) for name in asked})


def _caller(name: str, function: Callable[..., object]) -> Function:
    """A second parameter with a default, such as `depth=3`, keeps it unless it is called `turn`."""
    try:
        written = list(inspect.signature(getattr(function, "__func__", function)).parameters)
    except ValueError:  # It is written in C.
        return lambda state, turn: function(state)
    first = "self, " if inspect.ismethod(function) else ""
    mistake = Mistake(
        f"{name} takes the parameters ({excerpt(', '.join(written), 120)}), and must "
        f"take ({first}state) or ({first}state, turn)."
    )
    if not written or written[0] == ("state" if first else "self"):
        raise mistake
    signature = inspect.signature(function)
    if "turn" in list(signature.parameters)[1:] and _fits(signature, None, turn=None):
        return lambda state, turn: function(state, turn=turn)
    if _fits(signature, None):
        return lambda state, turn: function(state)
    if _fits(signature, None, None):
        return function
    raise mistake


def _fits(signature: inspect.Signature, *arguments: object, **named: object) -> bool:
    try:
        signature.bind(*arguments, **named)
    except TypeError:
        return False
    return True

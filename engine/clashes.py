"""A game's state may use one of our names for something of its own."""

from collections.abc import Iterable

from referee.engine.board import BoardState

# Our methods, each with the parameters that we call it with.
_METHODS = {
    "to_move": (),
    "position": (),
    "outcome": (),
    "play": ("move",),
    "view": ("seat",),
    "score": ("seat",),
    "moves": (),
    "is_out": ("seat",),
    "remove": ("seat",),
    "copy": (),
    "picture": ("seat",),
    "explain": ("move",),
    "census": (),
    "evaluate": ("side",),
    "greedy_move": ("side", "chance"),
    "perft": ("depth",),
}
ALWAYS_CALLED = ("to_move", "position", "outcome", "play", "view", "score")


def replaces(state: BoardState, name: str) -> bool:
    """Whether the state has its own version of our method, and not something else by its name."""
    return getattr(type(state), name) is not getattr(BoardState, name) and _fits(state, name)


def name_clash(state: BoardState, names: Iterable[str] = _METHODS) -> str | None:
    """Says which of the state's own members hides a method that we call, if one does."""
    for name in names:
        if not _fits(state, name):
            method = f"{name}({', '.join(_METHODS[name])})"
            own = f"{type(state).__name__}.{name}"
            return f"{own} hides the method {method} that Referee calls; give it another name"
    return None


def _fits(state: BoardState, name: str) -> bool:
    if type(state).__module__.startswith("referee."):
        return True
    from inspect import signature

    try:
        signature(getattr(state, name)).bind(*_METHODS[name])
    except TypeError:
        return False
    except ValueError:  # Compiled code may have no signature.
        pass
    return True

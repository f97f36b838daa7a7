"""What a game returns, checked. A wrong value is the game's failure, reported with its line."""

import json
import math
from collections.abc import Iterable
from numbers import Integral
from typing import Any

from referee.engine.files.errors import RefereeError, excerpt
from referee.engine.game import Game, Outcome, State
from referee.engine.kinds import ObservedState, ScoredGame

_LARGEST_SCORE = 2**63  # What the store holds.
_PLACES = (
    "places must be groups of sides, best first, such as [[2], [0, 1]] where side 2 wins and the "
    "others tie"
)


def needs_scores(game: Game) -> bool:
    """In any other game, a win may stand in for a score."""
    return isinstance(game, ScoredGame) and game.rank_by == "score"


def checked_score(state: State, seat: int, required: bool = False) -> float | None:
    """As a plain int or float, whatever kind of number the game gave."""
    given: Any = state.score(seat)
    if given is None and not required:
        return None
    if type(state).score is State.score and given is None:
        problem = f"the game is played for its score, but {type(state).__name__} has no score(seat)"
        raise RefereeError(problem)
    try:
        if isinstance(given, str | bytes | complex) or getattr(given, "shape", ()) != ():
            raise TypeError
        score = int(given) if isinstance(given, Integral) else float(given)
    except (TypeError, ValueError, OverflowError):
        score = math.nan
    if not abs(score) < _LARGEST_SCORE:
        problem = f"a score that cannot be stored: {excerpt(repr(given))}"
        raise _failure(state, "score", problem, "it must be a finite number, under 2**63")
    return score


def checked_outcome(state: State) -> Outcome | None:
    given: Any = state.outcome()
    if given is None:
        return None
    if not (hasattr(given, "reason") and hasattr(given, "places")):
        raise _failure(state, "outcome", excerpt(repr(given)), "it must return an Outcome, or None")
    try:
        places = [_sides(group) for group in given.places]
    except (TypeError, ValueError):
        raise _failure(state, "outcome", excerpt(repr(given)), _PLACES) from None
    return Outcome(str(given.reason), places)


def _sides(group: Iterable[Any]) -> tuple[int, ...]:
    sides = tuple(group)
    if any(side != int(side) for side in sides):
        raise ValueError
    return tuple(map(int, sides))


def observation_json(state: State, seat: int) -> str | None:
    """The seat's observation as it is sent, or None if it has none."""
    if not isinstance(state, ObservedState) or (given := state.observation(seat)) is None:
        return None
    try:
        return json.dumps(given, allow_nan=False, separators=(",", ":"), default=_from_numpy)
    except (TypeError, ValueError) as error:
        raise _failure(
            state, "observation", excerpt(repr(given)), f"it must be JSON ({error})"
        ) from None


def checked_observation(state: State, seat: int) -> Any:
    """The seat's observation as a bot reads it."""
    return json.loads(observation_json(state, seat) or "null")


def _from_numpy(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"a {type(value).__name__} is not")
    return value.tolist()


def _failure(state: State, method: str, given: str, wanted: str) -> RefereeError:
    code = getattr(getattr(state, method), "__code__", None)
    place = f"{code.co_filename}:{code.co_firstlineno}: " if code else ""
    return RefereeError(f"{place}the game's {method}() gave {given}; {wanted}")

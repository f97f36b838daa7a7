"""Which of OpenSpiel's games can be refereed, and why the others cannot."""

from typing import Any, NamedTuple

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.games.openspiel.library import game_types

FAMILY = "openspiel"

_READS_A_FILE = "it is read from a file, which a case or a log must not be able to name"
_REFUSED = {
    "crossword": "it reads its puzzles from files, and does not list its moves",
    "efg_game": _READS_A_FILE,
    "nfg_game": _READS_A_FILE,
}


class Entry(NamedTuple):
    name: str
    summary: str
    refused: str | None  # Why it cannot be played.


def catalogue() -> list[Entry]:
    return [
        Entry(f"{FAMILY}/{name}", summary(kind), refusal(kind))
        for name, kind in sorted(game_types().items())
    ]


def playable_type(name: str) -> Any:
    """Only a whole name is taken: `load_game` would read parameters from `name(file=…)`."""
    kinds = game_types()
    if not name:
        raise InputError(f"name a game, such as {FAMILY}/hex; `referee games {FAMILY}` lists them")
    if name not in kinds:
        raise InputError(f"OpenSpiel has no game '{excerpt(name)}'; {suggest(name, kinds)}")
    if reason := refusal(kinds[name]):
        raise InputError(f"{FAMILY}/{name} cannot be refereed: {reason}")
    return kinds[name]


def refusal(kind: Any) -> str | None:
    if any(isinstance(value, dict) for value in kind.parameter_specification.values()):
        return "it wraps another game, which a case or a log must not be able to name"
    if kind.dynamics.name == "MEAN_FIELD":
        return "it is a mean-field game, played by a population rather than by seats"
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
        return "its luck comes from a generator of its own, so a seed would not repeat a match"
    return _REFUSED.get(kind.short_name)


def is_hidden(kind: Any) -> bool:
    return bool(kind.information.name == "IMPERFECT_INFORMATION")


def summary(kind: Any) -> str:
    fewest, most = kind.min_num_players, kind.max_num_players
    facts = (
        "solo" if most == 1 else f"{most} seats" if fewest == most else f"{fewest} to {most} seats",
        kind.dynamics.name == "SIMULTANEOUS" and "simultaneous",
        is_hidden(kind) and "hidden",
        kind.chance_mode.name != "DETERMINISTIC" and "chance",
    )
    return f"{kind.long_name}: {', '.join(fact for fact in facts if fact)}."

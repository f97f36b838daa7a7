"""What OpenSpiel can tell a newcomer. It holds facts about a game, but not its rules in words."""

from collections.abc import Iterator
from typing import Any

from referee.engine.games.openspiel.catalogue import is_hidden

_STAKES = {
    "ZERO_SUM": "What one player gains, the others lose.",
    "CONSTANT_SUM": "The scores always add up to the same total.",
    "IDENTICAL": "All players get the same score, so they work together.",
    "GENERAL_SUM": "One player's gain need not be another's loss.",
}


def openspiel_facts(game: Any) -> Iterator[str]:
    kind, seats = game.get_type(), game.num_players()
    at_once = kind.dynamics.name == "SIMULTANEOUS"
    order = "who choose at the same time, unseen" if at_once else "who take turns"
    players = "played alone" if seats == 1 else f"for {seats} players {order}"
    yield f"{kind.long_name}, {players}."
    luck = "There is no luck." if kind.chance_mode.name == "DETERMINISTIC" else "Luck plays a part."
    secrets = (
        "Part of the game is hidden from a player." if is_hidden(kind) else "Nothing is hidden."
    )
    yield f"{secrets} {luck}"
    when = "at the end" if kind.reward_model.name == "TERMINAL" else "as play goes on"
    scores = f"from {game.min_utility():g} to {game.max_utility():g}"
    stakes = _STAKES[kind.utility.name] if seats > 1 else ""
    yield f"Play for the highest score, which comes {when} and goes {scores}. {stakes}"
    if parameters := sorted(game.get_parameters().items()):
        yield f"Settings: {', '.join(f'{k} = {v}' for k, v in parameters if v != '')}."
    yield (
        "The position and the moves are in OpenSpiel's own notation. It has no rules in words: "
        f"look for “{kind.long_name}” in its list of games."
    )

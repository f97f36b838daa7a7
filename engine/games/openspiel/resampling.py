"""The games in which OpenSpiel can deal again what a seat does not see."""

from typing import Any

_BETTING = ("betting", "bettingAbstraction", "blind", "firstPlayer", "maxRaises", "raiseSize")
_CARDS = ("numBoardCards", "numHoleCards", "numRanks", "numRounds")

# Each game with the parameters that may be changed. With others, resampling may fail or crash.
# Other games have the method, but in blackjack, bargaining and colored_trails it often gives the
# true deal. Gin rummy's gives no history, and bridge's takes a good part of a second.
_SAFE_PARAMETERS = {
    "euchre": ("allow_lone_defender", "stick_the_dealer"),
    "hearts": ("pass_cards",),
    "kuhn_poker": ("players",),
    "leduc_poker": ("players", "action_mapping", "suit_isomorphism"),
    "oh_hell": ("players",),
    "universal_poker": ("stack", *_BETTING, *_CARDS),
}


def can_resample(game: Any) -> bool:
    """Whether `resample_from_infostate` goes only by what the seat knows, and gives a history."""
    kind = game.get_type()
    if (safe := _SAFE_PARAMETERS.get(kind.short_name)) is None:
        return False
    usual, given = kind.parameter_specification, game.get_parameters()
    return all(name in safe or value == usual.get(name) for name, value in given.items())

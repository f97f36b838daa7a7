"""An OpenSpiel game with its parameters settled."""

from collections.abc import Sequence
from random import Random
from typing import Any

from referee.engine.files.errors import printable
from referee.engine.foul import ILLEGAL_MOVE
from referee.engine.game import GameSpec
from referee.engine.games.openspiel.catalogue import FAMILY, is_hidden, playable_type, summary
from referee.engine.games.openspiel.how_to_play import openspiel_facts
from referee.engine.games.openspiel.library import Parameters, load
from referee.engine.games.openspiel.parameters import (
    check_not_refused,
    for_seats,
    options_of,
    parameters_from,
    seat_counts,
    with_a_stake_for_each,
)
from referee.engine.games.openspiel.state import HiddenState, OpenSpielState, replayed, sides_of
from referee.engine.games.openspiel.trial import try_parameters
from referee.engine.how_to_play import ExplainedGame
from referee.engine.kinds import Measure, SampledGame, ScoredGame, SeatView, can_be_lost, rolls_dice
from referee.engine.options import Option
from referee.engine.plugin.private import is_bot
from referee.engine.view_only import LookaheadError

# Returns from -1 to 1 mean a loss or a win, except in these.
_MEASURES: dict[str, Measure] = {
    "chinese_checkers": "wins",
    "maedn": "wins",
    "quoridor": "wins",
    "skat": "score",
}


class OpenSpiel(ScoredGame, SampledGame, ExplainedGame):
    name = FAMILY
    summary = f"Over 100 games, as {FAMILY}/NAME. `referee games {FAMILY}` lists them."
    has_variants = True
    rules = (ILLEGAL_MOVE,)  # Any text might be one of OpenSpiel's action strings.

    def __init__(self, spec: GameSpec | None = None) -> None:
        spec = spec or GameSpec(self.name)
        given = dict(spec.options)
        self._kind = playable_type(spec.name.partition("/")[2])
        check_not_refused(self._kind, given)
        self.options = [*options_of(self._kind), _tensor_option(self._kind)]
        super().__init__(spec)
        self.settings = {k: value if k in given else None for k, value in self.settings.items()}
        parameters = parameters_from(self._kind, self.settings)
        self._parameters = parameters
        usual = self._load(with_a_stake_for_each(self._kind, parameters))
        self._games = {usual.num_players(): usual}  # By the number of seats.
        self.seats = seat_counts(self._kind, parameters, usual.num_players())
        # Parameters can change a game's type, so the rest is asked of the loaded game.
        self.summary = summary(usual.get_type())
        self.hidden = is_hidden(usual.get_type())
        self.rank_by = _measure(usual)
        self.is_cooperative: bool = usual.get_type().utility.name == "IDENTICAL"
        self.has_chance: bool = usual.get_type().chance_mode.name != "DETERMINISTIC"

    def start(self, seats: int, seed: int, position: str | None = None) -> OpenSpielState:
        return self._state(seats, seed, None)

    def sample_state(self, view: SeatView, told: Sequence[str], chance: Random) -> OpenSpielState:
        history = view.observation.get("possible_history" if self.hidden else "history")
        if history is None:
            raise LookaheadError.because(f"OpenSpiel cannot sample what {self.name} hides")
        spiel = replayed(self._game_for(view.seats), history)
        if self.hidden:
            spiel = spiel.resample_from_infostate(view.seat, chance.random)
        return self._state(view.seats, chance.getrandbits(64), spiel)

    def check_seats(self, seats: int) -> None:
        self._game_for(seats)

    def sides(self, seats: int) -> Sequence[int]:
        return sides_of(self._kind.short_name, seats)

    def how_to_play(self, seats: int) -> list[str]:
        return list(openspiel_facts(self._game_for(seats)))

    def lowest_score(self, seats: int) -> float:
        return float(self._game_for(seats).min_utility())

    def _state(self, seats: int, seed: int, spiel: Any) -> OpenSpielState:
        state = HiddenState if self.hidden else OpenSpielState
        return state(self._game_for(seats), seed, self.settings["tensor"] or "none", spiel)

    def _game_for(self, seats: int) -> Any:
        super().check_seats(seats)
        if seats not in self._games:
            self._games[seats] = self._load(for_seats(self._kind, self._parameters, seats))
        return self._games[seats]

    def _load(self, parameters: Parameters) -> Any:
        if parameters and not is_bot():  # A bot that aborts harms only itself.
            try_parameters(self._kind.short_name, parameters)
        game, said = load(self._kind.short_name, parameters)
        self.warnings = [f"warning: OpenSpiel says: {printable(line)}" for line in said]
        return game


def _tensor_option(kind: Any) -> Option:
    has = {
        "none": True,
        "observation": kind.provides_observation_tensor,
        "information-state": kind.provides_information_state_tensor,
    }
    choices = tuple(name for name in has if has[name])
    words = f"The tensor to send in `observation`: {', '.join(choices)}."
    return Option("tensor", "none", words, choices=choices)


@can_be_lost.register
def _has_losers(game: OpenSpiel, seats: int) -> bool:
    return seats > 1 and not game.is_cooperative


@rolls_dice.register
def _has_chance(game: OpenSpiel) -> bool:
    return game.has_chance


def _measure(game: Any) -> Measure:
    kind = game.get_type()
    won_or_lost = kind.utility.name in ("ZERO_SUM", "CONSTANT_SUM") and game.max_utility() <= 1
    return _MEASURES.get(kind.short_name, "wins" if won_or_lost else "score")

"""A match of an OpenSpiel game. Between calls it stands at a decision or at its end."""

import copy
from collections.abc import Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any, Self

from referee.engine.board import illegal_move
from referee.engine.census import Census
from referee.engine.game import Outcome
from referee.engine.games.openspiel.catalogue import is_hidden
from referee.engine.games.openspiel.resampling import can_resample
from referee.engine.games.openspiel.text import moves_of, plain, without_folded_cards
from referee.engine.kinds import ObservedState, RevealingState, SimultaneousState, UnwritableState
from referee.engine.picture import MoveNote, Picture
from referee.engine.seeds import derive

_NO_ACTION = 0  # What OpenSpiel's own tests pass for a player with no action in a joint step.
_LONGEST_HISTORY_SHOWN = 600
_PARTNERSHIPS = ("bridge", "euchre", "spades", "tiny_bridge_4p")


def sides_of(name: str, seats: int) -> Sequence[int]:
    return (0, 1, 0, 1) if name in _PARTNERSHIPS else range(seats)


def _clone(spiel: Any) -> Any:
    game = spiel.get_game()
    if game.get_type().short_name != "morpion_solitaire":
        return spiel.clone()
    return replayed(game, spiel.history())  # Its own clones name their actions from freed memory.


def replayed(game: Any, history: Sequence[int]) -> Any:
    """OpenSpiel's own state after these actions. A joint step has one for every player."""
    spiel, actions = game.new_initial_state(), iter(history)
    for action in actions:
        if spiel.is_simultaneous_node():
            spiel.apply_actions([action, *islice(actions, game.num_players() - 1)])
        else:
            spiel.apply_action(action)
    return spiel


class OpenSpielState(SimultaneousState, UnwritableState, ObservedState):
    def __init__(
        self, game: Any, seed: int, tensor: str = "none", spiel: Any | None = None
    ) -> None:
        """`spiel` is OpenSpiel's own state, if the match has begun."""
        self.spiel = game.new_initial_state() if spiel is None else spiel
        self._kind, self._seats = game.get_type(), range(game.num_players())
        self._seed, self._tensor, self._can_resample = seed, tensor, can_resample(game)
        self._draws = {"chance": 0, "stand-in": 0}  # How many of each have been made.
        self._removed: frozenset[int] = frozenset()
        self._listed: dict[int, dict[str, int]] = {}  # By seat, in this state.
        self._advance()

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.spiel, twin._draws, twin._listed = _clone(self.spiel), dict(self._draws), {}
        return twin

    def sample(self, chance: Random) -> Self:
        """The same state, with other luck to come."""
        twin = self.copy()
        twin._seed = chance.getrandbits(64)
        return twin

    def always_in_turns(self) -> bool:
        return bool(self._kind.dynamics.name == "SEQUENTIAL")

    def seats_to_move(self) -> list[int]:
        if self.spiel.is_terminal():
            return []
        at_once = self.spiel.is_simultaneous_node()
        movers = self._seats if at_once else [self.spiel.current_player()]
        return [seat for seat in movers if seat not in self._removed and self._actions(seat)]

    def moves_for(self, seat: int) -> list[str]:
        return list(self._actions(seat))

    def check_move(self, seat: int, move: str) -> None:
        """OpenSpiel does not always check an action itself."""
        if move not in self._actions(seat):
            raise illegal_move(move, "it is not one of your moves", self.moves_for(seat))

    def play_step(self, moves: Mapping[int, str]) -> None:
        self._apply({seat: self._actions(seat)[move] for seat, move in moves.items()})
        self._advance()

    def remove(self, seat: int) -> None:
        """OpenSpiel cannot empty a seat, so a stand-in plays on in it at random."""
        self._removed |= {seat}
        self._advance()

    def score(self, seat: int) -> float:
        score: float = self.spiel.returns()[seat]
        return int(score) if score.is_integer() else score

    def outcome(self) -> Outcome | None:
        if not self.spiel.is_terminal():
            return None
        sides = sides_of(self._kind.short_name, len(self._seats))
        scores = [self.score(sides.index(side)) for side in sorted(set(sides))]
        return Outcome.by_score("the game is over", scores)

    def position(self) -> str:
        return plain(str(self.spiel))

    def view(self, seat: int) -> str:
        if not self._kind.provides_observation_string:
            return self._information_state(seat) or ""
        return self._shown(self.spiel.observation_string(seat), seat)

    def observation(self, seat: int) -> dict[str, Any]:
        seen: dict[str, Any] = {"legal_actions": list(self._actions(seat).values())}
        if not is_hidden(self._kind):
            seen["history"] = self.spiel.history()
        elif (known := self._information_state(seat)) is not None:
            seen["information_state"] = known
        if self._can_resample and self.spiel.current_player() == seat:
            # With a fixed seed, this follows from the information state and tells nothing more.
            possible = self.spiel.resample_from_infostate(seat, Random(0).random)
            seen["possible_history"] = possible.history()
        if self._tensor == "observation":
            seen["tensor"] = self.spiel.observation_tensor(seat)
        elif self._tensor == "information-state":
            seen["tensor"] = self.spiel.information_state_tensor(seat)
        return seen

    def explain_for(self, seat: int, move: str) -> MoveNote:
        action = self._actions(seat)[move]
        return MoveNote(f"Play {plain(self.spiel.action_to_string(seat, action)).strip() or move}")

    def picture(self, seat: int | None = None) -> Picture:
        if seat is None:
            return Picture(text=self.position())
        text = self.view(seat)
        known = self._information_state(seat) if is_hidden(self._kind) else None
        if known and known != text and len(known) <= _LONGEST_HISTORY_SHOWN:
            text = f"{text.rstrip()}\n\nInformation state:\n{known}"
        return Picture(text=text)

    def census(self) -> Census:
        return _Returns(self)

    def _information_state(self, seat: int) -> str | None:
        if not self._kind.provides_information_state_string:
            return None
        return self._shown(self.spiel.information_state_string(seat), seat)

    def _shown(self, text: str, seat: int) -> str:
        if self._kind.short_name == "repeated_leduc_poker":
            text = without_folded_cards(text, seat)
        return plain(text)

    def _actions(self, seat: int) -> dict[str, int]:
        if seat not in self._listed:
            spiel = self.spiel
            strings = {a: spiel.action_to_string(seat, a) for a in spiel.legal_actions(seat)}
            self._listed[seat] = moves_of(strings)
        return self._listed[seat]

    def _advance(self) -> None:
        """Plays chance and the stand-ins, until a seat has to choose."""
        while not self.spiel.is_terminal():
            if self.spiel.is_chance_node():
                self.spiel.apply_action(self._chance_outcome())
            elif self.seats_to_move():
                return
            else:
                self._apply({})

    def _apply(self, chosen: Mapping[int, int]) -> None:
        def action(seat: int) -> int:
            return chosen[seat] if seat in chosen else self._stand_in(seat)

        if self.spiel.is_simultaneous_node():
            self.spiel.apply_actions([action(seat) for seat in self._seats])
        else:
            self.spiel.apply_action(action(self.spiel.current_player()))
        self._listed = {}

    def _stand_in(self, seat: int) -> int:
        legal: list[int] = self.spiel.legal_actions(seat)
        if not legal and not self.spiel.is_simultaneous_node():
            raise ValueError(f"OpenSpiel gave player {seat} the turn, but no legal action")
        return legal[int(self._draw("stand-in") * len(legal))] if legal else _NO_ACTION

    def _chance_outcome(self) -> int:
        outcomes: list[tuple[int, float]] = self.spiel.chance_outcomes()
        if not outcomes:
            raise ValueError("OpenSpiel gave chance the turn, but no outcome")
        left = self._draw("chance")
        for action, probability in outcomes:
            if (left := left - probability) < 0:
                return action
        return max(outcomes, key=lambda outcome: outcome[1])[0]  # The sum fell just short of 1.

    def _draw(self, purpose: str) -> float:
        """From 0 up to 1. The nth draw is the same in every rotation of a deal."""
        self._draws[purpose] += 1
        return derive(self._seed, purpose, self._draws[purpose]) % 2**53 / 2**53


class _Returns(Census):
    def __init__(self, state: OpenSpielState) -> None:
        self._state = state

    def score(self, side: int) -> int:
        return int(self._state.score(side))


class HiddenState(OpenSpielState, RevealingState):
    def revealed_move(self, move: str, mover: int, seat: int) -> None:
        """Nothing. An action may name a hidden card, and in some games even a turn is secret."""

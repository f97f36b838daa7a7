"""A match of Squadron Scramble: battles, until the target or their number is reached."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from referee.engine.census import Census
from referee.engine.game import Outcome, State
from referee.engine.games.squadron import position
from referee.engine.games.squadron.battle import Battle
from referee.engine.games.squadron.cards import Deck, Squadron
from referee.engine.games.squadron.census import WarCensus
from referee.engine.games.squadron.picture import draw_war
from referee.engine.games.squadron.plays import Played
from referee.engine.picture import Picture
from referee.engine.seeds import derive


class Report(NamedTuple):
    """What a turn led to."""

    losses: Sequence[tuple[int, Squadron]]
    points: Sequence[int] | None  # Each seat's, if the turn ended the battle.


class War(State):
    def __init__(self, deck: Deck, settings: Mapping[str, Any], seats: int, seed: int) -> None:
        self.deck, self.settings, self._seed = deck, settings, seed
        self.playing = list(range(seats))
        self.scores = [0] * seats
        self.shot_down = [0] * seats
        self.lost = [0] * seats
        self.number = 1
        self.ended: str | None = None
        self.battle = self._deal()

    def battle_seed(self) -> int:
        return derive(self._seed, "battle", self.number)

    def to_move(self) -> int:
        return self.battle.to_move

    def apply(self, played: Played) -> Report:
        battle = self.battle
        losses = battle.apply(played)
        for owner, _ in losses:
            self.shot_down[battle.to_move] += 1
            self.lost[owner] += 1
        too_long = battle.turns >= self.settings["battle-turns"]
        if played.finish.ends_battle or too_long or not battle.refill_deck():
            return Report(losses, self._end_battle())
        self._pass_turn()
        return Report(losses, None)

    def remove(self, seat: int) -> None:
        self.playing.remove(seat)
        if self.battle.to_move == seat:
            self._pass_turn()

    def is_out(self, seat: int) -> bool:
        return seat not in self.playing

    def outcome(self) -> Outcome | None:
        if self.ended is None:
            return None
        totals = sorted({self.scores[seat] for seat in self.playing}, reverse=True)
        places = [[s for s in self.playing if self.scores[s] == total] for total in totals]
        return Outcome(self.ended, places)

    def score(self, seat: int) -> int:
        return self.scores[seat]

    def position(self) -> str:
        return position.write(self)

    def picture(self, seat: int | None = None) -> Picture:
        return draw_war(self, seat)

    def census(self) -> Census:
        return WarCensus(self)

    def _deal(self) -> Battle:
        return Battle.deal(self.deck, len(self.scores), self.playing, self.battle_seed())

    def _pass_turn(self) -> None:
        later = (seat for seat in self.playing if seat > self.battle.to_move)
        self.battle.to_move = next(later, self.playing[0])

    def _points(self, seat: int) -> int:
        kept = (placed.aircraft for placed in self.battle.table if placed.supervisor == seat)
        held = (card.aircraft for card in self.battle.hands[seat])
        gained: int = sum(self.settings[f"{aircraft.category}-squadron"] for aircraft in kept)
        lost: int = sum(self.settings[f"{a.category if a else 'wild'}-card"] for a in held)
        return gained - lost

    def _end_battle(self) -> list[int]:
        points = [self._points(s) if s in self.playing else 0 for s in range(len(self.scores))]
        self.scores = [score + won for score, won in zip(self.scores, points, strict=True)]
        if max(self.scores[seat] for seat in self.playing) >= self.settings["target"]:
            self.ended = f"{self.settings['target']} points reached in battle {self.number}"
        elif self.number >= self.settings["battles"]:
            self.ended = f"the last battle, number {self.number}, is over"
        else:
            self.number += 1
            self.battle = self._deal()
        return points

"""A match of Squadron Scramble: battles, until the target or their number is reached."""

import copy
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from referee.engine.census import Census, Vocabulary
from referee.engine.foul import ILLEGAL_MOVE
from referee.engine.game import Outcome, State
from referee.engine.games.squadron.battle import Battle
from referee.engine.games.squadron.cards import BOMBER, FIGHTER, Card, Deck, Squadron
from referee.engine.games.squadron.moves import list_draws, list_plays, read_move
from referee.engine.games.squadron.picture import draw_battle
from referee.engine.games.squadron.plays import Draw, Finish, Played, Swap
from referee.engine.games.squadron.turn import Turn
from referee.engine.picture import Picture
from referee.engine.seeds import derive

VOCABULARY = Vocabulary(units=(FIGHTER, BOMBER, "card"), resources=("cards",))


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
        self.has_drawn = False  # Only `play` stops in the middle of a turn.
        self.battle = self._deal()

    def battle_seed(self) -> int:
        return derive(self._seed, "battle", self.number)

    def to_move(self) -> int:
        return self.battle.to_move

    def apply(self, played: Played) -> Report:
        return self._end_turn(played.finish, self.battle.apply(played))

    def moves(self) -> list[str]:
        """For look-ahead, a turn is several moves in text: see `moves.py`."""
        if self.ended:
            return []
        exchanging, situation = self.settings["exchange"], self.battle.situation()
        if self.has_drawn:
            return list_plays(self.deck, situation, exchanging)
        return list_draws(bool(self.battle.deck), situation)

    def play(self, move: str) -> None:
        """Raises a `Foul` and changes nothing, unless the move is legal."""
        if self.ended:
            raise ILLEGAL_MOVE.broken("The war is over.")
        battle = self.battle
        turn = Turn(battle.situation())
        turn.has_drawn = self.has_drawn
        match read_move(self.deck, move, battle.hands[battle.to_move]):
            case Draw() as draw:
                turn.draw(draw)
                battle.draw(draw.from_stack())
                self.has_drawn = True
            case Swap() as swap:
                if not (self.has_drawn and self.settings["exchange"]):
                    raise ILLEGAL_MOVE.broken("A swap needs `exchange`, and follows the draw.")
                turn.swap(swap)
                battle.swap(swap)
            case Finish() as finish:
                turn.finish(finish)
                self.has_drawn = False
                self._end_turn(finish, battle.finish(finish))

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.playing, twin.battle = self.playing[:], self.battle.copy()
        twin.shot_down, twin.lost, twin.scores = self.shot_down[:], self.lost[:], self.scores[:]
        return twin

    def after(self, move: str) -> Self:
        twin = self.copy()
        twin.play(move)
        return twin

    def evaluate(self, side: int) -> float:
        """The seat's lead over the best of the others, if the battle were to end now."""
        totals = {s: self.scores[s] + (0 if self.ended else self._points(s)) for s in self.playing}
        return totals.pop(side, 0) - max(totals.values())

    def _end_turn(self, finish: Finish, losses: Sequence[tuple[int, Squadron]]) -> Report:
        battle = self.battle
        for owner, _ in losses:
            self.shot_down[battle.to_move] += 1
            self.lost[owner] += 1
        too_long = battle.turns >= self.settings["battle-turns"]
        if finish.ends_battle or too_long or not battle.refill_deck():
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
        battle = self.battle
        fields = {
            "hands": [_names(hand) for hand in battle.hands],
            "stack": _names(battle.stack),
            "deck": _names(battle.deck),
            "table": [[each.owner, each.role, _names(each.cards)] for each in battle.table],
            "to-move": battle.to_move,
            "scores": self.scores,
            "out": [seat for seat in range(len(self.scores)) if seat not in self.playing],
            "battle": self.number,
            "turns": battle.turns,
            "reshuffles": battle.reshuffles,
            "ended": self.ended,
        }
        return json.dumps(fields, separators=(",", ":"))

    def picture(self, seat: int | None = None) -> Picture:
        return draw_battle(self.battle, self.number, self.playing, seat)

    def census(self) -> Census:
        return WarCensus(self)

    def _deal(self) -> Battle:
        return Battle.deal(self.deck, len(self.scores), self.playing, self.battle_seed())

    def _pass_turn(self) -> None:
        later = (seat for seat in self.playing if seat > self.battle.to_move)
        self.battle.to_move = next(later, self.playing[0])

    def _points(self, seat: int) -> int:
        kept = (placed.aircraft for placed in self.battle.table if placed.owner == seat)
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


def _names(cards: Iterable[Card]) -> list[str]:
    return [repr(card) for card in cards]


class WarCensus(Census):
    """A war as scenario triggers see it."""

    def __init__(self, war: War) -> None:
        self._war = war

    def units(self, side: int) -> Mapping[str, int]:
        counts = {FIGHTER: 0, BOMBER: 0, "card": self.resource(side, "cards")}
        for placed in self._war.battle.table:
            if placed.owner == side and placed.role != "shot-down":
                counts[placed.aircraft.category] += 1
        return counts

    def resource(self, side: int, name: str) -> int:
        war = self._war
        return len(war.battle.hands[side]) if name == "cards" and side in war.playing else 0

    def score(self, side: int) -> int:
        return self._war.scores[side]

    def kills(self, side: int) -> Mapping[str, int]:
        return {BOMBER: self._war.shot_down[side]}

    def deaths(self, side: int) -> Mapping[str, int]:
        return {BOMBER: self._war.lost[side]}

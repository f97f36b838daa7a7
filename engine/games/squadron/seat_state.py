"""The state that a function bot gets in Squadron Scramble."""

import json
from collections.abc import Iterable
from random import Random
from typing import TYPE_CHECKING

from referee.engine.games.squadron.cards import Card
from referee.engine.games.squadron.knowledge import Knowledge
from referee.engine.games.squadron.moves import list_draws, list_plays, write_finish
from referee.engine.games.squadron.plays import Situation
from referee.engine.view_only import LookaheadError, PartialState

if TYPE_CHECKING:  # Where the rules are not shared, these are missing.
    from referee.engine.games.squadron.game import Squadron
    from referee.engine.games.squadron.war import War


class SeatState(PartialState):
    """`game` is the rules, or else the reason why there are none."""

    def __init__(
        self, knowledge: Knowledge, exchanging: bool, seed: int, game: "Squadron | str"
    ) -> None:
        super().__init__(knowledge.seat, len(knowledge.scores), seed)
        self._knowledge, self._exchanging, self._game = knowledge.copy(), exchanging, game
        own = knowledge.copy()  # The bot may change these, and its samples should still fit.
        self.hand, self.stack, self.table, self.scores = own.hand, own.stack, own.table, own.scores
        self.targets, self.has_drawn, self.deck_size = own.targets(), own.has_drawn, own.deck_size
        self.hand_sizes = [len(held.known) + held.unseen for held in own.hands]

    def moves(self) -> list[str]:
        known = self._knowledge
        table = [placed.cards for placed in known.table]
        situation = Situation(known.hand, None, known.stack, known.targets(), (), table)
        if known.has_drawn:
            return list_plays(known.deck, situation, self._exchanging)
        return list_draws(known.has_deck, situation)

    def finish(
        self,
        returned: Card | None,
        squadrons: Iterable[Iterable[Card]] = (),
        attacks: Iterable[Iterable[Iterable[Card]]] = (),
    ) -> str:
        """The last move of a turn. An attack is a pair: the fighters, and one of `targets`."""
        return write_finish(self._knowledge.deck, returned, squadrons, attacks)

    def score(self, seat: int) -> int:
        return self._knowledge.scores[seat]

    def position(self) -> str:
        table = [[placed.owner, placed.role, placed.cards] for placed in self.table]
        seen = {"hand": self.hand, "stack": self.stack, "table": table, "scores": self.scores}
        sizes = {"hand-sizes": self.hand_sizes, "deck-size": self.deck_size}
        return json.dumps(seen | sizes, separators=(",", ":"), default=repr)

    def sample(self, chance: Random) -> "War":
        if isinstance(self._game, str):
            raise LookaheadError.because(self._game)
        known = self._knowledge.copy()
        war = self._game.start(self.seats, chance.getrandbits(64))
        war.playing, war.scores, war.number = known.playing, known.scores, known.number
        battle, war.has_drawn = war.battle, known.has_drawn
        battle.hands, battle.deck = known.deal_the_rest(chance)
        battle.stack, battle.table = known.stack, known.table
        battle.to_move, battle.turns = self.seat, known.turns
        return war

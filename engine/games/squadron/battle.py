"""One battle: where every card lies, and how a played turn moves them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from referee.engine.games.squadron.cards import HAND_SIZE, Card, Deck, Placed, Squadron, same_cards
from referee.engine.games.squadron.plays import Finish, Played, Situation, Swap
from referee.engine.seeds import derive, shuffled

_LEAST_TO_RESHUFFLE = 3


@dataclass
class Battle:
    """Piles are top first. A removed seat keeps its hand, out of play, until the next deal."""

    seed: int
    hands: list[list[Card]]
    deck: list[Card]
    stack: list[Card]
    to_move: int
    table: list[Placed] = field(default_factory=list)
    turns: int = 0
    reshuffles: int = 0

    @classmethod
    def deal(cls, deck: Deck, seats: int, playing: Sequence[int], seed: int) -> "Battle":
        cards = shuffled(deck.cards, derive(seed, "deal"))
        hands: list[list[Card]] = [[] for _ in range(seats)]
        for seat in playing:
            hands[seat], cards = cards[:HAND_SIZE], cards[HAND_SIZE:]
        first = playing[derive(seed, "first") % len(playing)]
        return cls(seed, hands, cards[1:], cards[:1], first)

    def situation(self) -> Situation:
        targets = self._targets()
        allies = [placed.cards for placed in targets if not placed.aircraft.axis]
        axis = [placed.cards for placed in targets if placed.aircraft.axis]
        table = [placed.cards for placed in self.table]
        top = self.deck[0] if self.deck else None
        return Situation(self.hands[self.to_move], top, self.stack, allies, axis, table)

    def copy(self) -> "Battle":
        hands, table = list(map(list, self.hands)), [replace(placed) for placed in self.table]
        return replace(self, hands=hands, deck=self.deck[:], stack=self.stack[:], table=table)

    def apply(self, played: Played) -> list[tuple[int, Squadron]]:
        """Moves the cards. Returns each squadron shot down, with the seat that lost it."""
        self.draw(played.from_stack)
        for swap in played.swaps:
            self.swap(swap)
        return self.finish(played.finish)

    def draw(self, from_stack: int | None) -> None:
        pile = self.stack if from_stack else self.deck
        self.hands[self.to_move] += pile[: from_stack or 1]
        del pile[: from_stack or 1]

    def swap(self, swap: Swap) -> None:
        hand, (aircraft, wild) = self.hands[self.to_move], swap
        home = next(placed for placed in self.table if wild in placed.cards)
        home.cards = tuple(aircraft if card is wild else card for card in home.cards)
        hand[hand.index(aircraft)] = wild

    def finish(self, finish: Finish) -> list[tuple[int, Squadron]]:
        seat, hand = self.to_move, self.hands[self.to_move]
        for card in finish.cards():
            hand.remove(card)
        if finish.returned:
            self.stack.insert(0, finish.returned)
        self.table += [Placed(squadron, seat, "laid") for squadron in finish.squadrons]
        losses = []
        for fighters, bombers in finish.attacks:
            target = next(each for each in self._targets() if same_cards(each.cards, bombers))
            losses.append((target.owner, target.cards))
            target.owner, target.role = seat, "shot-down"
            self.table.append(Placed(fighters, seat, "attacker"))
        self.turns += 1
        return losses

    def refill_deck(self) -> bool:
        """Whether there is a deck for the next turn, after a reshuffle if one is needed."""
        if not self.deck and len(self.stack) >= _LEAST_TO_RESHUFFLE:
            self.reshuffles += 1
            self.deck = shuffled(self.stack[1:], derive(self.seed, "reshuffle", self.reshuffles))
            del self.stack[1:]
        return bool(self.deck)

    def _targets(self) -> list[Placed]:
        return [
            placed
            for placed in self.table
            if placed.role == "laid" and placed.owner != self.to_move and placed.aircraft.is_bomber
        ]

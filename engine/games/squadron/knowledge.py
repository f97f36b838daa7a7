"""What one seat can know of a war, from its own cards and the others' open play."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from random import Random

from referee.engine.games.squadron.cards import (
    HAND_SIZE,
    Card,
    Deck,
    Placed,
    Squadron,
    same_cards,
    without,
)
from referee.engine.games.squadron.plays import Finish, Situation, Swap


@dataclass
class HeldCards:
    """One seat's hand, as far as it is known."""

    known: list[Card] = field(default_factory=list)
    unseen: int = 0
    unseen_at_reshuffle: int = 0  # Those of `unseen` that it held when the deck last ran out.


class Knowledge:
    """A seat that is sent no events, as in a test case, knows less: then the rest is assumed."""

    def __init__(self, deck: Deck, seat: int = 0, seats: int = 2) -> None:
        self.deck, self.seat = deck, seat
        self.playing, self.scores, self.number = list(range(seats)), [0] * seats, 1
        self.deal(())

    def deal(self, hand: Iterable[Card]) -> None:
        sizes = [HAND_SIZE * (seat in self.playing) for seat in range(len(self.scores))]
        self.hands = [HeldCards([], size) for size in sizes]
        self.hands[self.seat] = HeldCards(list(hand))
        self.stack = [_NOT_YET_SHOWN]
        self.table: list[Placed] = []
        self.deck_size = len(self.deck.cards) - sum(sizes) - 1
        self.turns = 0
        self.has_deck, self.has_drawn = True, False
        self._outside_deck: list[Card] = []  # Cards that were in hands when the deck last ran out.

    @property
    def hand(self) -> list[Card]:
        return self.hands[self.seat].known

    def copy(self) -> "Knowledge":
        twin = object.__new__(Knowledge)
        vars(twin).update(
            {name: own[:] if type(own) is list else own for name, own in vars(self).items()},
            hands=[replace(held, known=held.known[:]) for held in self.hands],
            table=[replace(placed) for placed in self.table],
        )
        return twin

    def targets(self) -> list[Squadron]:
        laid = (each for each in self.table if each.role == "laid" and each.owner != self.seat)
        return [placed.cards for placed in laid if placed.aircraft.is_bomber]

    def begin_turn(self, shown: Situation, has_deck: bool) -> None:
        """What TURN shows is so, whatever was heard or missed before."""
        self.stack, self.has_deck, self.has_drawn = list(shown.stack), has_deck, False
        other = next(seat for seat in self.playing if seat != self.seat)
        if not same_cards(sum(self.targets(), ()), sum(shown.targets(), ())):
            gone = self.targets()
            self.table = [placed for placed in self.table if placed.cards not in gone]
            self.table += [Placed(cards, other, "laid") for cards in shown.targets()]
        for cards in shown.table:
            if not any(same_cards(cards, placed.cards) for placed in self.table):
                self.table.append(Placed(cards, self.seat, "laid"))

    def draw(self, seat: int, from_stack: int | None, card: Card | None = None) -> None:
        """`card` is the one from the deck, which only its own seat sees."""
        held = self.hands[seat]
        drawn = self.stack[:from_stack] if from_stack else [card or _NOT_YET_SHOWN]
        del self.stack[: from_stack or 0]
        self.deck_size -= not from_stack
        held.known += [each for each in drawn if each is not _NOT_YET_SHOWN]
        held.unseen += drawn.count(_NOT_YET_SHOWN)
        self.has_drawn = True

    def swap(self, seat: int, swap: Swap) -> None:
        self._give_up(seat, swap.aircraft)
        self.hands[seat].known.append(swap.wild)
        for placed in self.table:
            placed.cards = tuple(swap.aircraft if c is swap.wild else c for c in placed.cards)

    def finish(self, seat: int, finish: Finish) -> None:
        for card in finish.cards():
            self._give_up(seat, card)
        self.stack[:0] = [finish.returned] if finish.returned else []
        self.table += [Placed(cards, seat, "laid") for cards in finish.squadrons]
        for fighters, bombers in finish.attacks:
            found = (placed for placed in self.table if same_cards(placed.cards, bombers))
            if (target := next(found, None)) is None:  # It was there before the seat could see it.
                self.table.append(target := Placed(bombers, seat, "laid"))
            target.owner, target.role = seat, "shot-down"
            self.table.append(Placed(fighters, seat, "attacker"))
        self.turns += 1
        if self.deck_size <= 0:
            self._reshuffle()

    def deal_the_rest(self, chance: Random) -> tuple[list[list[Card]], list[Card]]:
        """Every hand and the deck, with the unseen cards placed at random where they could be."""
        unseen = self._unseen()
        chance.shuffle(unseen)
        old = [card for card in unseen if card in self._outside_deck]
        new = without(unseen, old)
        hands = [held.known + _take(old, held.unseen_at_reshuffle) for held in self.hands]
        new += old  # None are left, unless events were missed.
        deck = _take(new, self.has_deck and not self.has_drawn)
        for hand, held in zip(hands, self.hands, strict=True):
            hand += _take(new, held.unseen - held.unseen_at_reshuffle)
        return hands, deck + new if self.has_deck else []

    def _unseen(self) -> list[Card]:
        seen = {*self.stack, *(card for placed in self.table for card in placed.cards)}
        seen.update(card for held in self.hands for card in held.known)
        return [card for card in self.deck.cards if card not in seen]

    def _give_up(self, seat: int, card: Card) -> None:
        held = self.hands[seat]
        if card in held.known:
            held.known.remove(card)
            return
        held.unseen = max(0, held.unseen - 1)
        if card in self._outside_deck:
            self._outside_deck.remove(card)
            held.unseen_at_reshuffle = max(0, held.unseen_at_reshuffle - 1)

    def _reshuffle(self) -> None:
        self._outside_deck = self._unseen()
        for held in self.hands:
            held.unseen_at_reshuffle = held.unseen
        self.deck_size = len(self.stack[1:])
        del self.stack[1:]


def _take(pile: list[Card], count: int) -> list[Card]:
    taken, pile[: max(0, count)] = pile[: max(0, count)], []
    return taken


# A card from the deck, or the one that begins the stack, which a seat is shown only in its turn.
_NOT_YET_SHOWN = Card("?", "")

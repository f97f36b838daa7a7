"""How the built-in bots play. They know only what a seat is told."""

from collections.abc import Sequence
from random import Random

from referee.engine.games.squadron.cards import (
    BOMBER,
    SQUADRON_SIZE,
    Aircraft,
    Card,
    Squadron,
    aircraft_of,
)
from referee.engine.games.squadron.plays import Attack, Finish, Situation

_FIGHTERS, _BOMBERS = 15, 30
_DECK_DRAW_WORTH = 1.0
_CARD_COST = 0.2  # How much of its end-of-battle penalty a card in the hand weighs now.
_PAIR_WORTH = 0.2  # How much of a squadron two of its cards are worth.


class RandomPlay:
    """Draws a few cards from anywhere, lays down what it happens to hold, never attacks."""

    def __init__(self, chance: Random) -> None:
        self._chance = chance

    def draw(self, view: Situation, has_deck: bool) -> int | None:
        """How many cards to take from the stack, or None for the deck."""
        if not view.stack or (has_deck and self._chance.random() < 0.6):
            return None
        return self._chance.randint(1, min(len(view.stack), 3))

    def finish(self, hand: Sequence[Card], view: Situation) -> Finish:
        squadrons, attacks, left = _arrange(hand, [])
        returned = self._chance.choice(left) if left else None
        return Finish(len(left) <= 1, returned, squadrons, attacks)


class GreedyPlay(RandomPlay):
    """Draws as deep as pays, attacks whenever it can, and returns its least useful card."""

    def draw(self, view: Situation, has_deck: bool) -> int | None:
        hand = list(view.hand or ())
        worth: dict[int | None, float] = {
            count: _worth([*hand, *view.stack[:count]], view)
            for count in range(1, len(view.stack) + 1)
        }
        if has_deck or not worth:
            worth[None] = _worth(hand, view) + _DECK_DRAW_WORTH
        return max(worth, key=worth.__getitem__)

    def finish(self, hand: Sequence[Card], view: Situation) -> Finish:
        squadrons, attacks, left = _arrange(hand, view.targets())
        kinds = [card.aircraft for card in left]

        def use(card: Card) -> tuple[float, float]:
            if not card.aircraft:
                return SQUADRON_SIZE, 0
            return kinds.count(card.aircraft), self._chance.random()

        return Finish(len(left) <= 1, min(left, key=use, default=None), squadrons, attacks)


def _value(aircraft: Aircraft | None) -> int:
    return _BOMBERS if aircraft and aircraft.category == BOMBER else _FIGHTERS


def _arrange(
    hand: Sequence[Card], targets: list[Squadron]
) -> tuple[list[Squadron], list[Attack], list[Card]]:
    """Squadrons to lay down, attacks, and the cards left over."""
    wilds = [card for card in hand if not card.aircraft]
    groups: dict[Aircraft, list[Card]] = {}
    for card in hand:
        if card.aircraft:
            groups.setdefault(card.aircraft, []).append(card)
    squadrons, attacks, left = [], [], []
    for aircraft, cards in sorted(groups.items(), key=lambda g: (-len(g[1]), -_value(g[0]))):
        left += cards[SQUADRON_SIZE:]
        missing = max(0, SQUADRON_SIZE - len(cards))
        if missing > len(wilds):
            left += cards
            continue
        squadron = (*cards[:SQUADRON_SIZE], *(wilds.pop() for _ in range(missing)))
        enemies = [t for t in targets if (kind := aircraft_of(t)) and kind.axis != aircraft.axis]
        if enemies and aircraft.category != BOMBER:
            targets.remove(enemies[0])
            attacks.append(Attack(squadron, enemies[0]))
        else:
            squadrons.append(squadron)
    return squadrons, attacks, left + wilds


def _worth(hand: Sequence[Card], view: Situation) -> float:
    squadrons, attacks, left = _arrange(hand, view.targets())
    worth: float = sum(_value(aircraft_of(squadron)) for squadron in squadrons)
    worth += len(attacks) * (_FIGHTERS + 2 * _BOMBERS)  # The other side loses its bombers too.
    kinds = [card.aircraft for card in left if card.aircraft]
    pairs = {kind for kind in kinds if kinds.count(kind) > 1}
    worth += _PAIR_WORTH * sum(map(_value, pairs))
    return worth - _CARD_COST * sum(map(_value, kinds)) / SQUADRON_SIZE

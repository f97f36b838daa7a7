"""Legal situations that bots tend to get wrong: wilds, a last card, a deep stack, many targets."""

from referee.engine.games.squadron.cards import SQUADRON_SIZE, Card, Deck, Squadron, aircraft_of
from referee.engine.games.squadron.plays import Situation
from referee.engine.seeds import Choose

_RESERVE = 3  # Cards kept back for the deck's top, the stack, and a hand that would be empty.


def edge_case_situation(deck: Deck, choose: Choose) -> Situation:
    """As in live play, there is a deck and a stack, and no card is in two places."""
    free = list(deck.cards)

    def take(cards: list[Card], most: int) -> list[Card]:
        taken = cards[: min(most, len(free) - _RESERVE)]
        for card in taken:
            free.remove(card)
        return taken

    def wilds(most: int) -> list[Card]:
        return take([card for card in free if not card.aircraft], most)

    def of_one_type(among: list[Card], most: int) -> list[Card]:
        kind = among[choose(0, len(among) - 1)].aircraft if among else None
        return take([card for card in among if card.aircraft == kind], most)

    def any_card() -> Card:
        return free.pop(choose(0, len(free) - 1))

    def some(usual: int, rare: int) -> int:
        return choose(0, (usual, usual, rare)[choose(0, 2)])

    hand = wilds(some(3, 7))
    for _ in range(some(3, 12)):
        hand += of_one_type([card for card in free if card.aircraft], choose(1, SQUADRON_SIZE))
    targets: list[Squadron] = []
    for _ in range(some(2, 10)):
        bombers = [card for card in free if card.aircraft and card.aircraft.is_bomber]
        if squadron := of_one_type(bombers, SQUADRON_SIZE - choose(0, 2)):
            squadron += wilds(SQUADRON_SIZE - len(squadron))
        if len(squadron) == SQUADRON_SIZE:
            targets.append(tuple(squadron))
        else:
            free += squadron
    hand, top, stack = hand or [any_card()], any_card(), [any_card()]
    stack += [any_card() for _ in range(min(some(3, 80), len(free)))]
    axis = [target for target in targets if (kind := aircraft_of(target)) and kind.axis]
    return Situation(hand, top, stack, [t for t in targets if t not in axis], axis, targets)

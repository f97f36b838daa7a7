"""What a turn starts from, and what a player does with it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from referee.engine.games.squadron.cards import Card, Squadron

_WHOLE_NUMBER = re.compile(r"\s*\+?0*([0-9]{1,9})\s*")


class Situation(NamedTuple):
    """All that one turn is judged by. Piles are top first."""

    hand: Sequence[Card] | None  # Unknown in the older test cases.
    deck_top: Card | None
    stack: Sequence[Card]
    allies_bombers: Sequence[Squadron] = ()
    axis_bombers: Sequence[Squadron] = ()
    table: Sequence[Squadron] = ()  # Every squadron face up; shown only with `exchange`.

    def targets(self) -> list[Squadron]:
        return [*self.allies_bombers, *self.axis_bombers]


class Draw(NamedTuple):
    number: str | None  # From the stack, as the player wrote it; None for the deck.

    def from_stack(self) -> int | None:
        """None for the deck, and for text that is no whole number."""
        return int(found[1]) if (found := _WHOLE_NUMBER.fullmatch(self.number or "")) else None


class Swap(NamedTuple):
    aircraft: Card
    wild: Card


class Attack(NamedTuple):
    fighters: Squadron
    bombers: Squadron


class Finish(NamedTuple):
    ends_battle: bool
    returned: Card | None
    squadrons: Sequence[Squadron] = ()
    attacks: Sequence[Attack] = ()

    def formations(self) -> list[Squadron]:
        """Every squadron that comes out of the hand."""
        squadrons = list(self.squadrons)
        for fighters, _ in self.attacks:
            squadrons.append(fighters)
        return squadrons

    def cards(self) -> list[Card]:
        cards = [self.returned] if self.returned else []
        for squadron in self.formations():
            cards += squadron
        return cards


class Played(NamedTuple):
    """A whole turn that broke no rule."""

    from_stack: int | None  # None for the deck.
    swaps: Sequence[Swap]
    finish: Finish

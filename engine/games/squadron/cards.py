"""Cards, squadrons and decks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

FIGHTER, BOMBER = "fighter", "bomber"
SQUADRON_SIZE = 3
KEEPEM_CARDS = 6
HAND_SIZE = 7


class Aircraft(NamedTuple):
    name: str
    category: str
    nation: str
    axis: bool

    @property
    def alliance(self) -> str:
        return "Axis" if self.axis else "Allies"

    @property
    def is_bomber(self) -> bool:
        return self.category == BOMBER


class Card:
    """A deck makes each card once, so cards compare by identity. A wild has no `aircraft`."""

    __slots__ = ("aircraft", "name", "tag")

    def __init__(self, name: str, tag: str, aircraft: Aircraft | None = None) -> None:
        self.name, self.tag, self.aircraft = name, tag, aircraft

    def __repr__(self) -> str:
        return f"{self.name} #{self.tag}" if self.tag else self.name


Squadron = tuple[Card, ...]


Role = Literal["laid", "attacker", "shot-down"]


@dataclass
class Placed:
    """A squadron on the table. It scores for `owner`: after an attack, the attacker."""

    cards: Squadron
    owner: int
    role: Role

    def __post_init__(self) -> None:
        aircraft = aircraft_of(self.cards)
        assert aircraft
        self.aircraft = aircraft


class Deck:
    def __init__(self, aircraft: Iterable[Aircraft]) -> None:
        self.aircraft = tuple(sorted(aircraft))  # So the order of a file changes no deal.
        self.cards = (
            *(Card(a.name, str(tag + 1), a) for a in self.aircraft for tag in range(SQUADRON_SIZE)),
            *(Card("KEEPEM", str(tag + 1)) for tag in range(KEEPEM_CARDS)),
            Card("VICTORY", ""),
        )


def aircraft_of(squadron: Sequence[Card]) -> Aircraft | None:
    """The type that the squadron's wilds stand in for."""
    for card in squadron:
        if card.aircraft:
            return card.aircraft
    return None


def same_cards(one: Sequence[Card], other: Sequence[Card]) -> bool:
    return sorted(one, key=id) == sorted(other, key=id)


def without(cards: Iterable[Card], used: Iterable[Card]) -> list[Card]:
    """What is left of a multiset. Cards that it lacks are passed over."""
    left = list(cards)
    for card in used:
        if card in left:
            left.remove(card)
    return left

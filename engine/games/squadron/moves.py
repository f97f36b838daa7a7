"""A turn as moves in text, for bots that look ahead.

First comes `deck` or `stack:N`, and then any number of `swap:AIRCRAFT+WILD`. The last move joins
with commas any `lay:A+B+C`, any `attack:A+B+C>X+Y+Z`, and `return:CARD`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice

from referee.engine.files.errors import excerpt, suggest
from referee.engine.foul import BAD_MOVE_TEXT
from referee.engine.games.squadron.cards import (
    SQUADRON_SIZE,
    Aircraft,
    Card,
    Deck,
    Squadron,
    aircraft_of,
    without,
)
from referee.engine.games.squadron.plays import Attack, Draw, Finish, Situation, Swap

MOST_ARRANGEMENTS = 32  # Of a hand into squadrons. A large hand has millions.

_FORMS = "deck, stack:2, swap:CARD+WILD, or lay:A+B+C,attack:A+B+C>X+Y+Z,return:CARD"

_Arrangement = tuple[tuple[Squadron, ...], tuple[Attack, ...]]


@cache
def _cards_by_word(deck: Deck) -> dict[str, Card]:
    cards: dict[str, Card] = {}
    for card in deck.cards:
        word = re.sub(r"[\s+,>]", "_", card.name) + (f"#{card.tag}" if card.tag else "")
        while word in cards:  # Two names differed only in what was replaced.
            word += "'"
        cards[word] = card
    return cards


@cache
def _words(deck: Deck) -> dict[Card, str]:
    return {card: word for word, card in _cards_by_word(deck).items()}


def write_cards(deck: Deck, cards: Iterable[Card]) -> str:
    return "+".join(map(_words(deck).__getitem__, cards))


def write_finish(
    deck: Deck,
    returned: Card | None,
    squadrons: Iterable[Iterable[Card]] = (),
    attacks: Iterable[Iterable[Iterable[Card]]] = (),
) -> str:
    parts = [f"lay:{write_cards(deck, squadron)}" for squadron in squadrons]
    parts += ["attack:" + ">".join(write_cards(deck, side) for side in each) for each in attacks]
    return ",".join([*parts, f"return:{write_cards(deck, [returned])}"] if returned else parts)


def write_move(deck: Deck, move: Draw | Swap | Finish) -> str:
    if isinstance(move, Draw):
        return f"stack:{move.number}" if move.number else "deck"
    if isinstance(move, Swap):
        return f"swap:{write_cards(deck, move)}"
    return write_finish(deck, move.returned, move.squadrons, move.attacks)


def read_move(deck: Deck, text: str, hand: Sequence[Card]) -> Draw | Swap | Finish:
    """It need not be legal. A last move ends the battle if it empties `hand` or returns no card."""
    if text == "deck":
        return Draw(None)
    if re.fullmatch("stack:[0-9]{1,9}", text):
        return Draw(text.removeprefix("stack:"))
    returned, squadrons, attacks = None, [], []
    for part in text.split(","):
        kind, _, rest = part.partition(":")
        known = kind in ("swap", "lay", "attack", "return")
        match kind, [_read_cards(deck, side) for side in rest.split(">") if known]:
            case "swap", [(aircraft, wild)] if part == text:
                return Swap(aircraft, wild)
            case "lay", [squadron]:
                squadrons.append(squadron)
            case "attack", [fighters, bombers]:
                attacks.append(Attack(fighters, bombers))
            case "return", [(card,)] if returned is None:
                returned = card
            case _:
                raise BAD_MOVE_TEXT.broken(f"'{excerpt(text)}' is not a move. A move is {_FORMS}.")
    finish = Finish(False, returned, squadrons, attacks)
    return finish._replace(ends_battle=returned is None or not without(hand, finish.cards()))


def _read_cards(deck: Deck, text: str) -> Squadron:
    cards = _cards_by_word(deck)
    for word in text.split("+"):
        if word not in cards:
            raise BAD_MOVE_TEXT.broken(f"No card is '{excerpt(word)}'; {suggest(word, cards)}")
    return tuple(cards[word] for word in text.split("+"))


def list_draws(has_deck: bool, situation: Situation) -> list[str]:
    return ["deck"] * has_deck + [f"stack:{count + 1}" for count in range(len(situation.stack))]


def list_plays(deck: Deck, situation: Situation, exchanging: bool) -> list[str]:
    """Legal moves after the draw. Of cards that are alike, only one is offered."""
    hand = situation.hand or ()
    groups: dict[Aircraft, list[Card]] = {}
    for card in hand:
        if card.aircraft:
            groups.setdefault(card.aircraft, []).append(card)
    wilds = [card for card in hand if not card.aircraft]
    fullest = sorted(groups.items(), key=lambda group: (-len(group[1]), not group[0].is_bomber))
    found = islice(_arrangements(fullest, wilds, situation.targets()), MOST_ARRANGEMENTS)
    moves = []
    for squadrons, attacks in dict.fromkeys(chain(found, [((), ())])):
        left = without(hand, Finish(False, None, squadrons, attacks).cards())
        returnable: list[Card | None] = [*{card.aircraft: card for card in left}.values()]
        moves += [write_finish(deck, card, squadrons, attacks) for card in returnable or [None]]
    for squadron in situation.table if exchanging else ():
        wild = next((card for card in squadron if not card.aircraft), None)
        if wild and (aircraft := aircraft_of(squadron)) and aircraft in groups:
            moves.append(write_move(deck, Swap(groups[aircraft][0], wild)))
    return moves


def _arrangements(
    groups: Sequence[tuple[Aircraft, list[Card]]], wilds: Sequence[Card], targets: list[Squadron]
) -> Iterator[_Arrangement]:
    """Those that attack and lay down most come first. `groups` has the fullest first."""
    if not groups or (missing := max(0, SQUADRON_SIZE - len(groups[0][1]))) > len(wilds):
        yield (), ()
        return
    (aircraft, cards), *rest = groups
    squadron = (*cards[:SQUADRON_SIZE], *wilds[:missing])
    for target in () if aircraft.is_bomber else targets:
        if (enemy := aircraft_of(target)) and enemy.axis != aircraft.axis:
            others = [each for each in targets if each is not target]
            for squadrons, attacks in _arrangements(rest, wilds[missing:], others):
                yield squadrons, (Attack(squadron, target), *attacks)
    for squadrons, attacks in _arrangements(rest, wilds[missing:], targets):
        yield (squadron, *squadrons), attacks
    yield from _arrangements(rest, wilds, targets)

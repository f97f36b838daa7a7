"""Squadron Scramble's cards and messages, to XML and back."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from referee.engine.files.errors import excerpt, suggest
from referee.engine.files.xml_node import Node
from referee.engine.foul import Kind, Rule
from referee.engine.games.squadron.cards import Card, Deck, Squadron
from referee.engine.games.squadron.plays import Attack, Draw, Finish, Situation, Swap
from referee.proxy.protocol.message import FALSE, Misfit, attribute, children, element, leaf

UNKNOWN_CARD = Rule("unknown-card", Kind.CONTRACT, "names a card that the deck does not have")

FROM_DECK, FROM_STACK = "TURN-GET-A-CARD-FROM-DECK", "TURN-GET-CARDS-FROM-STACK"

Squadrons = Sequence[Squadron]


@cache
def codec_for(deck: Deck) -> "Codec":
    return Codec(deck)


def _identity(card: Card) -> tuple[str, str, str]:
    return ("AIRCRAFT", card.name, card.tag) if card.aircraft else (card.name, "", card.tag)


class Codec:
    def __init__(self, deck: Deck) -> None:
        self._cards = {_identity(card): card for card in deck.cards}
        self._xml = {
            card: element(tag, NAME=name or None, TAG=number or None)
            for (tag, name, number), card in self._cards.items()
        }
        self._laid = lru_cache(maxsize=256)(self.squadron)  # Each is shown turn after turn.

    def card(self, card: Card | None) -> str:
        return self._xml[card] if card else FALSE

    def cards(self, tag: str, cards: Iterable[Card]) -> str:
        return f"<{tag}>{''.join(map(self._xml.__getitem__, cards))}</{tag}>"

    def squadron(self, cards: Iterable[Card]) -> str:
        return self.cards("SQUADRON", cards)

    def squadrons(self, squadrons: Iterable[Squadron], tag: str = "LIST") -> str:
        return f"<{tag}>{''.join(map(self._laid, squadrons))}</{tag}>"

    def attacks(self, attacks: Iterable[Attack]) -> str:
        return "".join(self.squadrons(attack, "ATTACK") for attack in attacks)

    def piles(
        self, stack: Iterable[Card], allies: Squadrons, axis: Squadrons, table: Squadrons | None
    ) -> str:
        """What every seat may know of a turn: the parts that TURN has after the deck."""
        text = self.cards("STACK", stack) + self.squadrons(allies) + self.squadrons(axis)
        return text if table is None else text + self.squadrons(table, "TABLE")

    def view(self, situation: Situation, show_table: bool) -> str:
        _, _, stack, allies, axis, table = situation
        return self.piles(stack, allies, axis, table if show_table else None)

    def finish(self, finish: Finish) -> str:
        parts = self.card(finish.returned) + self.squadrons(finish.squadrons)
        return element("END" if finish.ends_battle else "RET", parts + self.attacks(finish.attacks))

    def grammar(self, exchanging: bool) -> dict[str, Callable[[Node], object]]:
        return {
            **dict.fromkeys((FROM_DECK, FROM_STACK), self.read_draw),
            **({"EXCHANGE": self.read_swap} if exchanging else {}),
            **dict.fromkeys(("RET", "END"), self.read_finish),
        }

    def read_card(self, node: Node) -> Card:
        tag = leaf(node, "AIRCRAFT", "KEEPEM", "VICTORY").tag
        name = attribute(node, "name").strip() if tag == "AIRCRAFT" else ""
        number = "" if tag == "VICTORY" else attribute(node, "tag").strip()
        if card := self._cards.get((tag, name, number)):
            return card
        if tags := [known[2] for known in self._cards if known[:2] == (tag, name)]:
            problem = f"{name or tag} has the tags 1 to {len(tags)}, not '{excerpt(number)}'"
        else:
            hint = suggest(name, [known[1] for known in self._cards if known[1]])
            problem = f"the deck has no aircraft '{excerpt(name)}' ({hint})"
        raise Misfit(node, problem, UNKNOWN_CARD)

    def read_card_or_false(self, node: Node) -> Card | None:
        return None if leaf(node).tag == "FALSE" else self.read_card(node)

    def read_cards(self, node: Node, tag: str = "SQUADRON") -> Squadron:
        return tuple(map(self.read_card, children(node, tag)))

    def read_squadrons(self, node: Node, tag: str = "LIST") -> Squadrons:
        return tuple(map(self.read_cards, children(node, tag)))

    def read_attack(self, node: Node) -> Attack:
        if len(squadrons := self.read_squadrons(node, "ATTACK")) != 2:
            raise Misfit(node, "an <ATTACK> is two squadrons: fighters, then their target")
        return Attack(*squadrons)

    def read_view(
        self, nodes: Sequence[Node], hand: Squadron | None, top: Card | None
    ) -> Situation:
        stack, allies, axis, *table = nodes
        return Situation(
            hand,
            top,
            self.read_cards(stack, "STACK"),
            self.read_squadrons(allies),
            self.read_squadrons(axis),
            self.read_squadrons(table[0], "TABLE") if table else (),
        )

    def read_draw(self, node: Node) -> Draw:
        return Draw(attribute(node, "no") if leaf(node).tag == FROM_STACK else None)

    def read_swap(self, node: Node) -> Swap:
        if len(cards := self.read_cards(node, "EXCHANGE")) != 2:
            raise Misfit(node, "expected two cards: your aircraft, then the wild")
        return Swap(*cards)

    def read_finish(self, node: Node) -> Finish:
        parts, ends = children(node, "RET", "END"), node.tag == "END"
        if len(parts) < 2:
            first = "a card or <FALSE/>" if ends else "a card"
            raise Misfit(node, f"expected {first}, then a <LIST> of squadrons, then any attacks")
        returned = self.read_card_or_false(parts[0]) if ends else self.read_card(parts[0])
        squadrons = self.read_squadrons(parts[1])
        return Finish(ends, returned, squadrons, tuple(map(self.read_attack, parts[2:])))

"""The built-in bots at Squadron Scramble."""

from random import Random
from typing import Any

from referee.engine.files.xml_file import Node
from referee.engine.games.squadron.cards import Aircraft, Card, Deck, without
from referee.engine.games.squadron.plays import Finish
from referee.engine.games.squadron.strategy import GreedyPlay, RandomPlay
from referee.proxy.protocol.client import Connection
from referee.proxy.protocol.dialects.squadron.codec import FROM_DECK, FROM_STACK, codec_for
from referee.proxy.protocol.message import TRUE, element


def make_bot(briefing: Any, kind: str, chance: Random) -> "SquadronBot":
    return SquadronBot(Deck(map(Aircraft._make, briefing)), kind == "greedy", chance)


class SquadronBot:
    def __init__(self, deck: Deck, greedy: bool, chance: Random) -> None:
        self._deck, self._codec = deck, codec_for(deck)
        self._strategy = (GreedyPlay if greedy else RandomPlay)(chance)
        self._hand: list[Card] = []

    def notice(self, admin: Connection, message: Node) -> None:
        if message.tag == "SQUADRON":
            self._hand = list(self._codec.read_cards(message))
        if message.tag in ("SQUADRON", "INFORM"):
            admin.say(TRUE)

    def play(self, admin: Connection, turn: Node) -> None:
        has_deck, *rest = turn.children
        view = self._codec.read_view(rest, tuple(self._hand), None)
        count = self._strategy.draw(view, has_deck.tag == "TRUE")
        admin.say(element(FROM_STACK, no=count) if count else element(FROM_DECK))
        reply = admin.hear()
        self._hand += view.stack[:count] if count else [self._codec.read_card(reply)]
        finish = self._strategy.finish(self._hand, view)
        self._hand = without(self._hand, finish.cards())
        admin.say(self._codec.finish(finish))

    def cheat(self, admin: Connection, turn: Node) -> None:
        admin.say(element(FROM_DECK))
        held = [*self._hand, self._codec.read_card(admin.hear())]
        admin.say(self._codec.finish(Finish(False, without(self._deck.cards, held)[-1])))

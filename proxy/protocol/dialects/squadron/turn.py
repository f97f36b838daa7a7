"""The exchanges of Squadron Scramble: a hand, a turn and news of an attack."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from referee.engine.files.xml_file import Node
from referee.engine.foul import Kind, Rule
from referee.engine.games.squadron.cards import Card
from referee.engine.games.squadron.game import Squadron
from referee.engine.games.squadron.plays import Draw, Finish, Played, Situation, Swap
from referee.engine.games.squadron.turn import Turn
from referee.proxy.protocol.dialects.squadron.codec import UNKNOWN_CARD, Codec, Squadrons, codec_for
from referee.proxy.protocol.exchange import COMMON_GRAMMAR, TURN, Exchange, Notice, out_of_order
from referee.proxy.protocol.message import FALSE, RESIGNATION, TRUE, Message, element
from referee.proxy.protocol.outbound import Assent, Outbound

MOMENTS = HAND, INFORM = "hand", "inform"
HAND_REFUSED = Rule("hand-refused", Kind.CONTRACT, "answers its first hand with FALSE")
RULES = UNKNOWN_CARD, HAND_REFUSED

_OKAY = Assent("OKAY")


class Hand(NamedTuple):
    codec: Codec
    cards: Sequence[Card]

    def xml(self) -> str:
        return self.codec.squadron(self.cards)


class ShotDown(NamedTuple):
    codec: Codec
    bombers: Sequence[Card]

    def xml(self) -> str:
        return element("INFORM", self.codec.squadron(self.bombers))


class TurnRequest(NamedTuple):
    codec: Codec
    has_deck: bool
    stack: Sequence[Card]
    allies_bombers: Squadrons
    axis_bombers: Squadrons
    table: Squadrons | None  # Shown only with `exchange`.

    def xml(self) -> str:
        codec, has_deck, stack, allies, axis, table = self
        piles = codec.piles(stack, allies, axis, table)
        return f"<TURN>{TRUE if has_deck else FALSE}{piles}</TURN>"


class Drawn(NamedTuple):
    codec: Codec
    card: Card

    def xml(self) -> str:
        return self.codec.card(self.card)


class Wire:
    """The messages of one game, whose deck and options decide them."""

    def __init__(self, game: Squadron) -> None:
        self.codec = codec_for(game.deck)
        self.exchanging: bool = game.settings["exchange"]
        self.grammar = {**self.codec.grammar(self.exchanging), **COMMON_GRAMMAR}

    def hand(self, seat: int, cards: Sequence[Card]) -> Notice:
        hand = Hand(self.codec, tuple(cards))
        return Notice(seat, self.grammar, HAND, hand, [hand.xml()], HAND_REFUSED)

    def inform(self, seat: int, cards: Sequence[Card]) -> Notice:
        setup = [self.codec.squadron(cards)]
        return Notice(seat, self.grammar, INFORM, ShotDown(self.codec, cards), setup)

    def case_turn(self, situation: Situation, deck: Sequence[Card], label: str) -> str:
        piles = self.codec.cards("STACK", deck) + self.codec.view(situation, self.exchanging)
        return element("TURN", piles, name=label)


class SquadronTurn(Exchange):
    moment = TURN
    played: Played

    def __init__(self, wire: Wire, seat: int, situation: Situation, mutant: str | None) -> None:
        super().__init__(seat, wire.grammar)
        self._wire, self._situation, self._turn = wire, situation, Turn(situation, mutant)
        _, top, stack, allies, axis, table = situation
        shown = table if wire.exchanging else None
        self.prompt = TurnRequest(wire.codec, top is not None, tuple(stack), allies, axis, shown)

    def receive(self, message: Message) -> Outbound | None:
        if message.content is not RESIGNATION:  # A person may leave, though a bot may not.
            return super().receive(message)
        self.done = self.resigned = True
        return None

    def accept(self, node: Node, content: Any) -> Outbound | None:
        if isinstance(content, Draw):
            card = self._turn.draw(content)
            return Drawn(self._wire.codec, card) if card else _OKAY
        if isinstance(content, Finish):
            self.played, self.done = self._turn.finish(content), True
            return None
        if isinstance(content, Swap) and self._turn.has_drawn:
            self._turn.swap(content)
            return _OKAY
        raise out_of_order(node, "<RET> or <END>" if self._turn.has_drawn else "a draw")

    def setup(self) -> Sequence[str]:
        situation = self._situation
        deck = [situation.deck_top] if situation.deck_top else []
        hand = self._wire.codec.squadron(situation.hand or ())
        return [hand, self._wire.case_turn(situation, deck, "from a match")]

"""Look-ahead in Squadron Scramble."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING, Any

from referee.engine.files.xml_node import Node
from referee.engine.games.squadron.cards import Aircraft, Deck
from referee.engine.games.squadron.knowledge import Knowledge
from referee.engine.games.squadron.moves import read_move, write_move
from referee.engine.games.squadron.plays import Draw, Finish, Swap
from referee.engine.games.squadron.seat_state import SeatState
from referee.engine.lookahead.shared import SharedGame
from referee.proxy.protocol.dialects.squadron.codec import FROM_DECK, FROM_STACK, codec_for
from referee.proxy.protocol.message import Misfit, element

if TYPE_CHECKING:
    from referee.engine.games.squadron.game import Squadron


class SquadronLookahead:
    def __init__(self, shared: SharedGame, game: "Squadron | None", chance: Random) -> None:
        self.game, self._obstacle, self._chance = game, shared.obstacle, chance
        aircraft, settings = shared.squadron
        self.options: Mapping[str, Any] = settings
        deck = game.deck if game else Deck(map(Aircraft._make, aircraft))
        self._codec, self._knowledge = codec_for(deck), Knowledge(deck)
        self._readers = self._codec.grammar(exchanging=True)
        self.last: Sequence[str] = ()
        self._untold: list[str] = []

    def hear(self, node: Node) -> None:
        codec, known = self._codec, self._knowledge
        if node.tag == "SQUADRON":
            known.deal(codec.read_cards(node))
        elif node.tag == "TURN":
            has_deck, *piles = node.children
            self.last, self._untold = self._untold, []
            known.begin_turn(codec.read_view(piles, None, None), has_deck.tag == "TRUE")
        elif node.tag in ("AIRCRAFT", "KEEPEM", "VICTORY"):
            known.draw(known.seat, None, codec.read_card(node))
        elif node.tag == "EVENT":
            self._hear_event(node)

    def said(self, node: Node) -> None:
        if read := self._readers.get(node.tag):
            with suppress(Misfit, AssertionError):  # The admin will call the foul.
                self._follow(self._knowledge.seat, read(node))

    def state(self) -> SeatState:
        seed, exchanging = self._chance.getrandbits(64), self.options["exchange"]
        return SeatState(self._knowledge, exchanging, seed, self.game or self._obstacle)

    def message(self, move: str) -> str:
        read = read_move(self._knowledge.deck, move, self._knowledge.hand)
        if isinstance(read, Draw):
            return element(FROM_STACK, no=read.number) if read.number else element(FROM_DECK)
        if isinstance(read, Swap):
            return self._codec.cards("EXCHANGE", read)
        return self._codec.finish(read)

    def _hear_event(self, event: Node) -> None:
        known, given = self._knowledge, event.attributes
        if given["type"] == "seat":
            self._knowledge = Knowledge(known.deck, int(given["seat"]), int(given["seats"]))
        elif given["type"] == "out":
            known.playing.remove(int(given["seat"]))
        elif given["type"] == "battle":
            known.scores, known.number = list(map(int, given["scores"].split())), known.number + 1
        elif given["type"] == "play" and int(given["seat"]) != known.seat:
            source, *rest = event.children
            draw = Draw(source.attributes.get("no"))
            for move in (draw, *(self._readers[part.tag](part) for part in rest)):
                self._follow(int(given["seat"]), move)

    def _follow(self, seat: int, move: Any) -> None:
        known = self._knowledge
        self._untold.append(write_move(known.deck, move))
        if isinstance(move, Swap):
            known.swap(seat, move)
        elif isinstance(move, Finish):
            known.finish(seat, move)
        elif move.number or seat != known.seat:  # Its own card from the deck is yet to come.
            known.draw(seat, move.from_stack())


LOOKAHEAD = SquadronLookahead

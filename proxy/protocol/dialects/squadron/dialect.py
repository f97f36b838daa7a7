"""The Squadron dialect: the protocol of the 2007 course."""

from collections.abc import Sequence

from referee.engine.files.units import TimeControl
from referee.engine.files.xml_file import Node
from referee.engine.game import Game
from referee.engine.games.squadron.cards import Card, aircraft_of
from referee.engine.games.squadron.edge_cases import edge_case_situation
from referee.engine.games.squadron.game import Squadron
from referee.engine.games.squadron.plays import Played
from referee.engine.games.squadron.war import Report, War
from referee.engine.seeds import Choose
from referee.proxy.protocol.dialects.base import CaseBody, Dialect, Field, Scene, Table
from referee.proxy.protocol.dialects.squadron import cases as squadron_cases
from referee.proxy.protocol.dialects.squadron.codec import UNKNOWN_CARD
from referee.proxy.protocol.dialects.squadron.turn import (
    HAND,
    HAND_REFUSED,
    INFORM,
    SquadronTurn,
    Wire,
)
from referee.proxy.protocol.exchange import Exchange, Registration
from referee.proxy.protocol.message import element


class SquadronTable(Table):
    state: War

    def __init__(self, wire: Wire, war: War) -> None:
        self._wire, self.state = wire, war
        self._due = self._hands()
        self._last: tuple[int, Played, Report]

    def notices(self) -> Sequence[Exchange]:
        due, self._due = self._due, []
        return due

    def turn(self, time: TimeControl, registration: Registration) -> SquadronTurn:
        return SquadronTurn(self._wire, self.state.to_move(), self.state.battle.situation(), None)

    def commit(self, turn: Exchange) -> bool:
        assert isinstance(turn, SquadronTurn)
        report = self.state.apply(turn.played)
        self._last = turn.seat, turn.played, report
        self._due = [self._wire.inform(seat, bombers) for seat, bombers in report.losses]
        if report.points is not None:
            self._due += self._hands()
        return True

    def last_turn(self) -> str:
        _, (from_stack, swaps, finish), report = self._last
        parts = [f"Draws {from_stack} from the stack" if from_stack else "Draws from the deck"]
        parts += [f"swaps {aircraft} for {wild}" for aircraft, wild in swaps]
        parts += [f"lays down {_name(squadron)}" for squadron in finish.squadrons]
        parts += [f"shoots down {_name(b)} with {_name(f)}" for f, b in finish.attacks]
        parts += [f"returns {finish.returned}"] if finish.returned else []
        if report.points is not None:
            parts.append(f"the battle ends {' : '.join(map(str, report.points))}")
        return "; ".join(parts)

    def events(self) -> Sequence[str]:
        seat, (from_stack, swaps, finish), report = self._last
        codec = self._wire.codec
        source = element("STACK", NO=from_stack) if from_stack else element("DECK")
        exchanges = "".join(codec.cards("EXCHANGE", swap) for swap in swaps)
        events = [
            element("EVENT", source + exchanges + codec.finish(finish), type="play", seat=seat)
        ]
        if report.points is not None:
            points, scores = (" ".join(map(str, row)) for row in (report.points, self.state.scores))
            events.append(element("EVENT", type="battle", points=points, scores=scores))
        return events

    def _hands(self) -> list[Exchange]:
        return [self._wire.hand(seat, self.state.battle.hands[seat]) for seat in self.state.playing]


class SquadronDialect(Dialect):
    game: Squadron
    rules = (UNKNOWN_CARD, HAND_REFUSED)
    moments = (HAND, INFORM)
    result_tags = ("TRUE", "FALSE")
    result_count = squadron_cases.RESULT_COUNT

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.wire = Wire(self.game)
        self.grammar = self.wire.grammar

    def table(self, seats: int, seed: int, position: str | None) -> SquadronTable:
        return SquadronTable(self.wire, self.game.start(seats, seed, position))

    def edge_case_setup(self, choose: Choose, position: str | None) -> Sequence[str]:
        codec, situation = self.wire.codec, edge_case_situation(self.game.deck, choose)
        hand, top = codec.squadron(situation.hand or ()), codec.card(situation.deck_top)
        return [hand, top, codec.view(situation, self.wire.exchanging)]

    def read_case(self, root: Node, body: Sequence[Node], moment: str) -> CaseBody:
        return squadron_cases.read_case(self.wire, root, body, moment)

    def read_results(self, scene: Scene, nodes: Sequence[Node]) -> Sequence[Field]:
        return squadron_cases.read_results(self.wire, nodes)


def _name(squadron: Sequence[Card]) -> str:
    aircraft = aircraft_of(squadron)
    assert aircraft
    return aircraft.name

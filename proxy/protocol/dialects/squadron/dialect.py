"""Squadron Scramble as a match, and the parts of its dialect put together."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from referee.engine.files.units import TimeControl
from referee.engine.files.xml_file import Node
from referee.engine.game import Game
from referee.engine.games.squadron.cards import Aircraft, Card, aircraft_of
from referee.engine.games.squadron.edge_cases import edge_case_situation
from referee.engine.games.squadron.game import Squadron
from referee.engine.games.squadron.picture import draw_scored_battle
from referee.engine.games.squadron.plays import Played
from referee.engine.games.squadron.war import War
from referee.engine.picture import Picture
from referee.engine.seeds import Choose
from referee.proxy.protocol.dialects.base import CaseBody, Dialect, Session
from referee.proxy.protocol.dialects.squadron.cases import RESULT_COUNT, read_case
from referee.proxy.protocol.dialects.squadron.codec import FROM_STACK, Codec
from referee.proxy.protocol.dialects.squadron.turn import MOMENTS, RULES, SquadronTurn, Wire
from referee.proxy.protocol.exchange import Exchange, Registration
from referee.proxy.protocol.message import element
from referee.proxy.protocol.outbound import News, Outbound
from referee.proxy.protocol.picker import Picker


class SquadronPly(NamedTuple):
    """It is its own news, since all of a turn but a card from the deck is public."""

    codec: Codec
    seat: int
    played: Played
    points: Sequence[int] | None  # If it ended the battle.
    scores: Sequence[int]

    def xml(self) -> str:
        codec, (from_stack, swaps, finish) = self.codec, self.played
        source = element("STACK", NO=from_stack) if from_stack else element("DECK")
        exchanges = "".join(codec.cards("EXCHANGE", swap) for swap in swaps)
        content = source + exchanges + codec.finish(finish)
        return element("EVENT", content, type="play", seat=self.seat)

    def words(self) -> str:
        from_stack, swaps, finish = self.played
        parts = [f"Draws {from_stack} from the stack" if from_stack else "Draws from the deck"]
        parts += [f"swaps {aircraft} for {wild}" for aircraft, wild in swaps]
        parts += [f"lays down {_name(squadron)}" for squadron in finish.squadrons]
        parts += [f"shoots down {_name(b)} with {_name(f)}" for f, b in finish.attacks]
        parts += [f"returns {finish.returned}"] if finish.returned else []
        if self.points is not None:
            parts.append(f"the battle ends {' : '.join(map(str, self.points))}")
        return "; ".join(parts)

    def words_for(self, seat: int) -> str:
        return self.words()

    def news(self, seat: int) -> Sequence[Outbound]:
        if self.points is None:
            return [self]
        points, scores = (" ".join(map(str, row)) for row in (self.points, self.scores))
        return [self, News("battle", {"points": points, "scores": scores})]


class SquadronSession(Session):
    state: War
    _draw_scored: Callable[[int | None], Picture] | None = None

    def __init__(self, wire: Wire, war: War) -> None:
        self._wire, self.state = wire, war
        self._due = self._hands()

    def turn(self, seat: int, time: TimeControl, registration: Registration) -> SquadronTurn:
        return SquadronTurn(self._wire, seat, self.state.battle.situation(), None)

    def commit(self, turns: Sequence[Exchange]) -> Sequence[SquadronPly]:
        (turn,) = turns
        assert isinstance(turn, SquadronTurn)
        war, battle, number = self.state, self.state.battle, self.state.number
        report, self._draw_scored = war.apply(turn.played), None
        if report.points is not None:
            playing = tuple(war.playing)
            self._draw_scored = partial(draw_scored_battle, battle, number, playing, war.settings)
        due: list[Exchange] = [self._wire.inform(seat, lost) for seat, lost in report.losses]
        self._due = due if report.points is None else due + self._hands()
        scores = tuple(self.state.scores)
        return [SquadronPly(self._wire.codec, turn.seat, turn.played, report.points, scores)]

    def scored_picture(self, viewer: int | None) -> Picture | None:
        return self._draw_scored(viewer) if self._draw_scored else None

    def picker(self, seat: int) -> Picker:
        from referee.proxy.protocol.dialects.squadron.picker import SquadronPicker

        return SquadronPicker(self.state)

    def _hands(self) -> list[Exchange]:
        return [self._wire.hand(seat, self.state.battle.hands[seat]) for seat in self.state.playing]


class SquadronDialect(Dialect):
    game: Squadron
    rules = RULES
    moments = MOMENTS
    result_tags = ("TRUE", "FALSE")
    result_count = RESULT_COUNT
    kit_function = "play_turn"
    meaningful: ClassVar = {
        **Dialect.meaningful,
        "AIRCRAFT": {"name": str.strip, "tag": str.strip},
        "KEEPEM": {"tag": str.strip},
        FROM_STACK: {"no": lambda number: number.strip().lstrip("+0")},
    }

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.wire = Wire(self.game)
        self.grammar = self.wire.grammar

    def session(self, seats: int, seed: int, position: str | None) -> SquadronSession:
        return SquadronSession(self.wire, self.game.start(seats, seed, position))

    def briefing(self) -> Sequence[Aircraft]:
        """A bot needs only the deck, and this spares it the YAML parser."""
        return self.game.deck.aircraft

    def phrases(self, sent: Outbound) -> Iterable[str]:
        return (aircraft.name for aircraft in self.game.deck.aircraft)

    def edge_case_setup(self, choose: Choose, position: str | None) -> Sequence[str]:
        codec, situation = self.wire.codec, edge_case_situation(self.game.deck, choose)
        hand, top = codec.squadron(situation.hand or ()), codec.card(situation.deck_top)
        return [hand, top, codec.view(situation, self.wire.exchanging)]

    def read_case(self, root: Node, body: Sequence[Node], moment: str) -> CaseBody:
        return read_case(self.wire, root, body, moment)


def _name(squadron: Sequence[Card]) -> str:
    aircraft = aircraft_of(squadron)
    assert aircraft
    return aircraft.name


DIALECT = SquadronDialect

"""One match, from registration to result. All its I/O goes through the players."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from referee.admin.match.conversation import Conversation, converse
from referee.admin.match.foul_case import foul_case
from referee.admin.match.log import Entry, Log
from referee.admin.match.placing import Placing
from referee.admin.match.result import (
    DRAW,
    VICTORY,
    CalledFoul,
    PlayerResult,
    Result,
    ScenarioEvent,
)
from referee.admin.match.settings import MatchSettings
from referee.engine.files.errors import RefereeError, excerpt
from referee.engine.files.units import TimeControl
from referee.engine.game import Outcome
from referee.engine.registry import make_game
from referee.proxy.players.player import Player, UnfitPlayer
from referee.proxy.protocol.dialects import dialect_for
from referee.proxy.protocol.exchange import TURN, Exchange, Registering, Registration
from referee.proxy.protocol.message import element, escape
from referee.proxy.protocol.padding import unpadded

if TYPE_CHECKING:
    from referee.engine.triggers import Run

_EVIDENCE_SHOWN = 2000


class Step(NamedTuple):
    """One exchange. While a step is being looked at, `Match.state` is as the step left it."""

    seat: int
    moment: str  # "register", "turn", or a moment of the dialect such as "hand".
    turn: int
    conversation: Conversation
    completed_turn: bool = False  # Then `Match.table.last_turn()` describes it.


class Match:
    def __init__(self, settings: MatchSettings, players: Sequence[Player], seed: int) -> None:
        self.settings, self.players, self.seed = settings, players, seed
        seats = len(players)
        self.game = make_game(settings.game).for_deal(seed)
        self._dialect = dialect_for(self.game)
        self.table = self._dialect.table(seats, seed, settings.position)
        self.state = self.table.state
        self.turns = 0
        self.events: list[ScenarioEvent] = []
        self.scenario = self._start_scenario()
        self._placing = Placing(self.game.sides(seats))
        self.time_left = dict.fromkeys(self._placing.sides, settings.time.seconds)  # By side.
        self._registrations = [Registration()] * seats
        self._listeners: list[int] = []
        self._entries: list[Entry] = []
        self._fouls: dict[int, CalledFoul] = {}
        self._cases: dict[int, str] = {}
        self._stderr: dict[int, str] = {}
        self._outcome: Outcome | None = None
        self._shared_victory = False

    def run(self) -> Log:
        """Plays to the end. The players are closed whatever happens."""
        try:
            for _ in self.steps():
                pass
        except (UnfitPlayer, RefereeError, OSError, MemoryError):
            raise
        except Exception as error:
            where = f"{self.game.name} failed after {self.turns} turns"
            raise RefereeError(f"{where}: {type(error).__name__}: {error}") from error
        finally:
            for seat in range(len(self.players)):
                self._close(seat)
        return self.log()

    def steps(self) -> Iterator[Step]:
        yield from self._open()
        self._after_ply()
        while self._outcome is None:
            if notices := self.table.notices():
                yield from self._notify(notices)
                self._remove_offenders()
            else:
                yield self._play_turn()
        for seat in self._placing.playing:
            self.players[seat].send(
                element("TEND", msg=f"The match is over: {self._outcome.reason}")
            )

    def log(self) -> Log:
        assert self._outcome
        places = self._placing.places(self._outcome, self._shared_victory)
        players = []
        for seat, (rank, outcome) in enumerate(places):
            score = self.state.score(seat)
            if score is None:
                score = {VICTORY: 1, DRAW: 0.5}.get(outcome, 0)
            foul, side = self._fouls.get(seat), self._placing.sides[seat]
            players.append(PlayerResult(self.players[seat].name, rank, score, outcome, foul, side))
        reason = self._outcome.reason
        result = Result(self.game.name, self.seed, self.turns, players, reason, self.events)
        return Log(self.settings, result, self._entries, self._cases, self._stderr)

    def _start_scenario(self) -> "Run | None":
        if self.settings.triggers is None:
            return None
        from referee.engine.triggers import read_scenario

        seats = len(self.players)
        scenario = read_scenario(self.settings.triggers, self.game, seats)
        return scenario.start(self.state.census(), self.game.vocabulary(), self.game.sides(seats))

    def _open(self) -> Iterator[Step]:
        """Start-ups and opening replies are judged together, so that two dead bots both lose."""
        for player in self.players:
            player.watch_clocks(self.time_left)
            player.start_clock(self.settings.startup)
        for seat in range(len(self.players)):
            exchange = Registering(seat, self._dialect.grammar)
            yield Step(seat, exchange.moment, self.turns, self._ask(exchange, None))
            self._registrations[seat] = exchange.registration
            if exchange.registration.events:
                self._listeners.append(seat)
                self._welcome(seat)
        yield from self._notify(self.table.notices())
        self._remove_offenders()

    def _welcome(self, seat: int) -> None:
        player = self.players[seat]
        player.send(element("EVENT", type="seat", seat=seat, seats=len(self.players)))
        if self.settings.triggers:
            player.send(element("EVENT", escape(self.settings.triggers.text), type="scenario"))

    def _notify(self, notices: Sequence[Exchange]) -> Iterator[Step]:
        for notice in notices:
            if notice.seat in self._placing.playing and notice.seat not in self._fouls:
                talk = self._ask(notice, self.settings.time.seconds)
                yield Step(notice.seat, notice.moment, self.turns, talk)

    def _play_turn(self) -> Step:
        seat = self.state.to_move()
        if seat not in self._placing.playing:
            raise RefereeError(
                f"{self.game.name} gave the turn to seat {seat}, which is not in play"
            )
        side, increment = self._placing.sides[seat], self.settings.time.increment
        seconds = self.time_left[side]
        exchange = self.table.turn(TimeControl(seconds, increment), self._registrations[seat])
        talk = self._ask(exchange, seconds)
        if talk.foul:
            self._remove_offenders()
            return Step(seat, TURN, self.turns + 1, talk)
        if increment is not None:
            charged = round(talk.timing.charged, 6)  # As the log keeps it.
            self.time_left[side] = max(seconds - charged, 0.0) + increment
        if not self.table.commit(exchange):
            self._remove([seat], "resigned")
            return Step(seat, TURN, self.turns + 1, talk)
        self.turns += 1
        if self._listeners:
            self._announce(*self.table.events())
        self._after_ply()
        return Step(seat, TURN, self.turns, talk, True)

    def _ask(self, exchange: Exchange, seconds: float | None) -> Conversation:
        seat, moment = exchange.seat, exchange.moment
        turn = self.turns + (moment == TURN)
        talk = converse(self.players[seat], exchange, seconds)
        fault = talk.foul if talk.cut_off else None
        said = talk.said() if talk.foul else list(map(unpadded, talk.said()))
        self._entries.append(Entry(seat, moment, turn, said, fault, talk.timing))
        if foul := talk.foul:
            evidence = excerpt(foul.evidence, _EVIDENCE_SHOWN)
            self._fouls[seat] = CalledFoul(foul.kind.value, foul.rule, turn, foul.message, evidence)
            self._cases[seat] = foul_case(self.game, len(self.players), exchange, talk)
            self.players[seat].send(element(foul.kind.value, msg=foul.message, rule=foul.rule))
        return talk

    def _after_ply(self) -> None:
        if self._outcome is None:
            self._outcome = self.state.outcome()
        if self._outcome is None and len(self.players) > 2:
            self._remove([s for s in self._placing.playing if self.state.is_out(s)], "is out")
        if self.scenario:
            self._check_triggers(self.scenario)
        if self._outcome is None and self.turns >= self.game.max_turns:
            self._outcome = Outcome.drawn(f"{self.turns} turns were played")

    def _check_triggers(self, scenario: "Run") -> None:
        if not self._placing.playing:
            return
        events, ruling = scenario.check(self.turns, self._placing.playing)
        for cycle, seat, kind, text in events:
            self.events.append(ScenarioEvent(cycle, seat, kind, text))
            if seat in self._listeners:
                self.players[seat].send(element("EVENT", type=kind, cycle=cycle, text=text))
        if ruling is None or self._outcome:
            return
        if ruling.winners:
            winners = {self._placing.sides[seat] for seat in ruling.winners}
            self._outcome, self._shared_victory = Outcome(ruling.reason, [tuple(winners)]), True
            return
        self._remove(ruling.losers, "was defeated", ruling.reason)
        if ruling.drawn and self._outcome is None:
            self._outcome = Outcome.drawn(ruling.reason)

    def _remove_offenders(self) -> None:
        offenders = [seat for seat in self._placing.playing if seat in self._fouls]
        self._remove(offenders, "fouled")

    def _remove(self, seats: Sequence[int], cause: str, reason: str = "") -> None:
        if not seats:
            return
        leaving = self._placing.leave(seats, fouled=cause == "fouled")
        reason = reason or f"{' and '.join(f'seat {seat}' for seat in seats)} {cause}"
        self._listeners = [seat for seat in self._listeners if seat not in leaving]
        for seat in leaving:
            self.players[seat].send(element("TEND", msg=f"You are out: {reason}"))
            self._close(seat)
            self._announce(element("EVENT", type="out", seat=seat, msg=reason))
        if len(self._placing.sides_left()) < 2:
            self._outcome = Outcome(reason)
            return
        for seat in leaving:
            if not self.state.is_out(seat):
                self.state.remove(seat)
        self._outcome = self.state.outcome()

    def _announce(self, *events: str) -> None:
        for seat in self._listeners:
            for event in events:
                self.players[seat].send(event)

    def _close(self, seat: int) -> None:
        if seat not in self._stderr:
            self._stderr[seat] = self.players[seat].close()

"""One match, from registration to result. All its I/O goes through the players."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from referee.admin.match.conversation import converse
from referee.admin.match.events import Asking, Event, Exchanged, Moved, Observer, Opened, Resigned
from referee.admin.match.foul_case import foul_case
from referee.admin.match.log import Answer, Log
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
from referee.admin.match.starvation import is_starved
from referee.engine.checked import checked_outcome, checked_score
from referee.engine.files.errors import RefereeError, excerpt
from referee.engine.files.units import TimeControl
from referee.engine.game import Game, Outcome
from referee.engine.registry import make_game
from referee.proxy.players.player import Player, UnfitPlayer
from referee.proxy.protocol.dialects import dialect_for
from referee.proxy.protocol.exchange import TURN, Exchange, Registering, Registration
from referee.proxy.protocol.outbound import FoulCall, Goodbye, News, Outbound

if TYPE_CHECKING:
    from referee.engine.triggers import Run

_EVIDENCE_SHOWN = 2000


class Match:
    """Observers may read its public fields, which are as the latest event left them."""

    def __init__(
        self,
        settings: MatchSettings,
        players: Sequence[Player],
        seed: int,
        game: Game | None = None,
    ) -> None:
        """`game` is that of this deal, if the caller has made it already."""
        self.settings, self.players, self.seed = settings, players, seed
        seats = len(players)
        self.game = make_game(settings.game).for_deal(seed) if game is None else game
        self.dialect = dialect_for(self.game)
        self.session = self.dialect.session(seats, seed, settings.position)
        self.state = self.session.state
        self.turns = 0
        self.outcome: Outcome | None = None
        self.scenario = self._start_scenario()
        self.sides = self.game.sides(seats)
        self.time_left = dict.fromkeys(self.sides, settings.time.seconds)  # By side.
        self._placing = Placing(self.sides)
        self._registrations = [Registration()] * seats
        self._scenario_events: list[ScenarioEvent] = []
        self._listeners: list[int] = []
        self._answers: list[Answer] = []
        self._fouls: dict[int, CalledFoul] = {}
        self._resigned: set[int] = set()
        self._cases: dict[int, str] = {}
        self._stderr: dict[int, str] = {}
        self._shared_victory = False

    def run(self, observers: Sequence[Observer] = ()) -> Log:
        """Plays to the end. The players are closed whatever happens."""
        try:
            for event in self.events():
                for observe in observers:
                    observe(event)
        except (UnfitPlayer, RefereeError, OSError, MemoryError):
            raise
        except Exception as error:
            where = f"{self.game.name} failed after {self.turns} turns"
            raise RefereeError(f"{where}: {type(error).__name__}: {error}") from error
        finally:
            for seat in range(len(self.players)):
                self._close(seat)
        return self.log()

    def events(self) -> Iterator[Event]:
        """Plays the match as it is iterated."""
        yield from self._open()
        while self.outcome is None:
            if notices := self.session.notices():
                yield from self._notify(notices)
            else:
                yield from self._play_turn(self.session.to_move())
        for seat in self._placing.playing:
            self.players[seat].send(Goodbye(f"The match is over: {self.outcome.reason}"))

    def seats_out(self) -> list[int]:
        return [seat for seat in range(len(self.players)) if seat not in self._placing.playing]

    def log(self) -> Log:
        assert self.outcome
        places = self._placing.places(self.outcome, self._shared_victory)
        players = []
        for seat, (rank, outcome) in enumerate(places):
            score = checked_score(self.state, seat)
            if score is None:
                score = {VICTORY: 1, DRAW: 0.5}.get(outcome, 0)
            foul, side = self._fouls.get(seat), self.sides[seat]
            name, resigned = self.players[seat].name, seat in self._resigned
            players.append(PlayerResult(name, rank, score, outcome, foul, side, resigned))
        reason, events = self.outcome.reason, self._scenario_events
        result = Result(self.game.name, self.seed, self.turns, players, reason, events)
        log = Log(self.settings, result, self._answers, self._cases, self._stderr)
        starved = is_starved(map(log.turn_times, range(len(players))), self.settings.time)
        return log._replace(result=result._replace(starved=starved))

    def _start_scenario(self) -> "Run | None":
        if self.settings.triggers is None:
            return None
        from referee.engine.triggers import read_scenario

        seats = len(self.players)
        scenario = read_scenario(self.settings.triggers, self.game, seats)
        return scenario.start(self.state.census(), self.game.vocabulary(), self.game.sides(seats))

    def _open(self) -> Iterator[Event]:
        """Start-ups and opening replies are judged together, so that two dead bots both lose."""
        for player in self.players:
            player.watch_clocks(self.time_left)
            player.start_clock(self.settings.startup)
        for seat in range(len(self.players)):
            exchange = Registering(seat, self.dialect.grammar)
            yield self._ask(exchange, None)
            self._registrations[seat] = exchange.registration
            if exchange.registration.events:
                self._listeners.append(seat)
                self._welcome(seat)
        yield from self._notify(self.session.notices())
        yield from self._after_ply()
        yield Opened(tuple(self._placing.playing))

    def _welcome(self, seat: int) -> None:
        player = self.players[seat]
        player.send(News("seat", {"seat": seat, "seats": len(self.players)}))
        if self.settings.triggers:
            player.send(News("scenario", {}, self.settings.triggers.text))

    def _notify(self, notices: Sequence[Exchange]) -> Iterator[Event]:
        for notice in notices:
            if notice.seat in self._placing.playing and notice.seat not in self._fouls:
                yield self._ask(notice, self.settings.time.seconds)
        self._remove_offenders()

    def _play_turn(self, seats: Sequence[int]) -> Iterator[Event]:
        """Every seat answers before any answer counts or is told."""
        for seat in seats:
            if seat not in self._placing.playing:
                problem = f"gave the turn to seat {seat}, which is not in play"
                raise RefereeError(f"{self.game.name} {problem}")
        yield Asking(seats)
        answers = list(map(self._ask_for_turn, seats))
        moved, resigned = [], []
        for exchange, answer in answers:
            yield answer
            if answer.conversation.foul:
                continue
            if (ply := self.session.commit(exchange)) is None:
                resigned.append(answer)
                self._resigned.add(answer.seat)
            else:
                moved.append(Moved(answer, ply))
        if len(moved) < len(seats):
            self._remove_offenders()
            self._remove([answer.seat for answer in resigned], "resigned")
            yield from map(Resigned, resigned)
        if moved:
            self.turns += 1
            for move in moved if self._listeners else ():
                self._announce(*move.ply.news())
            yield from self._after_ply()
            yield from moved

    def _ask_for_turn(self, seat: int) -> tuple[Exchange, Exchanged]:
        side, time = self.sides[seat], self.settings.time
        if (increment := time.increment) is not None:
            time = TimeControl(self.time_left[side], increment)
        exchange = self.session.turn(seat, time, self._registrations[seat])
        answer = self._ask(exchange, time.seconds)
        if increment is not None and not answer.conversation.foul:
            charged = round(answer.conversation.timing.charged, 6)  # As the log keeps it.
            self.time_left[side] = max(time.seconds - charged, 0.0) + increment
        return exchange, answer

    def _ask(self, exchange: Exchange, seconds: float | None) -> Exchanged:
        seat, moment = exchange.seat, exchange.moment
        turn = self.turns + (moment == TURN)
        talk = converse(self.players[seat], exchange, seconds)
        instead = talk.foul if talk.cut_off else None
        said = talk.said if talk.foul else list(map(self.dialect.unpadded, talk.said))
        self._answers.append(Answer(seat, moment, turn, said, instead, talk.timing))
        if foul := talk.foul:
            evidence = excerpt(foul.evidence, _EVIDENCE_SHOWN)
            self._fouls[seat] = CalledFoul(foul.kind.value, foul.rule, turn, foul.message, evidence)
            self._cases[seat] = foul_case(self.game, len(self.players), exchange, talk)
            self.players[seat].send(FoulCall(foul))
        return Exchanged(seat, moment, turn, talk)

    def _after_ply(self) -> Sequence[ScenarioEvent]:
        """Returns what the triggers said."""
        if self.outcome is None:
            self.outcome = checked_outcome(self.state)
        if self.outcome is None and len(self.players) > 2:
            self._remove([s for s in self._placing.playing if self.state.is_out(s)], "is out")
        told = len(self._scenario_events)
        if self.scenario:
            self._check_triggers(self.scenario)
        if self.outcome is None and self.turns >= self.game.max_turns:
            self.outcome = Outcome.drawn(f"{self.turns} turns were played")
        return self._scenario_events[told:]

    def _check_triggers(self, scenario: "Run") -> None:
        if not self._placing.playing:
            return
        events, ruling = scenario.check(self.turns, self._placing.playing)
        for cycle, seat, kind, text in events:
            self._scenario_events.append(ScenarioEvent(cycle, seat, kind, text))
            if seat in self._listeners:
                self.players[seat].send(News(kind, {"cycle": cycle, "text": text}))
        if ruling is None or self.outcome:
            return
        if ruling.winners:
            winners = {self.sides[seat] for seat in ruling.winners}
            self.outcome, self._shared_victory = Outcome(ruling.reason, [tuple(winners)]), True
            return
        self._remove(ruling.losers, "was defeated", ruling.reason)
        if ruling.drawn and self.outcome is None:
            self.outcome = Outcome.drawn(ruling.reason)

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
            self.players[seat].send(Goodbye(f"You are out: {reason}"))
            self._close(seat)
            self._announce(News("out", {"seat": seat, "msg": reason}))
        if len(self._placing.sides_left()) < 2:
            self.outcome = Outcome(reason)
            return
        for seat in leaving:
            if not self.state.is_out(seat):
                self.state.remove(seat)
        self.outcome = checked_outcome(self.state)

    def _announce(self, *news: Outbound) -> None:
        for seat in self._listeners:
            for message in news:
                self.players[seat].send(message)

    def _close(self, seat: int) -> None:
        if seat not in self._stderr:
            self._stderr[seat] = self.players[seat].close()

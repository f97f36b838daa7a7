"""One match, from registration to result. All its I/O goes through the players."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from referee.admin.match.asking import Question, ask_all
from referee.admin.match.conversation import Conversation, converse
from referee.admin.match.events import Asking, Event, Exchanged, Moved, Observer, Opened, Resigned
from referee.admin.match.foul_case import foul_case
from referee.admin.match.game_clock import GameClock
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
from referee.engine.board import BoardState
from referee.engine.checked import checked_outcome, checked_score, needs_scores
from referee.engine.clashes import name_clash
from referee.engine.files.errors import RefereeError, excerpt
from referee.engine.game import Game, Outcome
from referee.engine.options import option_text
from referee.engine.registry import make_game
from referee.proxy.players.player import Player, UnfitPlayer
from referee.proxy.protocol.dialects import dialect_for
from referee.proxy.protocol.dialects.base import Ply
from referee.proxy.protocol.exchange import TURN, Exchange, Registering, Registration
from referee.proxy.protocol.outbound import FoulCall, Goodbye, News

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
        self._clock = GameClock(settings.time, self.sides)
        self.time_left = self._clock.time_left  # By side.
        self._placing = Placing(self.sides)
        self._registrations = [Registration()] * seats
        self._scenario_events: list[ScenarioEvent] = []
        self._listeners: list[int] = []
        self._answers: list[Answer] = []
        self._fouls: dict[int, CalledFoul] = {}
        self._resigned: set[int] = set()
        self._cases: dict[int, str] = {}
        self._stderr: dict[int, str] = {}
        self._stderr_turns: dict[int, list[tuple[int, int]]] = {}
        self._shared_victory = False
        self._is_watched = True  # If not, a turn makes no events, and no views that go unread.

    def run(self, observers: Sequence[Observer] = ()) -> Log:
        """Plays to the end. The players are closed whatever happens."""
        self._is_watched = bool(observers)
        try:
            for event in self.events():
                for observe in observers:
                    observe(event)
        except (UnfitPlayer, RefereeError, OSError, MemoryError):
            raise
        except Exception as error:
            where = f"{self.game.name} failed after {self.turns} turns"
            raise RefereeError(f"{where}: {self._cause(error)}") from error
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
                continue
            seats = self.session.to_move()
            if len(seats) == 1 and not self._is_watched and seats[0] in self._placing.playing:
                self._play_unwatched_turn(seats[0])
            else:
                yield from self._play_step(seats)
        reason = f"The match is over: {self.outcome.reason}"
        self._say_goodbye(
            {seat: self.session.goodbye(seat, reason) for seat in self._placing.playing}
        )

    def seats_out(self) -> list[int]:
        return [seat for seat in range(len(self.players)) if seat not in self._placing.playing]

    def log(self) -> Log:
        assert self.outcome
        players = self._player_results(self.outcome)
        reason, events = self.outcome.reason, self._scenario_events
        result = Result(self.game.name, self.seed, self.turns, players, reason, events)
        log = Log(self.settings, result, self._answers, self._cases, self._stderr)
        starved = is_starved(map(log.turn_times, range(len(players))), self.settings.time)
        return log._replace(
            result=result._replace(starved=starved), stderr_turns=self._stderr_turns
        )

    def _player_results(self, ending: Outcome) -> list[PlayerResult]:
        players = []
        # Not where a bot has cut the match short, or its foul would be excused as our failure.
        required = needs_scores(self.game) and self.state.outcome() is not None
        for seat, (rank, outcome) in enumerate(self._placing.places(ending, self._shared_victory)):
            score = checked_score(self.state, seat, required)
            if score is None:
                score = {VICTORY: 1, DRAW: 0.5}.get(outcome, 0)
            foul, side = self._fouls.get(seat), self.sides[seat]
            name, resigned = self.players[seat].name, seat in self._resigned
            players.append(PlayerResult(name, rank, score, outcome, foul, side, resigned))
        return players

    def _cause(self, error: Exception) -> str:
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, TypeError) and isinstance(self.state, BoardState):
            clash = name_clash(self.state)
            return f"{cause} ({clash})" if clash else cause
        return cause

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
            talk = converse(self.players[seat], exchange, None)
            self._note(exchange, talk, self.settings.startup)
            yield self._exchanged(exchange, talk)
            self._registrations[seat] = exchange.registration
            if self._is_watched:
                self._registrations[seat] = exchange.registration._replace(position=True)
            if exchange.registration.events:
                self._listeners.append(seat)
                self._welcome(seat)
        yield from self._notify(self.session.notices())
        yield from self._after_ply()
        yield Opened(tuple(self._placing.playing))

    def _welcome(self, seat: int) -> None:
        player = self.players[seat]
        given = (each for each in self.game.settings.items() if each[0] != self.game.file_option)
        typed = (f"{name}={option_text(value)}" for name, value in given if value not in (None, ""))
        options = " ".join(word for word in typed if len(word.split()) == 1)
        player.send(News("seat", {"seat": seat, "seats": len(self.players)}))
        if options:
            player.send(News("options", {"text": options}))
        if self.settings.triggers:
            player.send(News("scenario", {}, self.settings.triggers.text))

    def _notify(self, notices: Sequence[Exchange]) -> Iterator[Event]:
        for notice in notices:
            if notice.seat in self._placing.playing and notice.seat not in self._fouls:
                seconds = self._clock.for_notice(notice.seat)
                talk = converse(self.players[notice.seat], notice, seconds)
                self._clock.charge_notice(notice.seat, talk.timing)
                self._note(notice, talk, seconds)
                yield self._exchanged(notice, talk)
        self._remove_offenders()

    def _play_step(self, seats: Sequence[int]) -> Iterator[Event]:
        """All questions are settled before any is put. Nothing is told until all have answered."""
        if not seats:
            raise RefereeError(f"{self.game.name} has neither an outcome nor a seat to move")
        for seat in seats:
            if seat not in self._placing.playing:
                problem = f"gave the turn to seat {seat}, which is not in play"
                raise RefereeError(f"{self.game.name} {problem}")
        yield Asking(seats)
        answers: dict[int, Exchanged] = {}
        turns = []
        for (_, turn, seconds), talk in ask_all([self._question(seat) for seat in seats]):
            if self._note_turn(turn, talk, seconds):
                turns.append(turn)
            answers[turn.seat] = self._exchanged(turn, talk)
        yield from answers.values()
        if len(turns) < len(seats):
            self._remove_offenders()
            yield from (Resigned(answers[seat]) for seat in answers if seat in self._resigned)
            turns = [turn for turn in turns if turn.seat in self._placing.playing]
        if turns and self.outcome is None and (plies := self._commit(turns)):
            yield from self._after_ply()
            for ply in plies:
                yield Moved(answers[ply.seat], ply, ply is plies[-1])

    def _play_unwatched_turn(self, seat: int) -> None:
        """Most steps are these, and they need no lists and no events."""
        player, turn, seconds = self._question(seat)
        if not self._note_turn(turn, converse(player, turn, seconds), seconds):
            self._remove_offenders()
        elif self._commit((turn,)):
            self._after_ply()

    def _question(self, seat: int) -> Question:
        time = self._clock.for_turn(seat)
        turn = self.session.turn(seat, time, self._registrations[seat])
        return self.players[seat], turn, time.seconds

    def _note_turn(self, turn: Exchange, talk: Conversation, seconds: float) -> bool:
        """Whether it ended in a move."""
        self._note(turn, talk, seconds)
        if talk.foul:
            return False
        self._clock.charge_turn(turn.seat, talk.timing)
        if turn.resigned:
            self._resigned.add(turn.seat)
            return False
        return True

    def _commit(self, turns: Sequence[Exchange]) -> Sequence[Ply]:
        if plies := self.session.commit(turns):
            self.turns += 1
            for seat in self._listeners:
                for message in chain.from_iterable(ply.news(seat) for ply in plies):
                    self.players[seat].send(message)
        return plies

    def _note(self, exchange: Exchange, talk: Conversation, seconds: float) -> None:
        """Logs an answer, and calls any foul in it."""
        seat, moment = exchange.seat, exchange.moment
        turn = self.turns + (moment == TURN)
        self.players[seat].mark_output(turn)
        foul = talk.foul
        said = talk.said if foul else self.dialect.unpadded(talk.said)
        instead = foul if talk.cut_off else None
        self._answers.append(Answer(seat, moment, turn, said, instead, talk.timing))
        if foul:
            evidence = excerpt(foul.evidence, _EVIDENCE_SHOWN)
            self._fouls[seat] = CalledFoul(foul.kind.value, foul.rule, turn, foul.message, evidence)
            self._cases[seat] = foul_case(self.game, len(self.players), exchange, talk, seconds)
            self.players[seat].send(FoulCall(foul))

    def _exchanged(self, exchange: Exchange, talk: Conversation) -> Exchanged:
        """The event for the answer that was noted last."""
        return Exchanged(exchange.seat, exchange.moment, self._answers[-1].turn, talk)

    def _after_ply(self) -> Sequence[ScenarioEvent]:
        """Returns what the triggers said."""
        if self.outcome is None:
            self.outcome = checked_outcome(self.state)
        if self.outcome is None and len(self.players) > 2:
            out = [seat for seat in self._placing.playing if self.state.is_out(seat)]
            self._remove(self._leave(out, "is out"))
        told: Sequence[ScenarioEvent] = ()
        if self.scenario:
            before = len(self._scenario_events)
            self._check_triggers(self.scenario)
            told = self._scenario_events[before:]
        if self.outcome is None and self.turns >= self.game.max_turns:
            self.outcome = Outcome.drawn(f"{self.turns} turns were played")
        return told

    def _check_triggers(self, scenario: "Run") -> None:
        if not self._placing.playing:
            return
        events, ruling = scenario.check(self.turns, self._placing.playing)
        for cycle, seat, kind, text in events:
            self._scenario_events.append(ScenarioEvent(cycle, seat, kind, text))
            if seat in self._listeners:
                self.players[seat].send(News(kind, {"cycle": cycle, "text": text}))
        # A game of one side that ends without a verdict of its own leaves that to the scenario.
        if ruling is None or (self.outcome and (len(set(self.sides)) > 1 or self.outcome.places)):
            return
        if ruling.winners:
            winners = {self.sides[seat] for seat in ruling.winners}
            self.outcome, self._shared_victory = Outcome(ruling.reason, [tuple(winners)]), True
            return
        self._remove(self._leave(ruling.losers, "was defeated", ruling.reason))
        if ruling.drawn and self.outcome is None:
            self.outcome = Outcome.drawn(ruling.reason)

    def _remove_offenders(self) -> None:
        """And those who have resigned."""
        offenders = [seat for seat in self._placing.playing if seat in self._fouls]
        resigned = [seat for seat in self._placing.playing if seat in self._resigned]
        self._remove(self._leave(offenders, "fouled") | self._leave(resigned, "resigned"))

    def _leave(self, seats: Sequence[int], cause: str, reason: str = "") -> dict[int, str]:
        """Ranks these seats equally. Gives the reason for each that leaves, partners too."""
        if not seats:
            return {}
        reason = reason or f"{' and '.join(f'seat {seat}' for seat in seats)} {cause}"
        return dict.fromkeys(self._placing.leave(seats, fouled=cause == "fouled"), reason)

    def _remove(self, leaving: Mapping[int, str]) -> None:
        if not leaving:
            return
        goodbyes = {s: self.session.goodbye(s, f"You are out: {why}") for s, why in leaving.items()}
        if len(self._placing.sides_left()) < 2:
            self.outcome = Outcome(", and ".join(dict.fromkeys(leaving.values())))
        else:
            for seat in leaving:
                if not self.state.is_out(seat):
                    self.session.remove(seat)
            self.outcome = checked_outcome(self.state)
        self._say_goodbye(goodbyes)
        self._listeners = [seat for seat in self._listeners if seat not in leaving]
        for seat, reason in leaving.items():
            self._close(seat)
            for listener in self._listeners:
                self.players[listener].send(News("out", {"seat": seat, "msg": reason}))

    def _say_goodbye(self, goodbyes: Mapping[int, Goodbye]) -> None:
        """While others play on, their scores may be secret."""
        scores = self.outcome and [player.score for player in self._player_results(self.outcome)]
        for seat, goodbye in goodbyes.items():
            self.players[seat].dismiss(goodbye._replace(scores=scores or None), seat in self._fouls)

    def _close(self, seat: int) -> None:
        if seat not in self._stderr:
            self._stderr[seat] = self.players[seat].close()
            pieces = self.players[seat].output_by_turn().items()
            self._stderr_turns[seat] = [(turn, len(text)) for turn, text in pieces]

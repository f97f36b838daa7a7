"""A match of a board game, as messages."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, cast

from referee.engine.board import BoardGame, BoardState
from referee.engine.checked import observation_json
from referee.engine.clashes import ALWAYS_CALLED, name_clash
from referee.engine.files.errors import RefereeError
from referee.engine.files.units import TimeControl
from referee.engine.foul import Foul
from referee.engine.game import GameSpec
from referee.engine.kinds import ObservedState, RevealingState, SimultaneousState, UnlistedGame
from referee.engine.options import option_text
from referee.engine.picture import MoveNote
from referee.engine.situation import Played, Situation
from referee.engine.steps import (
    Step,
    explain_move,
    explains_moves,
    needs_history,
    opening_steps,
    play_step,
    seats_to_move,
    start_state,
)
from referee.proxy.protocol.dialects.base import Session
from referee.proxy.protocol.dialects.board.situation_xml import situation_xml
from referee.proxy.protocol.dialects.board.turn import (
    GRAMMAR,
    START,
    START_REFUSED,
    BoardTurn,
    MoveRequest,
    Start,
)
from referee.proxy.protocol.exchange import Exchange, Notice, Registration
from referee.proxy.protocol.outbound import Goodbye, News, Outbound
from referee.proxy.protocol.picker import Picker


class BoardPly(NamedTuple):
    seat: int
    move: str
    heard: Sequence[str | None]  # What each seat is told of it.
    secret: bool  # Whether every seat gets an event, but without the move.

    def words(self) -> str:
        return self.move

    def words_for(self, seat: int) -> str | None:
        return self.heard[seat]

    def news(self, seat: int) -> Sequence[Outbound]:
        text = None if self.secret else self.heard[seat]
        has_news = self.secret or text is not None
        return [News("move", {"seat": self.seat, "text": text})] if has_news else ()


class BoardSession(Session):
    """A turn's move is played as it comes. A simultaneous one is only checked, until `commit`."""

    state: BoardState

    def __init__(self, game: BoardGame, seats: int, seed: int, position: str | None) -> None:
        if (opening := opening_steps(game, seats, seed, position)) is not None:
            position = None  # Its steps are played below, so that the seats are told of them.
        self._game, self._seats, self._start = game, seats, Situation(position, seed)
        self.state = state = start_state(game, seats, seed, position)
        if clash := name_clash(state, ALWAYS_CALLED):
            raise RefereeError(f"{game.name} cannot be played: {clash}")
        # Settled once, since a turn is too short to ask what kind of game this is.
        self._simultaneous = state if isinstance(state, SimultaneousState) else None
        self._revealing = state if isinstance(state, RevealingState) else None
        self._is_observed = isinstance(state, ObservedState)
        self._free_text = isinstance(game, UnlistedGame)
        self._history: list[Played] | None = [] if needs_history(game, state) else None
        self.secret_moves = game.hidden or self._revealing is not None
        # Whether a step is one move, which every seat is told and nothing else records.
        self._is_plain = (
            self._simultaneous is None and self._history is None and not self.secret_moves
        )
        self._lost_a_seat = False  # Since the last step.
        self._untold: list[list[str]] = [[] for _ in range(seats)]  # Moves, by seat.
        self._due = [self._start_notice(seat) for seat in range(seats)]
        for step in opening or ():
            self.play(step)

    def to_move(self) -> Sequence[int]:
        if self._simultaneous is None:
            return (int(self.state.to_move()),)
        return seats_to_move(self.state)

    def turn(self, seat: int, time: TimeControl, registration: Registration) -> BoardTurn:
        state, last, self._untold[seat] = self.state, self._untold[seat], []
        moves = None
        if registration.legal:
            simultaneous = self._simultaneous
            moves = tuple(state.moves() if simultaneous is None else simultaneous.moves_for(seat))
        free_text = self._free_text or (not moves and " " in "".join(last))
        observation = observation_json(state, seat) if self._is_observed else None
        position = state.view(seat) if registration.position else ""
        prompt = MoveRequest(position, last, time, moves, observation, free_text)
        return BoardTurn(seat, prompt, self._judge, self._setup)

    def commit(self, turns: Sequence[Exchange]) -> Sequence[BoardPly]:
        if self._is_plain:
            turn = cast("BoardTurn", turns[0])
            for untold in self._untold:
                untold.append(turn.move)
            return (BoardPly(turn.seat, turn.move, [turn.move] * self._seats, False),)
        step = {turn.seat: turn.move for turn in cast("Sequence[BoardTurn]", turns)}
        if self._simultaneous is not None:
            if self._lost_a_seat:
                step, self._lost_a_seat = _still_due(self._simultaneous, step), False
            if step:
                self._simultaneous.play_step(dict(step))
        return self._record(step)

    def play(self, step: Step) -> None:
        """Plays a step that no seat was asked for. It raises any foul."""
        play_step(self.state, step)
        self._record(step)

    def follow(self, played: Played, step: dict[int, str]) -> None:
        """Takes in the next entry of a history. `step` gathers moves until it is whole."""
        if played.move is None:
            self.remove(played.seat)
            return
        step[played.seat] = played.move
        if len(step) == len(self.to_move()):
            self.play(dict(sorted(step.items())))
            step.clear()

    def remove(self, seat: int) -> None:
        super().remove(seat)
        self._lost_a_seat = True
        if self._history is not None:
            self._history.append(Played(seat, None))

    def goodbye(self, seat: int, reason: str) -> Goodbye:
        try:
            view = str(self.state.view(seat))
        except Exception:  # A game may have been written when a finished match needed no view.
            view = None
        return Goodbye(reason, view, observation_json(self.state, seat))

    def picker(self, seat: int) -> Picker:
        from referee.proxy.protocol.dialects.board.picker import BoardPicker

        return BoardPicker(self._game, self.state, seat, self._seats, self._spare_state)

    def view(self, seat: int) -> str:
        return self.state.view(seat)

    def explainer(self) -> Callable[[int, str], MoveNote] | None:
        return partial(explain_move, self.state.copy()) if explains_moves(self.state) else None

    def _judge(self, seat: int, move: str) -> None:
        if self._simultaneous is None:
            self.state.play(move)
        else:
            self._simultaneous.check_move(seat, move)

    def _record(self, step: Step) -> list[BoardPly]:
        if self._history is not None:
            self._history += map(Played._make, step.items())
        untold = self._untold
        for seat in step:  # A seat's own move comes first.
            untold[seat].append(step[seat])
        plies, secret = [], self._game.hidden and self._revealing is None
        for mover, move in step.items():
            heard = self._heard(mover, move) if self.secret_moves else [move] * self._seats
            plies.append(BoardPly(mover, move, heard, secret))
            for seat, text in enumerate(heard):
                if seat != mover and text is not None:
                    untold[seat].append(text)
        return plies

    def _heard(self, mover: int, move: str) -> Sequence[str | None]:
        heard: list[str | None] = [None] * self._seats
        heard[mover] = move
        if self._revealing is not None:
            for seat in (seat for seat in range(self._seats) if seat != mover):
                heard[seat] = self._revealing.revealed_move(move, mover, seat)
        return heard

    def _setup(self, seat: int) -> Sequence[str]:
        if self._history is None:
            situation = Situation(self.state.position())
        else:
            situation = self._start._replace(played=self._history)
        is_first = seat in self.to_move()[:1]
        return [situation_xml(situation._replace(seat=None if is_first else seat))]

    def _start_notice(self, seat: int) -> Notice:
        game, state = self._game, self.state
        options = tuple(
            (name, option_text(value))
            for name, value in game.settings.items()
            if value not in (None, "") and name != game.file_option
        )
        spec, observation = (
            GameSpec(game.name, options, game.spec.rules),
            observation_json(state, seat),
        )
        start = Start(spec, seat, self._seats, state.view(seat), observation)
        return Notice(seat, GRAMMAR, START, start, self._setup(seat), START_REFUSED)

    def _spare_state(self) -> BoardState:
        """One to try a move on."""
        if self._history is None:
            return self.state.copy()
        assert self._start.seed is not None
        spare = BoardSession(self._game, self._seats, self._start.seed, self._start.position)
        step: dict[int, str] = {}
        for played in self._history:
            spare.follow(played, step)
        return spare.state


def _still_due(state: SimultaneousState, step: Step) -> dict[int, str]:
    """What a removal has left of a step. If that is nothing, the seats are asked again."""
    seats = seats_to_move(state)
    if not set(seats) <= set(step):
        return {}
    try:
        for seat in seats:
            state.check_move(seat, step[seat])
    except Foul:
        return {}
    return {seat: step[seat] for seat in seats}

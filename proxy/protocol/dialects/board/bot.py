"""The built-in bots at any board game. They know the rules, and only what their seat is sent."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from random import Random
from typing import Any, cast

from referee.engine.board import BoardGame, BoardState
from referee.engine.files.errors import InputError
from referee.engine.files.text import Source
from referee.engine.files.xml_file import Node
from referee.engine.foul import Foul, Kind
from referee.engine.game import GameSpec
from referee.engine.greedy import greedy_choice
from referee.engine.kinds import SeatView, SimultaneousState, UnlistedGame, UnwritableState
from referee.engine.registry import game_for_bot
from referee.engine.steps import (
    after_step,
    is_writable,
    legal_moves,
    legal_steps,
    play_told,
    seats_to_move,
    try_move,
)
from referee.proxy.protocol.client import Connection
from referee.proxy.protocol.dialects.board.reading import game_of_deal, last_in, view_in
from referee.proxy.protocol.message import TRUE, element

_NO_SUCH_MOVE = "cheat"
_NO_MOVES = "moves() lists none here; make the game a referee.UnlistedGame, with a random_move()"
_WITHHELD = "built-in bots may not read private data: read it in start(), not as the game loads"


def make_bot(briefing: Any, kind: str, chance: Random) -> "BoardBot":
    (name, options, rules, plugin), is_unlisted = briefing
    thinks, game = kind in ("greedy", "cheater"), None
    if thinks or is_unlisted:
        spec = GameSpec(name, tuple(map(tuple, options)), Source(*rules) if rules else None, plugin)
        game = cast(BoardGame | None, game_for_bot(spec))
    return BoardBot(game, is_unlisted, thinks, chance)


class BoardBot:
    """Without a `game` it needs no rules: it picks among the moves that it is sent."""

    def __init__(
        self, game: BoardGame | None, is_unlisted: bool, thinks: bool, chance: Random
    ) -> None:
        self._game, self._is_unlisted, self._chance = game, is_unlisted, chance
        self._seat, self._seats = 0, 2
        self._guesser = _StateGuesser(game) if game and thinks else None

    def notice(self, admin: Connection, message: Node) -> None:
        if message.tag == "START":
            self._seat, self._seats = (int(message.attributes[key]) for key in ("seat", "seats"))
            if self._game and (drawn := game_of_deal(self._game, message)) is not self._game:
                self._game, self._guesser = drawn, self._guesser and _StateGuesser(drawn)
            admin.say(TRUE)

    def play(self, admin: Connection, turn: Node) -> None:
        moves, move = turn.attributes["moves"].split(), None
        if self._game and self._guesser:
            with self._guesser.guessing():
                if (state := self._guesser.state(self._view(turn), last_in(turn))) is not None:
                    move = greedy_choice(self._game, state, self._view(turn), self._chance)
        if move is None or (moves and move not in moves):
            move = self._random(turn, moves)
        admin.say(element("MOVE", text=move))

    def cheat(self, admin: Connection, turn: Node) -> None:
        """Plays a move that is written well but not allowed here, if it can think of one."""
        moves = turn.attributes["moves"].split()
        move: str | None = _NO_SUCH_MOVE  # If the rules are closed to it, as by private data.
        if self._game and self._guesser:
            with self._guesser.guessing():
                move = self._illegal(self._game, self._guesser, turn, moves)
        if move is None:
            self.play(admin, turn)
        else:
            admin.say(element("MOVE", text=move))

    def _illegal(
        self, game: BoardGame, guesser: "_StateGuesser", turn: Node, moves: Sequence[str]
    ) -> str | None:
        """Where it cannot tell the state, it tries its ideas on a new match."""
        state = None
        with guesser.guessing():
            state = guesser.state(self._view(turn), last_in(turn))
        seat, is_known = self._seat, state is not None
        if state is None:
            state = game.start(self._seats, 0)
            seat = seats_to_move(state)[0]
        legal = legal_moves(state, seat) or [self._random(turn, moves)]
        for move in _ideas(state, legal):
            if move in moves:
                continue
            try:
                try_move(state.copy(), seat, move)
            except Foul as foul:
                if foul.kind is Kind.CHEATING:
                    return move
            else:
                if moves and not is_known:  # Well written, and not on this turn's list.
                    return move
        # Every well-written move may be legal, and these kinds offer no other way to offend.
        return _NO_SUCH_MOVE if isinstance(state, SimultaneousState | UnwritableState) else None

    def _random(self, turn: Node, moves: Sequence[str]) -> str:
        if moves:
            return self._chance.choice(moves)
        if not isinstance(self._game, UnlistedGame):
            sys.exit(_WITHHELD if self._is_unlisted else _NO_MOVES)
        return self._game.random_move(self._view(turn), self._chance)

    def _view(self, turn: Node) -> SeatView:
        return view_in(turn, self._seat, self._seats)


class _StateGuesser:
    """Makes a state from a seat's view or, if no position reads back, from the moves told."""

    def __init__(self, game: BoardGame) -> None:
        self._game = game
        self._followed: BoardState | None = None
        self._is_exact = self._can_follow = self._has_explained = False
        self._is_writable = True
        with suppress(InputError):
            first = game.start(game.seats[0], 0)
            first.moves()  # Builds its tables before the clock runs.
            self._is_writable, self._can_follow = is_writable(first), not game.hidden
            self._is_exact = not game.hidden and type(first).view is BoardState.view

    def state(self, view: SeatView, last: Sequence[str]) -> BoardState | None:
        if self._is_writable:
            return self._game.start(view.seats, 0, view.position)
        if not self._can_follow:
            return None
        self._can_follow = False  # For good, if anything below goes wrong.
        if self._followed is None:
            self._followed = self._game.start(view.seats, 0)
        play_told(state := self._followed, last, view.seat)
        self._can_follow = state.view(view.seat) == view.position  # Else chance has parted them.
        return state if self._can_follow else None

    @contextmanager
    def guessing(self) -> Iterator[None]:
        """A view need not be a position, so the game may fail on it in any way."""
        try:
            yield
        except Exception as error:
            if self._is_exact and not isinstance(error, InputError):
                raise
            if not self._has_explained:
                print(f"cannot look ahead from this seat's view: {error!r}", file=sys.stderr)
            self._has_explained = True


def _ideas(state: BoardState, legal: Sequence[str]) -> Iterator[str]:
    """Moves of the next turn, and then legal ones with their numbers changed."""
    for step in islice(legal_steps(state), 20):
        later = after_step(state, step)
        yield from later.moves()
    yield from (move[:-1] + digit for move in legal for digit in "0123456789")
    for huge in ("999999999", "-999999999"):
        yield re.sub(r"-?[0-9][0-9.e+-]*", huge, legal[0])

"""The program that `REFEREE_RULES` names. docs/look-ahead.md gives its commands."""

import os
import sys
from collections.abc import Callable
from random import Random
from typing import Any

from referee.engine.board import BoardState, after_move
from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.xml_node import Node
from referee.engine.foul import Foul
from referee.engine.game import Game
from referee.engine.lookahead.follower import for_search
from referee.engine.lookahead.shared import load_game
from referee.engine.steps import start_state
from referee.engine.view_only import LookaheadError, PartialState
from referee.proxy.lookahead import start_lookahead
from referee.proxy.players.function.wire import parse

_DECISIONS = ("TURN", "AIRCRAFT", "KEEPEM", "VICTORY", "OKAY")


class RulesProgram:
    """It keeps a line of states. Questions are about the last."""

    def __init__(self, chance: Random) -> None:
        self._chance, self._lookahead = chance, start_lookahead(chance)
        self._game: Game = self._lookahead.game or load_game()
        self._seats = self._game.seats[0]
        self._line: list[Any] = []
        self._commands: dict[str, Callable[[str], object]] = {
            "hear": self._hear,
            "said": lambda line: self._lookahead.said(_parse(line)),
            "message": self._lookahead.message,
            "seats": self._set_seats,
            "start": self._start,
            "play": self._play,
            "undo": self._undo,
            "sample": self._sample,
            "moves": lambda _: " ".join(self._state().moves()),
            "position": lambda _: self._state().position(),
            "to-move": lambda _: self._state().to_move(),
            "side": lambda seat: self._sides()[_index(seat, self._seats)],
            "outcome": self._outcome,
            "evaluate": lambda side: float(self._state().evaluate(self._side(side))),
            "score": lambda seat: self._state().score(_index(seat, self._seats)),
        }

    def answer(self, line: str) -> str:
        """One line, whatever was asked."""
        name, _, argument = line.strip().partition(" ")
        try:
            if name not in self._commands:
                hint = suggest(name, self._commands)
                raise InputError(f"unknown command '{excerpt(name)}'; {hint}")
            result = self._commands[name](argument.strip())
            said = "ok" if result in (None, "") else f"ok {result}"
        except (Foul, InputError) as error:
            said = f"error {error.message}"
        except LookaheadError as error:
            said = f"error {error}"
        except Exception as error:
            said = f"error {name} failed: {error!r}"
        return "\\n".join(said.splitlines())

    def _state(self) -> Any:
        if not self._line:
            raise InputError("there is no state yet; send `start`, or `hear` with a TURN")
        return self._line[-1]

    def _hear(self, line: str) -> None:
        self._lookahead.hear(node := _parse(line))
        self._game = self._lookahead.game or self._game
        self._seats = int(node.attributes.get("seats", self._seats))
        if node.tag in _DECISIONS:
            self._line = [self._lookahead.state()]

    def _set_seats(self, text: str) -> None:
        self._game.check_seats(seats := _index(text, 10**6))
        self._seats, self._line = seats, []

    def _start(self, position: str) -> str:
        game: Any = self._game
        given = self._seats, self._chance.getrandbits(64), position or None
        if game.dialect == "board":
            self._line = [for_search(start_state(game, *given), 0)]
        else:
            self._line = [game.start(*given)]
        return str(self._state().position())

    def _play(self, move: str) -> str:
        state = self._state()
        if state.outcome():
            raise InputError("the game is over")
        later = after_move(state, move) if isinstance(state, BoardState) else state.after(move)
        self._line.append(later)
        return str(later.position())

    def _undo(self, _: str) -> None:
        if len(self._line) < 2:
            raise InputError("there is no `play` or `sample` to undo")
        self._line.pop()

    def _sample(self, _: str) -> str:
        state = self._state()
        can_sample = isinstance(state, BoardState | PartialState)
        self._line.append(state.sample(self._chance) if can_sample else state.copy())
        return str(self._state().position())

    def _outcome(self, _: str) -> str:
        """`none`, or each side's place. Places count from 1, and all are 0 in a draw."""
        if (outcome := self._state().outcome()) is None:
            return "none"
        places = {side: at + 1 for at, group in enumerate(outcome.places) for side in group}
        last = len(outcome.places) + 1 if outcome.places else 0
        return " ".join(str(places.get(side, last)) for side in range(max(self._sides()) + 1))

    def _sides(self) -> list[int]:
        return list(self._game.sides(self._seats))

    def _side(self, text: str) -> int:
        return _index(text, max(self._sides()) + 1)


def _parse(line: str) -> Node:
    try:
        return parse(line)
    except SyntaxError:
        raise InputError(f"'{excerpt(line)}' is not a whole message") from None


def _index(text: str, count: int) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 9 and int(text) < count):
        raise InputError(f"expected a number from 0 to {count - 1}, not '{excerpt(text)}'")
    return int(text)


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # A game may print.
    seed = os.environ.get("REFEREE_BOT_SEED")
    try:
        program = RulesProgram(Random(seed and f"look-ahead {seed}"))
    except LookaheadError as error:
        answers.write(f"error {' '.join(str(error).split())}\n".encode())
        sys.exit(1)
    answers.write(b"ready\n")
    for line in sys.stdin.buffer:
        answer = program.answer(line.decode(errors="replace"))
        answers.write(f"{answer}\n".encode(errors="replace"))

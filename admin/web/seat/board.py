"""A person's turn in a board game: one of the legal moves, or resignation."""

from collections.abc import Sequence
from functools import partial

from referee.admin.web.seat.prompt import Choice, Picker, Section
from referee.engine.board import BoardState
from referee.proxy.protocol.message import element


class BoardPicker(Picker):
    def __init__(self, state: BoardState) -> None:
        self._state = state

    def ask(self) -> Sequence[Section]:
        moves = [
            Choice(move, partial(self._say, "MOVE", move), note=self._state.explain(move))
            for move in self._state.moves()
        ]
        resign = Choice("Resign", partial(self._say, "RESIGN"), confirm="Resign this match?")
        return Section("Legal moves", moves), Section("", [resign])

    def _say(self, tag: str, text: str | None = None) -> str:
        self.finished = True
        return element(tag, text=text)

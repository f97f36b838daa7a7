"""A person's turn at a board game."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from referee.engine.board import BoardGame, BoardState
from referee.engine.foul import Foul
from referee.engine.kinds import UnlistedGame
from referee.engine.steps import explain_move, legal_moves, seat_view, try_move
from referee.proxy.protocol.framing import MAX_BYTES, parse_message
from referee.proxy.protocol.message import Message, element, make_message
from referee.proxy.protocol.picker import MenuItem, Picker, Section, TextBox
from referee.proxy.protocol.rules import TOO_LARGE


class BoardPicker(Picker):
    """It is done with the match's state once made, since a person may answer on another thread."""

    def __init__(
        self,
        game: BoardGame,
        state: BoardState,
        seat: int,
        seats: int,
        spare_state: Callable[[], BoardState],
    ) -> None:
        self._seat = seat
        self._moves = [
            MenuItem(
                move, partial(self._say, "MOVE", text=move), note=explain_move(state, seat, move)
            )
            for move in legal_moves(state, seat)
        ]
        if not self._moves:
            self._spare, example = spare_state(), ""
            if isinstance(game, UnlistedGame):
                example = game.random_move(seat_view(state, seat, seats), Random(0))
            self._box = TextBox(example)

    def ask(self) -> Sequence[Section]:
        if self._moves:
            return [Section("Legal moves", self._moves)]
        return [Section("Your move", [MenuItem("Play", self._typed, box=self._box)])]

    def resignation(self) -> Message:
        return self._say("RESIGN")

    def _typed(self) -> Message | None:
        """A slip of the hand is no foul: the person is told, and asked again."""
        data = element("MOVE", text=self._box.text.strip()).encode()
        try:
            if len(data) >= MAX_BYTES:
                raise TOO_LARGE.broken("That is too long for a move.")
            message = parse_message(data)
            try_move(self._spare, self._seat, message.node.attributes["text"])
        except Foul as foul:
            self._box.problem = foul.message
            return None
        self.finished = True
        return message

    def _say(self, tag: str, **attributes: str) -> Message:
        self.finished = True
        return make_message(tag, **attributes)

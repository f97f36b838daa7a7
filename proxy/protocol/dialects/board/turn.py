"""The messages and exchanges of a board game, and a person's turn at one."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from referee.engine.board import BoardGame, BoardState, play_as_mutant
from referee.engine.files.errors import RefereeError, excerpt
from referee.engine.files.units import TimeControl
from referee.engine.files.xml_file import Node
from referee.engine.foul import Kind, Rule
from referee.engine.game import GameSpec
from referee.engine.options import option_text
from referee.proxy.protocol.dialects.base import settings_xml
from referee.proxy.protocol.exchange import COMMON_GRAMMAR, TURN, Exchange, Notice, out_of_order
from referee.proxy.protocol.message import Message, attribute, element, escape, leaf, make_message
from referee.proxy.protocol.picker import MenuItem, Picker, Section

START = "start"
START_REFUSED = Rule("start-refused", Kind.CONTRACT, "answers START with FALSE")

GRAMMAR = {
    "MOVE": lambda node: attribute(leaf(node), "text").strip(),
    "RESIGN": lambda node: leaf(node).tag,
    **COMMON_GRAMMAR,
}


class Start(NamedTuple):
    game: GameSpec  # With every option, defaults too.
    seat: int
    seats: int
    position: str

    def xml(self) -> str:
        facts = {"seat": self.seat, "seats": self.seats, "position": self.position}
        return element("START", "".join(settings_xml(self.game)), game=self.game.name, **facts)


class MoveRequest(NamedTuple):
    position: str
    last: Sequence[str]
    time: TimeControl
    moves: Sequence[str] | None  # None for a bot that registered without them.

    def xml(self) -> str:
        position, last, time, moves = self
        listed = "" if moves is None else f' moves="{_listed(moves)}"'
        increment = "" if time.increment is None else f' increment="{time.increment:g}"'
        return (
            f'<TURN position="{escape(position)}" last="{escape(" ".join(last))}"'
            f' time="{round(time.seconds, 3):g}"{increment}{listed}/>'
        )


def _listed(moves: Sequence[str]) -> str:
    text = " ".join(moves)
    if moves and text.count(" ") >= len(moves):  # A bot would split it, and be called a cheat.
        spaced = next(move for move in moves if " " in move)
        raise RefereeError(f"the game lists a move with a space in it, '{excerpt(spaced)}'")
    return escape(text)


def start_notice(game: BoardGame, state: BoardState, seat: int, seats: int) -> Notice:
    options = tuple(
        (name, option_text(value))
        for name, value in game.settings.items()
        if value not in (None, "") and name != game.file_option
    )
    start = Start(GameSpec(game.name, options, game.spec.rules), seat, seats, state.view(seat))
    setup = [element("POSITION", text=state.position())]
    return Notice(seat, GRAMMAR, START, start, setup, START_REFUSED)


class BoardTurn(Exchange):
    moment = TURN
    move: str | None = None  # None until it is made, and after a resignation.

    def __init__(
        self,
        state: BoardState,
        seat: int,
        time: TimeControl,
        last: Sequence[str] = (),
        legal: bool = True,
        mutant: str | None = None,
    ) -> None:
        super().__init__(seat, GRAMMAR)
        self.state, self._mutant = state, mutant
        moves = tuple(state.moves()) if legal else None
        self.prompt = MoveRequest(state.view(seat), last, time, moves)

    def accept(self, node: Node, content: Any) -> None:
        if node.tag == "MOVE":
            if self._mutant:
                play_as_mutant(self.state, content, self._mutant)
            else:
                self.state.play(content)
            self.move = content
        elif node.tag != "RESIGN":
            raise out_of_order(node, '<MOVE text="…"/> or <RESIGN/>')
        self.done = True

    def setup(self) -> Sequence[str]:
        return [element("POSITION", text=self.state.position())]


class BoardPicker(Picker):
    def __init__(self, state: BoardState) -> None:
        self._state = state

    def ask(self) -> Sequence[Section]:
        moves = [
            MenuItem(move, partial(self._say, "MOVE", text=move), note=self._state.explain(move))
            for move in self._state.moves()
        ]
        resign = MenuItem("Resign", partial(self._say, "RESIGN"), confirm="Resign this match?")
        return Section("Legal moves", moves), Section("", [resign])

    def _say(self, tag: str, **attributes: str) -> Message:
        self.finished = True
        return make_message(tag, **attributes)

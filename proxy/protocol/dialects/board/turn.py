"""The messages and exchanges of a board game."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from referee.engine.files.errors import RefereeError, excerpt
from referee.engine.files.units import TimeControl
from referee.engine.files.xml_file import Node
from referee.engine.foul import Kind, Rule
from referee.engine.game import GameSpec
from referee.proxy.protocol.dialects.base import settings_xml
from referee.proxy.protocol.exchange import COMMON_GRAMMAR, TURN, Exchange, out_of_order
from referee.proxy.protocol.message import attribute, element, escape, leaf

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
    observation: str | None = None  # JSON.

    def xml(self) -> str:
        facts = self._asdict() | {"game": self.game.name}
        return element("START", "".join(settings_xml(self.game)), **facts)


class MoveRequest(NamedTuple):
    position: str
    last: Sequence[str]
    time: TimeControl
    moves: Sequence[str] | None  # None for a bot that registered without them.
    observation: str | None = None  # JSON.
    free_text: bool = False  # Whether moves may hold spaces, so that `last` cannot be split.

    def xml(self) -> str:
        position, last, time, moves, observation, free_text = self
        more = "" if time.increment is None else f' increment="{time.increment:g}"'
        if moves is not None:
            more += f' moves="{_listed(moves)}"'
        if free_text:
            more += f' last-json="{escape(json.dumps(last, ensure_ascii=False))}"'
        if observation is not None:
            more += f' observation="{escape(observation)}"'
        return (
            f'<TURN position="{escape(position)}" last="{escape(" ".join(last))}"'
            f' time="{round(time.seconds, 3):g}"{more}/>'
        )


def _listed(moves: Sequence[str]) -> str:
    text = " ".join(moves)
    if moves and text.count(" ") >= len(moves):  # A bot would split it, and be called a cheat.
        spaced = next(move for move in moves if " " in move)
        raise RefereeError(f"the game lists a move with a space in it, '{excerpt(spaced)}'")
    return escape(text)


class BoardTurn(Exchange):
    """`judge` is given the seat and its move, and raises any foul. `setup` is given the seat."""

    moment = TURN
    move = ""

    def __init__(
        self,
        seat: int,
        prompt: MoveRequest,
        judge: Callable[[int, str], None],
        setup: Callable[[int], Sequence[str]],
    ) -> None:
        super().__init__(seat, GRAMMAR)
        self.prompt, self.judge, self._setup = prompt, judge, setup

    def accept(self, node: Node, content: Any) -> None:
        if node.tag == "MOVE":
            self.judge(self.seat, content)
            self.move = content
        elif node.tag == "RESIGN":
            self.resigned = True
        else:
            raise out_of_order(node, '<MOVE text="…"/> or <RESIGN/>')
        self.done = True

    def setup(self) -> Sequence[str]:
        return self._setup(self.seat)

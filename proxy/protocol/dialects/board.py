"""The board dialect: START, then one TURN and one MOVE for each ply."""

from collections.abc import Iterator, Sequence
from typing import Any

from referee.engine.board import BoardGame, BoardState, play_faultily
from referee.engine.edge_cases import edge_case_position
from referee.engine.files.errors import InputError, RefereeError, excerpt
from referee.engine.files.units import TimeControl
from referee.engine.files.xml_file import Node
from referee.engine.foul import Kind, Rule
from referee.engine.seeds import Choose
from referee.proxy.protocol.dialects.base import (
    CaseBody,
    Dialect,
    Field,
    Scene,
    Table,
    settings_xml,
)
from referee.proxy.protocol.exchange import (
    COMMON_GRAMMAR,
    TURN,
    Exchange,
    Grammar,
    Notice,
    Registration,
    out_of_order,
)
from referee.proxy.protocol.message import Misfit, attribute, element, escape, leaf

START = "start"
START_REFUSED = Rule("start-refused", Kind.CONTRACT, "answers START with FALSE")

_GRAMMAR: Grammar = {
    "MOVE": lambda node: attribute(leaf(node), "text").strip(),
    "RESIGN": lambda node: leaf(node).tag,
    **COMMON_GRAMMAR,
}


class BoardTurn(Exchange):
    moment = TURN
    move: str | None = None  # None until it is made, and after a resignation.

    def __init__(
        self,
        state: BoardState,
        time: TimeControl,
        last: Sequence[str],
        legal: bool,
        fault: str | None,
    ) -> None:
        super().__init__(state.to_move(), _GRAMMAR)
        self.state, self._fault = state, fault
        moves = f' moves="{_listed(state.moves())}"' if legal else ""
        increment = "" if time.increment is None else f' increment="{time.increment:g}"'
        self.prompt = (
            f'<TURN position="{escape(state.view(self.seat))}" last="{escape(" ".join(last))}"'
            f' time="{round(time.seconds, 3):g}"{increment}{moves}/>'
        )

    def accept(self, node: Node, content: Any) -> None:
        if node.tag == "MOVE":
            if self._fault:
                play_faultily(self.state, content, self._fault)
            else:
                self.state.play(content)
            self.move = content
        elif node.tag != "RESIGN":
            raise out_of_order(node, '<MOVE text="…"/> or <RESIGN/>')
        self.done = True

    def setup(self) -> Sequence[str]:
        return [element("POSITION", text=self.state.position())]


def _listed(moves: Sequence[str]) -> str:
    text = " ".join(moves)
    if moves and text.count(" ") >= len(moves):  # A bot would split it, and be called a cheat.
        spaced = next(move for move in moves if " " in move)
        raise RefereeError(f"the game lists a move with a space in it, '{excerpt(spaced)}'")
    return escape(text)


def _start(game: BoardGame, state: BoardState, seat: int, seats: int) -> Notice:
    settings = "".join(settings_xml(game, every_option=True))
    view = state.view(seat)
    prompt = element("START", settings, game=game.name, seat=seat, seats=seats, position=view)
    setup = [element("POSITION", text=state.position())]
    return Notice(seat, _GRAMMAR, START, prompt, setup, START_REFUSED)


class BoardTable(Table):
    state: BoardState

    def __init__(self, game: BoardGame, state: BoardState, seats: int) -> None:
        self.state, self._public = state, not game.hidden
        self._due = [_start(game, state, seat, seats) for seat in range(seats)]
        self._moves: list[tuple[int, str]] = []
        self._told = [0] * seats

    def notices(self) -> Sequence[Exchange]:
        due, self._due = self._due, []
        return due

    def turn(self, time: TimeControl, registration: Registration) -> BoardTurn:
        seat = self.state.to_move()
        news = self._moves[self._told[seat] :]
        self._told[seat] = len(self._moves)
        last = [move for mover, move in news if self._public or mover == seat]
        return BoardTurn(self.state, time, last, registration.legal, None)

    def commit(self, turn: Exchange) -> bool:
        assert isinstance(turn, BoardTurn)
        if turn.move is not None:
            self._moves.append((turn.seat, turn.move))
        return turn.move is not None

    def last_turn(self) -> str:
        return self._moves[-1][1]

    def events(self) -> Sequence[str]:
        seat, move = self._moves[-1]
        return [element("EVENT", type="move", seat=seat, text=move if self._public else None)]


class BoardScene(Scene):
    def __init__(self, game: BoardGame, seats: int, position: Node | None) -> None:
        self._game, self._seats = game, seats
        self._state = self.read_position(position)

    def read_position(self, node: Node | None) -> BoardState:
        if node is None:
            return self._game.start(self._seats, 0)
        try:
            return self._game.start(self._seats, 0, attribute(leaf(node, "POSITION"), "text"))
        except InputError as error:
            raise Misfit(node, error.message) from None

    def exchanges(self, seconds: float, fault: str | None = None) -> Iterator[Exchange]:
        state = self._state.copy()
        while True:
            turn = BoardTurn(state, TimeControl(seconds, None), (), True, fault)
            yield turn
            if turn.move is None or state.outcome():
                return

    def lead_in(self) -> Exchange:
        return _start(self._game, self._state, self._state.to_move(), self._seats)

    def notice(self, moment: str) -> Exchange:
        return self.lead_in()

    def unplayable(self) -> str | None:
        return "the game is over in this position" if self._state.outcome() else None

    def results(self, turn: Exchange) -> Sequence[Field]:
        assert isinstance(turn, BoardTurn)
        return [Field("position", turn.state.position())]

    def answer(self, turn: Exchange) -> Sequence[Field]:
        assert isinstance(turn, BoardTurn)
        return [Field("move", "(resigns)" if turn.move is None else turn.move)]

    def for_tester(self) -> Sequence[str]:
        return [element("POSITION", text=self._state.position())]


class BoardDialect(Dialect):
    game: BoardGame
    grammar = _GRAMMAR
    rules = (START_REFUSED,)
    moments = (START,)
    result_tags = ("POSITION",)
    result_count = 1

    def table(self, seats: int, seed: int, position: str | None) -> BoardTable:
        return BoardTable(self.game, self.game.start(seats, seed, position), seats)

    def edge_case_setup(self, choose: Choose, position: str | None) -> Sequence[str]:
        return [element("POSITION", text=edge_case_position(self.game, choose, position))]

    def read_case(self, root: Node, body: Sequence[Node], moment: str) -> CaseBody:
        seats = root.attributes.get("seats", str(self.game.seats[0])).strip()
        if seats not in map(str, self.game.seats):
            raise Misfit(root, f"{self.game.name} is not a game for '{excerpt(seats)}' seats")
        position = body[0] if body and body[0].tag == "POSITION" else None
        scene, rest = BoardScene(self.game, int(seats), position), body[bool(position) :]
        if root.tag == "ESAC":
            if len(rest) < 2:
                raise Misfit(root, "expected a <MOVE>, then the <POSITION> that it leads to")
            return CaseBody(scene, rest[:-1], self.read_results(scene, rest[-1:]))
        if root.tag != "CASE":
            return CaseBody(scene, rest)
        if len(rest) != 1:
            raise Misfit(root, "expected a <POSITION>, then one <MOVE> or <LEGAL/>")
        if leaf(rest[0], "MOVE", "LEGAL").tag == "LEGAL":
            return CaseBody(scene, ())
        return CaseBody(scene, (), [Field("move", _GRAMMAR["MOVE"](rest[0]))])

    def read_results(self, scene: Scene, nodes: Sequence[Node]) -> Sequence[Field]:
        assert isinstance(scene, BoardScene)
        return [Field("position", scene.read_position(nodes[0]).position())]

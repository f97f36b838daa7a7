"""A board game as a match and as a test case."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import ClassVar, NamedTuple

from referee.engine.board import BoardGame, BoardState
from referee.engine.edge_cases import edge_case_position
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.units import TimeControl
from referee.engine.files.xml_file import Node
from referee.engine.game import GameSpec
from referee.engine.picture import MoveNote
from referee.engine.seeds import Choose
from referee.proxy.protocol.dialects.base import CaseBody, Dialect, ResultField, Session, Setup
from referee.proxy.protocol.dialects.board.turn import (
    GRAMMAR,
    START,
    START_REFUSED,
    BoardPicker,
    BoardTurn,
    MoveRequest,
    Start,
    start_notice,
)
from referee.proxy.protocol.exchange import Exchange, Registration
from referee.proxy.protocol.message import Misfit, attribute, element, leaf
from referee.proxy.protocol.outbound import News, Outbound


class BoardPly(NamedTuple):
    seat: int
    move: str
    secret: bool

    def words(self) -> str:
        return self.move

    def news(self) -> Sequence[Outbound]:
        return [News("move", {"seat": self.seat, "text": None if self.secret else self.move})]


class BoardSession(Session):
    state: BoardState

    def __init__(self, game: BoardGame, state: BoardState, seats: int) -> None:
        self._game, self.state, self.secret_moves = game, state, game.hidden
        self._due = [start_notice(game, state, seat, seats) for seat in range(seats)]
        self._untold: list[list[str]] = [[] for _ in range(seats)]  # Moves, by seat.

    def turn(self, seat: int, time: TimeControl, registration: Registration) -> BoardTurn:
        last, self._untold[seat] = self._untold[seat], []
        return BoardTurn(self.state, seat, time, last, registration.legal)

    def commit(self, turn: Exchange) -> BoardPly | None:
        assert isinstance(turn, BoardTurn)
        if turn.move is None:
            return None
        for seat in (turn.seat,) if self.secret_moves else range(len(self._untold)):
            self._untold[seat].append(turn.move)
        return BoardPly(turn.seat, turn.move, self.secret_moves)

    def picker(self, seat: int) -> BoardPicker:
        return BoardPicker(self.state)

    def unfit_for_people(self) -> str | None:
        if self.state.moves() or self.state.outcome():
            return None
        return f"a person picks among the legal moves, and {self._game.name} lists none"

    def view(self, seat: int) -> str:
        return self.state.view(seat)

    def explainer(self) -> Callable[[str], MoveNote]:
        return self.state.copy().explain


class BoardSetup(Setup):
    def __init__(self, game: BoardGame, seats: int, position: Node | None) -> None:
        self._game, self._seats = game, seats
        self._state = self._read_position(position)

    def _read_position(self, node: Node | None) -> BoardState:
        if node is None:
            return self._game.start(self._seats, 0)
        try:
            return self._game.start(self._seats, 0, attribute(leaf(node, "POSITION"), "text"))
        except InputError as error:
            raise Misfit(node, error.message) from None

    def exchanges(self, seconds: float, mutant: str | None = None) -> Iterator[Exchange]:
        state = self._state.copy()
        while True:
            turn = BoardTurn(state, state.to_move(), TimeControl(seconds, None), mutant=mutant)
            yield turn
            if turn.move is None or state.outcome():
                return

    def lead_in(self) -> Exchange:
        return start_notice(self._game, self._state, self._state.to_move(), self._seats)

    def notice(self, moment: str) -> Exchange:
        return self.lead_in()

    def unplayable(self) -> str | None:
        return "the game is over in this position" if self._state.outcome() else None

    def results(self, turn: Exchange) -> Sequence[ResultField]:
        assert isinstance(turn, BoardTurn)
        return [ResultField("position", turn.state.position())]

    def read_results(self, nodes: Sequence[Node]) -> Sequence[ResultField]:
        return [ResultField("position", self._read_position(nodes[0]).position())]

    def answer(self, turn: Exchange) -> Sequence[ResultField]:
        assert isinstance(turn, BoardTurn)
        return [ResultField("move", "(resigns)" if turn.move is None else turn.move)]

    def for_tester(self) -> Sequence[str]:
        return [element("POSITION", text=self._state.position())]


class BoardDialect(Dialect):
    game: BoardGame
    grammar = GRAMMAR
    rules = (START_REFUSED,)
    moments = (START,)
    result_tags = setup_tags = ("POSITION",)
    result_count = 1
    move_tag = "MOVE"
    kit_function = "choose_move"
    meaningful: ClassVar = {**Dialect.meaningful, "MOVE": {"text": str.strip}}

    def session(self, seats: int, seed: int, position: str | None) -> BoardSession:
        return BoardSession(self.game, self.game.start(seats, seed, position), seats)

    def briefing(self) -> GameSpec:
        return self.game.spec

    def phrases(self, sent: Outbound) -> Iterable[str]:
        match sent:
            case Start(game, _, _, position):
                return game.name, position, *chain(*game.options)
            case MoveRequest(position, last, _, moves):
                return position, " ".join(last), " ".join(moves or ())
        return ()

    def edge_case_setup(self, choose: Choose, position: str | None) -> Sequence[str]:
        return [element("POSITION", text=edge_case_position(self.game, choose, position))]

    def read_case(self, root: Node, body: Sequence[Node], moment: str) -> CaseBody:
        seats = root.attributes.get("seats", str(self.game.seats[0])).strip()
        if seats not in map(str, self.game.seats):
            raise Misfit(root, f"{self.game.name} is not a game for '{excerpt(seats)}' seats")
        position = body[0] if body and body[0].tag == "POSITION" else None
        setup, rest = BoardSetup(self.game, int(seats), position), body[bool(position) :]
        if root.tag == "ESAC":
            if len(rest) < 2:
                raise Misfit(root, "expected a <MOVE>, then the <POSITION> that it leads to")
            return CaseBody(setup, rest[:-1], setup.read_results(rest[-1:]))
        if root.tag != "CASE":
            return CaseBody(setup, rest)
        if len(rest) != 1:
            raise Misfit(root, "expected a <POSITION>, then one <MOVE> or <LEGAL/>")
        if leaf(rest[0], "MOVE", "LEGAL").tag == "LEGAL":
            return CaseBody(setup, ())
        return CaseBody(setup, (), [ResultField("move", GRAMMAR["MOVE"](rest[0]))])


DIALECT = BoardDialect

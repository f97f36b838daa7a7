"""The set-up of a board game's test case."""

from collections.abc import Iterator, Sequence
from functools import partial

from referee.engine.board import BoardGame, counts_for_mutant
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.units import TimeControl
from referee.engine.files.xml_file import Node
from referee.engine.foul import Foul
from referee.engine.kinds import SimultaneousState
from referee.engine.situation import Played, Situation
from referee.engine.steps import is_writable
from referee.proxy.protocol.dialects.base import CaseBody, ResultField, Setup
from referee.proxy.protocol.dialects.board.session import BoardSession
from referee.proxy.protocol.dialects.board.situation_xml import (
    HISTORY,
    POSITION,
    read_situation,
    situation_xml,
)
from referee.proxy.protocol.dialects.board.turn import GRAMMAR, BoardTurn
from referee.proxy.protocol.exchange import TURN, Exchange, Registration
from referee.proxy.protocol.message import Misfit, attribute, leaf


class BoardSetup(Setup):
    def __init__(self, game: BoardGame, seats: int, node: Node | None, moment: str) -> None:
        self._game, self._seats, self._node = game, seats, node
        self._situation = Situation() if node is None else read_situation(node)
        self._session = self._set_up()  # That of the latest call to `exchanges`.
        self._is_over = bool(self._session.state.outcome())
        movers, seat = self._session.to_move(), self._situation.seat
        self._seat = next(iter(movers), 0) if seat is None else seat
        if node and seat is not None:
            if seat not in range(seats):
                raise Misfit(node, f"there is no seat {seat} among {seats}")
            if moment == TURN and seat not in movers and not self._is_over:
                raise Misfit(node, f"seat {seat} is not to move here")

    def _set_up(self) -> BoardSession:
        position, seed, played, _ = self._situation
        try:
            session = BoardSession(self._game, self._seats, seed or 0, position)
        except InputError as error:
            if self._node is None:
                raise
            raise Misfit(self._node, error.message) from None
        if self._node:
            _follow_history(session, self._game.sides(self._seats), played, self._node)
        return session

    def exchanges(self, seconds: float, mutant: str | None = None) -> Iterator[Exchange]:
        """In a simultaneous step the case's own seat is asked first, and the others in order."""
        self._session = session = self._set_up()
        seats = [self._seat, *(seat for seat in session.to_move() if seat != self._seat)]
        while True:
            judge = partial(self._judge, dict[int, str](), len(seats), mutant)
            for seat in seats:
                turn = session.turn(seat, TimeControl(seconds), Registration())
                turn.judge = judge
                yield turn
                if turn.resigned:
                    return
            if session.state.outcome() or not (seats := list(session.to_move())):
                return

    def _judge(
        self, step: dict[int, str], size: int, mutant: str | None, seat: int, move: str
    ) -> None:
        state = self._session.state
        if not isinstance(state, SimultaneousState):
            counts_for_mutant(mutant, lambda kept: (state if kept else state.copy()).play(move))
        elif counts_for_mutant(mutant, lambda _: state.check_move(seat, move)):
            step[seat] = move
            if len(step) == size:
                state.play_step(dict(sorted(step.items())))

    def lead_in(self) -> Exchange:
        """After a history, the bot is told the start, and then the moves since as `last`."""
        return self._set_up().notices()[self._seat]

    def notice(self, moment: str) -> Exchange:
        return self.lead_in()

    def unplayable(self) -> str | None:
        return "the game is over in this position" if self._is_over else None

    def results(self, turn: Exchange) -> Sequence[ResultField]:
        return [ResultField("position", self._session.state.position())]

    def read_results(self, nodes: Sequence[Node]) -> Sequence[ResultField]:
        text = attribute(leaf(nodes[0], POSITION), "text")
        try:
            if is_writable(self._session.state):
                text = self._game.start(self._seats, 0, text).position()
        except InputError as error:
            raise Misfit(nodes[0], error.message) from None
        return [ResultField("position", text)]

    def answer(self, turn: Exchange) -> Sequence[ResultField]:
        assert isinstance(turn, BoardTurn)
        return [ResultField("move", turn.move)]

    def for_tester(self) -> Sequence[str]:
        situation, state = self._situation, self._set_up().state
        if situation.seed is None and is_writable(state):
            situation = situation._replace(position=state.position())
        elif situation.seed is None:
            situation = situation._replace(seed=0)
        return [situation_xml(situation)]


def _follow_history(
    session: BoardSession, sides: Sequence[int], played: Sequence[Played], history: Node
) -> None:
    """A student may have written it, so the game is asked only what a match would ask."""
    step: dict[int, str] = {}
    staying = set(range(len(sides)))
    for entry, node in zip(played, history.children, strict=True):
        seat, state = entry.seat, session.state
        if entry.move is None:
            others = {sides[other] for other in staying - {seat} if not state.is_out(other)}
            if step or seat not in staying or len(others) < 2 or state.is_out(seat):
                raise Misfit(node, f"seat {seat} cannot be removed here")
            staying.remove(seat)
        elif state.outcome():
            raise Misfit(node, "the game is over by here")
        elif seat in step or seat not in session.to_move():
            raise Misfit(node, f"seat {seat} is not to move here")
        try:
            session.follow(entry, step)
        except Foul as foul:
            raise Misfit(node, f"the history has a foul in it: {foul.message}") from None
    if step:
        raise Misfit(history, "the history stops in the middle of a step")


def read_case(game: BoardGame, root: Node, body: Sequence[Node], moment: str) -> CaseBody:
    seats = root.attributes.get("seats", str(game.seats[0])).strip()
    if seats not in map(str, game.seats):
        raise Misfit(root, f"{game.name} is not a game for '{excerpt(seats)}' seats")
    first = body[0] if body and body[0].tag in (POSITION, HISTORY) else None
    setup, rest = BoardSetup(game, int(seats), first, moment), body[bool(first) :]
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

"""The parts of the board dialect, put together."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, ClassVar

from referee.engine.board import BoardGame
from referee.engine.edge_cases import edge_case
from referee.engine.files.xml_file import Node
from referee.engine.kinds import UnlistedGame
from referee.engine.seeds import Choose
from referee.proxy.protocol.dialects.base import CaseBody, Dialect
from referee.proxy.protocol.dialects.board import situation_xml
from referee.proxy.protocol.dialects.board.cases import read_case
from referee.proxy.protocol.dialects.board.session import BoardSession
from referee.proxy.protocol.dialects.board.turn import (
    GRAMMAR,
    START,
    START_REFUSED,
    MoveRequest,
    Start,
)
from referee.proxy.protocol.outbound import Outbound


class BoardDialect(Dialect):
    game: BoardGame
    grammar = GRAMMAR
    rules = (START_REFUSED,)
    moments = (START,)
    result_tags = (situation_xml.POSITION,)
    result_count = 1
    setup_tags = situation_xml.TAGS
    move_tag = "MOVE"
    kit_function = "choose_move"
    meaningful: ClassVar = {**Dialect.meaningful, "MOVE": {"text": str.strip}}

    def session(self, seats: int, seed: int, position: str | None) -> BoardSession:
        return BoardSession(self.game, seats, seed, position)

    def briefing(self) -> Any:
        return self.game.spec, isinstance(self.game, UnlistedGame)

    def phrases(self, sent: Outbound) -> Iterable[str]:
        match sent:
            case Start(game, _, _, position):
                return game.name, position, *chain(*game.options)
            case MoveRequest(position, last, _, moves):
                return position, " ".join(last), " ".join(moves or ())
        return ()

    def edge_case_setup(self, choose: Choose, position: str | None) -> Sequence[str]:
        return [situation_xml.situation_xml(edge_case(self.game, choose, position))]

    def read_case(self, root: Node, body: Sequence[Node], moment: str) -> CaseBody:
        return read_case(self.game, root, body, moment)


DIALECT = BoardDialect

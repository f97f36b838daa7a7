"""A variant, compiled: everything about a game that stays the same from move to move."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.engine.games.chess.model.geometry import Board
from referee.engine.games.chess.model.men import (
    EMPTY,
    FIRST_MAN,
    HOLE,
    NO_CELL,
    ROW_END,
    Codes,
    Man,
    PieceType,
)
from referee.engine.games.chess.model.patterns import Region


class Side(NamedTuple):
    name: str
    letter: str
    facing: int  # In degrees, clockwise from north.


class Castling(NamedTuple):
    king: str
    rook: str
    files: tuple[int, int]  # Where the king lands, towards the first file and towards the last.
    free: bool  # As in Chess960: from any files, and written as king to rook.


class Need(NamedTuple):
    """A side loses when it has `leaving` of these men, or fewer."""

    codes: tuple[int, ...]
    leaving: int
    reason: str


class Race(NamedTuple):
    """A side wins with one of these men in the region, or with `every` one of them."""

    codes: tuple[tuple[int, ...], ...]  # By side.
    region: Region
    every: bool
    reply: bool  # Whether the second side may draw by arriving on the very next move.


class TurnRules(NamedTuple):
    moves: int = 1
    opening: int = 1
    shared: int = 0  # The code of the neutral piece that is moved after every move, or 0.
    seats_per_side: int = 1
    must_capture: bool = False


class Endings(NamedTuple):
    check: bool  # Whether a royal piece may not be left attacked.
    checks_forbidden: bool
    needs: Sequence[Sequence[Need]]  # By side.
    races: Sequence[Race]
    stalemate: str  # What having no move means: `draw`, `loss`, `win` or `skip`.
    repetition: int  # 0 turns this draw off, and the next.
    quiet_plies: int
    dead_material: tuple[str, str] | None  # The letters of the knight and the bishop.


class Lettering:
    """How the men are numbered, and how a position spells them."""

    def __init__(self, board: Board, sides: Sequence[Side], neutral: dict[str, bool]) -> None:
        self.board, self.sides = board, sides
        self.owned = [letter for letter in neutral if not neutral[letter]]
        nobody = len(sides)
        pairs = [
            (letter, side)
            for letter, is_neutral in neutral.items()
            for side in ([nobody] if is_neutral else range(nobody))
        ]
        self.codes: Codes = {pair: code for code, pair in enumerate(pairs, FIRST_MAN)}
        self.symbols = {EMPTY: ".", HOLE: "*", ROW_END: "/", NO_CELL: ""}
        self.symbols |= {code: self._symbol(*pair) for pair, code in self.codes.items()}
        self.by_symbol = {self.symbols[code]: code for code in self.codes.values()}
        self.runs = [("." * run, str(run)) for run in range(max(map(len, board.rows)), 0, -1)]

    def _symbol(self, letter: str, side: int) -> str:
        if side == len(self.sides):
            return letter
        if len(self.sides) == 2:
            return letter.lower() if side else letter
        return self.sides[side].letter + letter


class Variant:
    def __init__(
        self,
        lettering: Lettering,
        kinds: dict[str, PieceType],
        men: Sequence[Man],
        castling: Castling | None,
        turn: TurnRules,
        endings: Endings,
    ) -> None:
        self.lettering, self.kinds, self.castling = lettering, kinds, castling
        self.turn, self.endings = turn, endings
        self.board, self.sides, self.codes = lettering.board, lettering.sides, lettering.codes
        self.men = {man.code: man for man in men}
        self.royals = [
            [man.code for man in men if man.side == side and man.kind.royal]
            for side in range(len(self.sides))
        ]
        self.passers = [
            [man for man in men if man.side == side and man.passers]
            for side in range(len(self.sides))
        ]
        # Whether pins and checks cannot be read off the lanes, so that each move must be tried.
        self.tries_every_move = endings.checks_forbidden or any(man.indirect for man in men)
        # Whether more can follow from a move than the next side's turn.
        self.needs_settling = bool(
            len(self.sides) > 2
            or any(endings.needs)
            or endings.races
            or endings.stalemate == "skip"
        )
        self.start_cells = b""  # Both are set once the start position has been read.
        self.start_castling = 0

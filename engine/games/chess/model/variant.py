"""A variant, compiled: everything about a game that stays the same from move to move."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.engine.games.chess.model.geometry import Board, Region
from referee.engine.games.chess.model.men import BLANKS, FIRST_MAN, Codes, Man, PieceType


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

    codes: Sequence[Sequence[int]]  # By side.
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
    dead_material: Sequence[str]  # The letters of the knight and the bishop, or none.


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
        self.symbols = BLANKS | {code: self._symbol(*pair) for pair, code in self.codes.items()}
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
        armies = [[man for man in men if man.side == side] for side in range(len(self.sides))]
        self.royals = [[man.code for man in army if man.kind.royal] for army in armies]
        self.passers = [[man for man in army if man.passers] for army in armies]
        # The codes of the men of which one is enough to keep the material alive.
        self.mating = [
            man.code
            for man in men
            if not (man.kind.royal or man.kind.neutral or man.kind.letter in endings.dead_material)
        ]
        # By side, the codes of the two men that castle.
        self.kings = [self.codes[castling.king, side] for side in (0, 1) if castling]
        self.rooks = [self.codes[castling.rook, side] for side in (0, 1) if castling]
        # Whether pins and checks cannot be read off the lanes, so that each move must be tried.
        self.tries_every_move = endings.checks_forbidden or any(man.indirect for man in men)
        # Whether a man that no pin or check restrains may make any of its plain moves.
        self.has_free_men = not (self.tries_every_move or turn.shared or turn.must_capture)
        # Whether more can follow from a move than the next side's turn.
        skips = endings.stalemate == "skip"
        self.needs_settling = len(armies) > 2 or any(endings.needs) or bool(endings.races) or skips
        self.start_cells = b""  # Both are set once the start position has been read.
        self.start_castling = 0

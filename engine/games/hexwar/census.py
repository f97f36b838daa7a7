"""What scenario triggers see of a match."""

import re
from collections import Counter
from collections.abc import Mapping

from referee.engine.census import Place, TrackedCensus, Unit, Vocabulary
from referee.engine.games.hexwar.grid import NEIGHBOURS, PLACES
from referee.engine.games.hexwar.movegen.compiler import Actor
from referee.engine.games.hexwar.movegen.paths import Path
from referee.engine.games.hexwar.notation import Move
from referee.engine.games.hexwar.pieces import CASTLE, EMPTY, TOWER, Board, Holding, PieceType
from referee.engine.games.hexwar.rule_file.rulebook import Rulebook
from referee.engine.games.hexwar.rule_file.vectors import LAND, lands

_HIT_POINTS = "hit-points"


def vocabulary(book: Rulebook) -> Vocabulary:
    owned = [kind for kind in book.contents.kinds.values() if kind.letter not in (EMPTY, TOWER)]
    return Vocabulary(
        units=list({_word(kind): 0 for kind in owned if not _is_building(book, kind)}),
        buildings=list({_word(kind): 0 for kind in owned if _is_building(book, kind)}),
        landmarks=[_word(book.contents.kinds[TOWER])],
        resources=[_HIT_POINTS],
        neighbours={
            place: [PLACES[cell] for cell in around if cell is not None]
            for place, around in zip(PLACES, NEIGHBOURS, strict=True)
        },
        rescues=True,
    )


def _word(kind: PieceType) -> str:
    return re.sub(r"\W+", "-", kind.name.lower()).strip("-") or kind.letter.lower()


def _is_building(book: Rulebook, kind: PieceType) -> bool:
    """A building is a piece that no vector takes anywhere."""
    return not any(action.vector.lands() for action in book.actions[kind.letter])


class HexwarCensus(TrackedCensus):
    """Kept up to date move by move, so that triggers read it at no cost."""

    def __init__(self, book: Rulebook, board: Board) -> None:
        self._contents = book.contents
        kinds = book.contents.kinds.values()
        self._words = {kind: _word(kind) for kind in kinds}
        self._buildings = {kind for kind in kinds if _is_building(book, kind)}
        self._board: dict[Place, Unit] = {}
        self._units, self._kills, self._deaths = (
            (Counter[str](), Counter[str]()) for _ in range(3)
        )
        self._castle_points = [0, 0]
        for cell, content in enumerate(board):
            self._replace(cell, book.contents[EMPTY], book.contents[content], placed=False)

    def board(self) -> Mapping[Place, Unit]:
        return self._board

    def units(self, side: int) -> Mapping[str, int]:
        return self._units[side]

    def resource(self, side: int, name: str) -> int:
        return self._castle_points[side] if name == _HIT_POINTS else 0

    def score(self, side: int) -> int:
        return sum(self._kills[side].values())

    def kills(self, side: int) -> Mapping[str, int]:
        return self._kills[side]

    def deaths(self, side: int) -> Mapping[str, int]:
        return self._deaths[side]

    def record_step(self, board: Board, move: Move) -> bool:
        """Counts the move if it only takes a piece to an empty cell, which needs no path."""
        if len(move.changes) != 2:
            return False
        first, second = move.changes
        left, (target, arrived) = (first, second) if first[0] == move.origin else (second, first)
        if (left, board[target], arrived) != ((move.origin, EMPTY), EMPTY, board[move.origin]):
            return False
        start, end = PLACES[move.origin], PLACES[target]
        unit = self._board[end] = self._board.pop(start)
        self.note_change((unit.kind, start, end))
        return True

    def record(self, board: Board, path: Path, mover: int) -> None:
        """Counts a move that is about to be made on `board`."""
        self.note_change()
        board = board.copy()
        actor = Actor(self._contents, board[path.origin], mover)
        uses = ((path.origin, path.action.vector.origin_use), *path.uses)
        lives_on = any(lands(use) for _, use in uses)
        for cell, use in uses:
            old = self._contents[board[cell]]
            board[cell] = actor.effect(use, board[cell])
            new = self._contents[board[cell]]
            self._replace(cell, old, new, placed=lands(use))
            gone = use.startswith(LAND) or new.side is None
            if gone and old.side is not None and not (cell == path.origin and lives_on):
                self._deaths[old.side][self._words[old.kind]] += 1
                if old.side != mover or cell == path.origin:  # Hitting a friend is nobody's kill.
                    self._kills[1 - old.side][self._words[old.kind]] += 1

    def _replace(self, cell: int, old: Holding, new: Holding, placed: bool) -> None:
        for (kind, side, left), sign in ((old, -1), (new, 1)):
            if side is not None:
                self._units[side][self._words[kind]] += sign
                self._castle_points[side] += sign * left * (kind.letter == CASTLE)
        if new.kind.letter == EMPTY:
            self._board.pop(PLACES[cell], None)
        elif (new.kind, new.side) != (old.kind, old.side):
            rescued = placed and new.side is not None and new.kind in self._buildings
            self._board[PLACES[cell]] = Unit(self._words[new.kind], new.side, rescued)

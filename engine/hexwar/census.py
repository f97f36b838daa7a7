"""What scenario triggers see of a match."""

import re
from collections import Counter
from collections.abc import Mapping

from engine.census import Census, Place, Unit, Vocabulary
from engine.hexwar.compiler import Actor
from engine.hexwar.grid import NEIGHBOURS, PLACES
from engine.hexwar.paths import Path
from engine.hexwar.pieces import CASTLE, EMPTY, TOWER, Board, Kind
from engine.hexwar.rulebook import Rulebook
from engine.hexwar.vectors import LAND, lands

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


def _word(kind: Kind) -> str:
    return re.sub(r"\W+", "-", kind.name.lower()).strip("-") or kind.letter.lower()


def _is_building(book: Rulebook, kind: Kind) -> bool:
    """A building is a piece that no vector takes anywhere."""
    actions = book.actions[kind.letter]
    return not any(lands(cell.use) for action in actions for cell in action.vector.cells())


class Tallies(Census):
    def __init__(self, book: Rulebook, board: Board) -> None:
        self._book, self._board = book, board  # The state changes this list in place.
        self._words = {letter: _word(kind) for letter, kind in book.contents.kinds.items()}
        self._kills: tuple[Counter[str], ...] = (Counter(), Counter())
        self._deaths: tuple[Counter[str], ...] = (Counter(), Counter())
        self._built: set[int] = set()  # The cells of buildings made during the match.

    def board(self) -> Mapping[Place, Unit]:
        units = {}
        for cell, content in enumerate(self._board):
            if content != EMPTY:
                kind, side, _ = self._book.contents[content]
                units[PLACES[cell]] = Unit(self._words[kind.letter], side, cell in self._built)
        return units

    def resource(self, side: int, name: str) -> int:
        if name != _HIT_POINTS:
            return 0
        held = (self._book.contents[content] for content in self._board)
        return sum(left for kind, owner, left in held if (kind.letter, owner) == (CASTLE, side))

    def score(self, side: int) -> int:
        return self._kills[side].total()

    def kills(self, side: int) -> Mapping[str, int]:
        return self._kills[side]

    def deaths(self, side: int) -> Mapping[str, int]:
        return self._deaths[side]

    def record(self, path: Path, mover: int) -> None:
        """Counts a move that is about to be made."""
        contents, board = self._book.contents, self._board.copy()
        actor = Actor(contents, board[path.origin], mover)
        uses = ((path.origin, path.action.vector.origin_use), *path.uses)
        goes_on = any(lands(use) for _, use in uses)
        for cell, use in uses:
            old = contents[board[cell]]
            board[cell] = actor.effect(use, board[cell])
            new = contents[board[cell]]
            gone = use.startswith(LAND) or new.side is None
            if gone and old.side is not None and not (cell == path.origin and goes_on):
                self._deaths[old.side][self._words[old.kind.letter]] += 1
                if old.side != mover or cell == path.origin:  # Hitting a friend is nobody's kill.
                    self._kills[1 - old.side][self._words[old.kind.letter]] += 1
            if (new.kind, new.side) != (old.kind, old.side):
                self._built.discard(cell)
                if lands(use) and new.side is not None and _is_building(self._book, new.kind):
                    self._built.add(cell)

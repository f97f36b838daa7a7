"""Parses a vector, the text that says one way for a piece to act."""

import re
from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.games.hexwar.grid import CELLS, PLACES
from referee.engine.games.hexwar.pieces import EMPTY, TOWER, Contents
from referee.engine.games.hexwar.rule_file.names import DIRECTION, ORIGIN, Symbols
from referee.engine.games.hexwar.rule_file.rule_codes import RuleCode

FRIEND, ENEMY, NEUTRAL = "$%!"
DAMAGE, DESTROY, LAND, SHOW, CLEAR = "-", "x", ".", "+", ".0"
HITS = (DAMAGE, DESTROY)

MAX_SEGMENTS, MAX_CELLS, MAX_REPEATS, MAX_BRANCHES = 8, 16, 2, 1000

PIECES = r"[A-Z0*@]|\[[A-Z0*@]+\]"
USE = r"[-+x]|\.[A-Z0*@]?"
_NUMBER = r"[-+]?[0-9]{1,9}"
_CODE = re.compile(r'"([^"]*)":')
_ORIGIN = re.compile(rf"O\(({USE})?\)(>?)")
_DIRECTION = re.compile(DIRECTION)
_PLACE = re.compile(rf"\[(?:x=({_NUMBER})|y=({_NUMBER})|({_NUMBER}),({_NUMBER}))\]")
_CELL = re.compile(rf"\(([$%!]*)({PIECES})?({USE})?\)(\*?)")
_JOIN = re.compile(">")
_EVERYWHERE = frozenset(CELLS)


class CellTest(NamedTuple):
    factions: str  # The marks as typed; none admits everything.
    letters: frozenset[str]
    use: str  # As typed; empty for none.
    repeats: bool
    places: frozenset[int]  # Where it may lie, as `w` sees the board.
    typed: str

    def admitted(self, contents: Contents, side: int) -> frozenset[str]:
        """The contents that pass this test when `side` acts."""
        admitted = set()
        for content, (kind, owner, _) in contents.items():
            if content == EMPTY:
                marks = "" if self.use in HITS else FRIEND + ENEMY
            else:
                marks = NEUTRAL if owner is None else FRIEND if owner == side else ENEMY
            if kind.letter in self.letters and set(marks) & set(self.factions or marks):
                admitted.add(content)
        return frozenset(admitted)


class Segment(NamedTuple):
    turns: Sequence[int]
    cells: Sequence[CellTest]


class Vector(NamedTuple):
    code: RuleCode
    origin_use: str
    segments: Sequence[Segment]

    def cells(self) -> list[CellTest]:
        return [cell for segment in self.segments for cell in segment.cells]

    def lands(self) -> bool:
        return any(lands(cell.use) for cell in self.cells())


def lands(use: str) -> bool:
    """Whether the use puts a piece on its cell."""
    return use.startswith(LAND) and use != CLEAR


def parse_vector(
    text: str, directions: Mapping[str, Sequence[int]], symbols: Symbols, attacks: bool
) -> tuple[Vector, list[str]]:
    """The vector, and a sentence for each slip repaired. `attacks` is true in an `A:` list."""
    parser = _Parser(text, directions, symbols)
    try:
        vector = parser.vector()
    except InputError as error:
        raise InputError(f"in the vector '{excerpt(text)}': {error.message}") from None
    if attacks:
        vector = _with_forgotten_hit(vector, parser.slips)
    return vector, parser.slips


class _Parser:
    def __init__(self, text: str, directions: Mapping[str, Sequence[int]], symbols: Symbols):
        self._text, self._directions, self._symbols = text, directions, symbols
        self._at = self._cells = 0
        self.slips: list[str] = []

    def vector(self) -> Vector:
        if re.search(r"\s", self._text):
            raise InputError("a vector has no spaces")
        found = self._take(_CODE)
        code = RuleCode.parse(found[1]) if found else RuleCode()
        origin_use = self._origin()
        segments = [self._segment()]
        while self._take(_JOIN):
            _check_limit(len(segments) + 1, MAX_SEGMENTS, "segments")
            segments.append(self._segment())
        if self._at < len(self._text):
            raise self._expected("a cell such as (0.), or '>' before the next segment")
        vector = Vector(code, origin_use, tuple(segments))
        _check_limit(sum(cell.repeats for cell in vector.cells()), MAX_REPEATS, "repeated cells")
        branches = prod(len(segment.turns) for segment in segments)
        _check_limit(branches, MAX_BRANCHES, "combinations of directions")
        return vector

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _expected(self, what: str) -> InputError:
        rest = self._text[self._at :]
        place = f"'{excerpt(rest, 30)}'" if rest else "the end"
        return InputError(f"at {place}, expected {what}")

    def _origin(self) -> str:
        if not (found := self._take(_ORIGIN)):
            if self._text.startswith("O(", self._at):
                raise self._expected("only a use inside O(…): it holds the acting piece")
            return CLEAR
        if not found[2]:
            self.slips.append(f"no '>' after {found[0]}; it was read as {found[0]}>")
        return self._use(found[1])

    def _segment(self) -> Segment:
        if not (found := self._take(_DIRECTION)):
            raise self._expected("a direction")
        name = found[0]
        if name == ORIGIN:
            raise InputError("'O' may only come first, as O(…)")
        if name not in self._directions:
            hint = suggest(name, self._directions)
            raise InputError(f"unknown direction '{excerpt(name)}'; {hint}")
        cells = []
        while self._text.startswith(("(", "["), self._at):
            self._cells += 1
            _check_limit(self._cells, MAX_CELLS, "cells")
            cells.append(self._cell())
        return Segment(self._directions[name], tuple(cells))

    def _cell(self) -> CellTest:
        places = self._places()
        if not (found := self._take(_CELL)):
            raise self._expected("a cell: '(', faction marks, pieces, a use and ')', in that order")
        factions, pieces, use, star = found.groups("")
        letters = self._symbols.letters(pieces.strip("[]") or "".join(self._symbols.names))
        if use in HITS and not factions and letters - {EMPTY, TOWER}:
            factions = ENEMY + NEUTRAL
            self.slips.append(
                f"{excerpt(found[0])} would hit the mover's own pieces; it was read as "
                f"(%!{excerpt(found[0][1:])}. Write $%! to hit friends too"
            )
        return CellTest(factions, letters, self._use(use), bool(star), places, found[0])

    def _places(self) -> frozenset[int]:
        if not self._text.startswith("[", self._at):
            return _EVERYWHERE
        if not (found := self._take(_PLACE)):
            raise self._expected("coordinates: [x=n], [y=n] or [n,n]")
        wanted = (found[1] or found[3], found[2] or found[4])
        places = frozenset(
            cell
            for cell, place in enumerate(PLACES)
            if all(text is None or int(text) == at for text, at in zip(wanted, place, strict=True))
        )
        if not places:
            raise InputError(f"the coordinates {found[0]} are off the board")
        return places

    def _use(self, use: str | None) -> str:
        if use and use[1:]:
            self._symbols.letter(use[1:])
        return use or ""


def _check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"over the limit of {limit:,} {what}")


def _with_forgotten_hit(vector: Vector, slips: list[str]) -> Vector:
    """An attack that needs an enemy and harms nobody was surely meant to hit that enemy."""
    if any(cell.use in HITS for cell in vector.cells()):
        return vector
    for meant in vector.cells():
        if set(meant.factions) == {ENEMY} and not meant.use and EMPTY not in meant.letters:
            slips.append(
                f"this attack hits nothing; {excerpt(meant.typed)} was read as "
                f"{excerpt(meant.typed.replace(')', '-)'))}. Write + to jump an enemy harmlessly"
            )
            hit = meant._replace(use=DAMAGE)
            segments = (
                Segment(turns, tuple(hit if cell is meant else cell for cell in cells))
                for turns, cells in vector.segments
            )
            return vector._replace(segments=tuple(segments))
    return vector

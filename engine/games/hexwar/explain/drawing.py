"""A position as a picture, with a legend that puts the vectors in force into words."""

from collections.abc import Iterable, Sequence
from functools import cache

from referee.engine.games.hexwar.grid import CELLS, NAMES, PLACES, SIDE_NAMES
from referee.engine.games.hexwar.movegen.compiler import Ruleset
from referee.engine.games.hexwar.notation import Position
from referee.engine.games.hexwar.pieces import CASTLE, EMPTY, TOWER, Contents, PieceType
from referee.engine.games.hexwar.rule_file import vectors
from referee.engine.games.hexwar.rule_file.vectors import CellTest, Vector
from referee.engine.picture import Cell, LegendEntry, Picture, Piece

_SIDES = ("White", "Black")
_PHASES = ("first action (phase M): a move", "second action (phase A): a move or an attack")
_WAYS = ("forward", "forward-right", "back-right", "back", "back-left", "forward-left")
_GROUPS_OF_WAYS = {
    frozenset(range(6)): "any way",
    frozenset((1, 5)): "diagonally forward",
    frozenset((2, 4)): "diagonally back",
}
_VERBS = {vectors.DAMAGE: "hits", vectors.DESTROY: "destroys", vectors.CLEAR: "clears"}


def picture(position: Position, contents: Contents, legend: Sequence[LegendEntry]) -> Picture:
    board, side, phase, turn = position
    pieces = [
        Piece(NAMES[cell], held[0], contents[held].kind.name, contents[held].side, held[1:])
        for cell, held in enumerate(board)
        if held != EMPTY
    ]
    caption = f"{_SIDES[side]}'s turn {turn}, {_PHASES[phase]}"
    return Picture(_cells(), pieces, caption=caption, side_names=_SIDES, legend=legend)


def with_side_names(reason: str) -> str:
    """A result names the loser by its letter, which programs may rely on."""
    letter, has_no, castle = reason.partition(" has no ")
    return _SIDES[SIDE_NAMES.index(letter)] + has_no + castle if letter in SIDE_NAMES else reason


@cache
def _cells() -> Sequence[Cell]:
    """`w` is at the bottom, facing up."""
    return tuple(
        Cell(name, round((x - y + 5) * 3**0.5 / 2, 4), (x + y + 10) / 2, "hex", (x + y) % 3)
        for name, (x, y) in zip(NAMES, PLACES, strict=True)
    )


def legend(ruleset: Ruleset) -> list[LegendEntry]:
    return [
        LegendEntry(kind.letter, kind.name, " ".join(_sentences(ruleset, kind)))
        for kind in ruleset.contents.kinds.values()
        if kind.letter != EMPTY
    ]


def _sentences(ruleset: Ruleset, kind: PieceType) -> Iterable[str]:
    kinds, actions = ruleset.contents.kinds, ruleset.actions.get(kind.letter, ())
    told: dict[str, int] = {}
    for action in actions:
        told.setdefault(_vector_words(action.vector, ruleset.contents), action.phase)
    for phase, heading in enumerate(("Either phase", "Phase A")):
        if ways := [words for words in told if told[words] == phase]:
            yield f"{heading}: {'; '.join(ways)}."
    if not actions:
        yield "Nobody's; never acts." if kind.letter == TOWER else "Never acts."
    if kind.hit_points > 1:
        yield f"Has {kind.hit_points} hit points."
    if kind.becomes != EMPTY:
        yield f"Turns into {kinds[kind.becomes].name} when beaten."
    if kind.letter == CASTLE:
        yield "A side without one loses."


def _vector_words(vector: Vector, contents: Contents) -> str:
    parts = []
    for turns, cells in vector.segments:
        way = _GROUPS_OF_WAYS.get(frozenset(turns)) or " or ".join(_WAYS[turn] for turn in turns)
        steps = ", ".join(_cell_words(cell, contents) for cell in cells)
        parts.append(f"{way} {steps}".strip())
    words = ", then ".join(parts)
    if vector.origin_use not in (vectors.CLEAR, vectors.DESTROY):
        return f"{words}, and {'is hit' if vector.origin_use == vectors.DAMAGE else 'stays'}"
    return words if vector.lands() else f"{words}, and dies"


def _cell_words(cell: CellTest, contents: Contents) -> str:
    what = _test_words(cell, contents)
    if vectors.lands(cell.use):
        new = "" if cell.use == vectors.LAND else f" as {contents.kinds[cell.use[1]].name}"
        words = f"to {what}{new}"
    else:
        words = f"{_VERBS.get(cell.use, 'over')} {what}"
    if len(cell.places) < len(CELLS):
        first, last = NAMES[min(cell.places)], NAMES[max(cell.places)]
        words += f" ({first} for White)" if first == last else f" ({first} to {last} for White)"
    return words + " any number of times" * cell.repeats


def _test_words(cell: CellTest, contents: Contents) -> str:
    admitted = cell.admitted(contents, side=0)  # So capitals are friends.
    owned = [letter for letter in contents.kinds if letter not in (EMPTY, TOWER)]
    friends = [letter for letter in owned if letter in admitted]
    enemies = [letter for letter in owned if letter.lower() in admitted]
    choices = ["a space"] if EMPTY in admitted else []
    if letters := friends or enemies:
        whose = "any" if friends and enemies else "a friendly" if friends else "an enemy"
        choices.append(f"{whose} {_kinds_words(letters, owned, contents)}")
    if TOWER in admitted:
        choices.append(f"a {contents.kinds[TOWER].name}")
    if choices[:2] == ["a space", "any piece"] and len(choices) == 3:
        return "anything"
    return " or ".join(choices) or "nothing"


def _kinds_words(letters: Sequence[str], owned: Sequence[str], contents: Contents) -> str:
    """Names the kinds that are meant or, where that is shorter, those that are not."""
    meant = [contents.kinds[letter].name for letter in letters]
    others = [contents.kinds[letter].name for letter in owned if letter not in letters]
    if not others:
        return "piece"
    return f"piece (no {' or '.join(others)})" if len(others) < len(meant) else " or ".join(meant)

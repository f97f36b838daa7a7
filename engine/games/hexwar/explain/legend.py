"""How each piece acts: the vectors in force, in words."""

from collections.abc import Iterable, Iterator, Sequence

from referee.engine.games.hexwar.grid import CELLS, NAMES
from referee.engine.games.hexwar.movegen.compiler import Ruleset
from referee.engine.games.hexwar.pieces import CASTLE, EMPTY, TOWER, Contents, PieceType
from referee.engine.games.hexwar.rule_file import vectors
from referee.engine.games.hexwar.rule_file.vectors import CellTest, Vector
from referee.engine.picture import LegendEntry

_WAYS = ("forward", "forward-right", "back-right", "back", "back-left", "forward-left")
_GROUPS_OF_WAYS = {
    frozenset(range(6)): "in any direction",
    frozenset((1, 5)): "diagonally forward",
    frozenset((2, 4)): "diagonally back",
}
# After its first segment, a vector's directions are turns from the way that it was going.
_TURNS = ("straight on", "60° right", "120° right", "back", "120° left", "60° left")
_GROUPS_OF_TURNS = {
    frozenset(range(6)): "in any direction",
    frozenset((1, 5)): "60° left or right",
    frozenset((2, 4)): "120° left or right",
}
_VERBS = {vectors.DAMAGE: "hit", vectors.DESTROY: "destroy", vectors.CLEAR: "clear"}
_BEHIND = "1 cell straight on"
_PLAIN_MOVE = "land on an empty cell"


def legend(ruleset: Ruleset) -> list[LegendEntry]:
    return [
        LegendEntry(kind.letter, kind.name, " ".join(_sentences(ruleset, kind)))
        for kind in ruleset.contents.kinds.values()
        if kind.letter != EMPTY
    ]


def _sentences(ruleset: Ruleset, kind: PieceType) -> Iterable[str]:
    kinds, actions = ruleset.contents.kinds, ruleset.actions.get(kind.letter, ())
    told: dict[tuple[str, str], int] = {}
    for action in actions:
        told.setdefault(_reach_and_deed(action.vector, ruleset.contents), action.phase)
    for phase, when in enumerate(("In either phase", "In phase A")):
        yield from _abilities(when, [words for words in told if told[words] == phase])
    if not actions:
        yield "Belongs to nobody, and never acts." if kind.letter == TOWER else "Never acts."
    if kind.hit_points > 1:
        yield f"Has {kind.hit_points} hit points."
    if kind.becomes != EMPTY:
        yield f"Turns into {kinds[kind.becomes].name} when beaten."
    if kind.letter == CASTLE:
        yield "A side without one loses."


def _abilities(when: str, told: Sequence[tuple[str, str]]) -> Iterator[str]:
    """One sentence for all the reaches at which a piece can do the same things."""
    if moves := [reach for reach, deed in told if deed == _PLAIN_MOVE]:
        yield f"{when} it can move {', or '.join(moves)}."
    deeds: dict[str, list[str]] = {}
    for reach, deed in told:
        if deed != _PLAIN_MOVE:
            deeds.setdefault(reach, []).append(deed)
    reaches: dict[str, list[str]] = {}
    for reach, alike in deeds.items():
        reaches.setdefault("; or ".join(alike), []).append(reach)
    for deed, alike in reaches.items():
        yield f"{when} it can reach {', or '.join(alike)}, and there {deed}."


def _reach_and_deed(vector: Vector, contents: Contents) -> tuple[str, str]:
    """The way to the first cell on which it acts, and all that it does from there on."""
    stops = list(_stops(vector, contents))
    reach, deed = (stops[0][0], _deed(stops[0][1], contents)) if stops else ("its own cell", "act")
    for way, cell in stops[1:]:
        if way != _BEHIND:
            deed += f", go on {way} and {_deed(cell, contents)}"
        elif _acts(cell):
            deed += f" and {_deed(cell, contents, ' behind it')}"
        else:
            deed += f" that has {_cell_words(cell, contents)} behind it"
    if vector.origin_use not in (vectors.CLEAR, vectors.DESTROY):
        is_hit = vector.origin_use == vectors.DAMAGE
        return reach, f"{deed} without moving" + ", and take a hit" * is_hit
    return reach, deed if vector.lands() else f"{deed}, and die"


def _stops(vector: Vector, contents: Contents) -> Iterator[tuple[str, CellTest]]:
    """Each cell on which it acts, and its last one, with the way there from the one before."""
    legs: list[str] = []
    left = len(vector.cells())
    for number, (turns, cells) in enumerate(vector.segments):
        names, groups = (_TURNS, _GROUPS_OF_TURNS) if number else (_WAYS, _GROUPS_OF_WAYS)
        way = groups.get(frozenset(turns)) or " or ".join(names[turn] for turn in turns)
        passed: list[CellTest] = []
        if not cells:
            legs.append(f"facing {way}")
        for cell in cells:
            left -= 1
            if left and not _acts(cell):
                passed.append(cell)
                continue
            yield ", then ".join([*legs, _leg([*passed, cell], way, passed, contents)]), cell
            legs, passed, way = [], [], _TURNS[0]
        if passed:
            legs.append(_leg(passed, way, passed, contents))


def _leg(cells: Sequence[CellTest], way: str, over: Sequence[CellTest], contents: Contents) -> str:
    least = sum(not cell.repeats for cell in cells)
    far = f"{least} cell{'s' * (least != 1)}"
    if least < len(cells):
        far = f"{far} or more" if least > 1 else "any distance"
    passed = ", then ".join(_cell_words(cell, contents) for cell in over)
    if least < len(cells):
        passed = passed.replace("an empty cell", "empty cells")
    return f"{far} {way} (over {passed})" if over else f"{far} {way}"


def _acts(cell: CellTest) -> bool:
    return cell.use in _VERBS or vectors.lands(cell.use)


def _deed(cell: CellTest, contents: Contents, where: str = "") -> str:
    what = _cell_words(cell, contents) + where
    if not vectors.lands(cell.use):
        return f"{_VERBS.get(cell.use, 'find')} {what}"
    new = "" if cell.use == vectors.LAND else f", turning into {contents.kinds[cell.use[1]].name}"
    return f"land on {what}{new}"


def _cell_words(cell: CellTest, contents: Contents) -> str:
    words = _test_words(cell, contents)
    if len(cell.places) < len(CELLS):
        first, last = NAMES[min(cell.places)], NAMES[max(cell.places)]
        words += f" ({first} for White)" if first == last else f" ({first} to {last} for White)"
    return words


def _test_words(cell: CellTest, contents: Contents) -> str:
    admitted = cell.admitted(contents, side=0)  # So capitals are friends.
    owned = [letter for letter in contents.kinds if letter not in (EMPTY, TOWER)]
    friends = [letter for letter in owned if letter in admitted]
    enemies = [letter for letter in owned if letter.lower() in admitted]
    choices = ["an empty cell"] if EMPTY in admitted else []
    if letters := friends or enemies:
        whose = "any" if friends and enemies else "a friendly" if friends else "an enemy"
        choices.append(f"{whose} {_kinds_words(letters, owned, contents)}")
    if TOWER in admitted:
        choices.append(f"a {contents.kinds[TOWER].name}")
    if choices[:2] == ["an empty cell", "any piece"] and len(choices) == 3:
        return "anything"
    return " or ".join(choices) or "nothing"


def _kinds_words(letters: Sequence[str], owned: Sequence[str], contents: Contents) -> str:
    """Names the kinds that are meant or, where that is shorter, those that are not."""
    meant = [contents.kinds[letter].name for letter in letters]
    others = [contents.kinds[letter].name for letter in owned if letter not in letters]
    if not others:
        return "piece"
    return (
        f"piece (but no {' or '.join(others)})" if len(others) < len(meant) else " or ".join(meant)
    )

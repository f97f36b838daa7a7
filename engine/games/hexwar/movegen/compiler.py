"""Turns vectors into linked steps for one side, and says what a step does to a cell.

Segments, lists of directions and repeats all become the same thing: the ways on from a step.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from referee.engine.games.hexwar.grid import NEIGHBOURS, STEPS, opposite
from referee.engine.games.hexwar.notation import Changes
from referee.engine.games.hexwar.pieces import EMPTY, TOWER, Contents
from referee.engine.games.hexwar.rule_file.rulebook import Action, Rulebook
from referee.engine.games.hexwar.rule_file.vectors import DAMAGE, DESTROY, LAND, CellTest

# The next step (None where the path may end) and the turn to make first, in the order to try.
Ways = Sequence[tuple["CellStep | None", int]]


class CellStep:
    """One cell of a vector."""

    __slots__ = ("admits", "places", "use", "ways")

    def __init__(self, admits: frozenset[str], places: frozenset[int], use: str, ways: Ways):
        self.admits, self.places, self.use, self.ways = admits, places, use, ways


class CompiledAction(NamedTuple):
    action: Action
    ways: Ways


class Ruleset:
    """A rule file with its optional rules chosen. A piece is compiled when it first acts."""

    def __init__(self, book: Rulebook, on: Collection[str]) -> None:
        self.book, self.contents = book, book.contents
        self.actions = {
            letter: [action for action in actions if action.vector.code.holds(on)]
            for letter, actions in book.actions.items()
            if letter not in (EMPTY, TOWER)
        }
        self._compiled: dict[tuple[str, int], list[CompiledAction]] = {}
        self._steps: dict[tuple[CellTest, int, Ways], CellStep] = {}

    def compiled_actions(self, actor: str, side: int, phase: int) -> list[CompiledAction]:
        """All that this content can try when it is `side`'s phase."""
        kind, owner, _ = self.contents[actor]
        if owner != side:
            return []
        if (kind.letter, side) not in self._compiled:
            compiled = [self._compile(action, side) for action in self.actions[kind.letter]]
            self._compiled[kind.letter, side] = compiled
        return [p for p in self._compiled[kind.letter, side] if p.action.phase <= phase]

    def _compile(self, action: Action, side: int) -> CompiledAction:
        ways: Ways = ((None, 0),)
        for turns, cells in reversed(action.vector.segments):
            for test in reversed(cells):
                step = self._step(test, side, ways)
                ways = step.ways if test.repeats else ((step, 0),)
            turned = ((to, (turn + more) % len(STEPS)) for turn in turns for to, more in ways)
            ways = tuple(dict.fromkeys(turned))
        return CompiledAction(action, ways)

    def _step(self, test: CellTest, side: int, ways: Ways) -> CellStep:
        """Vectors that end alike share their last steps, so their paths can merge."""
        key = (test, side, ways)
        if key not in self._steps:
            places = frozenset(map(opposite, test.places)) if side else test.places
            admits = test.admitted(self.contents, side)
            step = self._steps[key] = CellStep(admits, places, test.use, ways)
            if test.repeats:
                step.ways = (*ways, (step, 0))  # Fewest repeats first.
        return self._steps[key]


def onward(ways: Ways, cell: int, heading: int) -> Iterator[tuple[CellStep | None, int, int]]:
    """Each next step that stays on the board, with its cell and heading; None to end here."""
    for step, turn in ways:
        if step is None:
            yield None, cell, heading
            continue
        turned = (heading + turn) % len(STEPS)
        target = NEIGHBOURS[cell][turned]
        if target is not None and target in step.places:
            yield step, target, turned


class Actor(NamedTuple):
    """The piece that acts."""

    contents: Contents
    content: str
    side: int

    def effect(self, use: str, held: str) -> str:
        """What a cell that holds `held` holds after the use."""
        if use == LAND:
            return self.content
        if use.startswith(LAND):
            return self.contents.written(use[1], self.side)
        if use == DAMAGE:
            return self.contents.damaged(held, self.side)
        return EMPTY if use == DESTROY else held

    def apply(self, use: str, cell: int, before: str, changes: Changes) -> Changes:
        """`changes` and the use's effect on `cell`, which held `before` when the action began."""
        if not use:
            return changes
        held = next((now for changed, _, now in changes if changed == cell), before)
        kept = [change for change in changes if change[0] != cell]
        if (now := self.effect(use, held)) != before:
            kept.append((cell, before, now))
        return tuple(sorted(kept))

"""Lists the legal moves, by a decision tree that grows as positions need it.

A probe looks at one cell, and what the cell holds selects a node: the moves that are then certain,
already written out, and the probes to make next. So vectors are walked only the first time that a
piece meets a situation, and listing moves is a few dictionary look-ups for each piece.
"""

from collections.abc import Callable, Iterable
from functools import partial
from operator import getitem

from referee.engine.games.hexwar.grid import CELLS, FORWARD, PHASE_NAMES, SIDE_NAMES
from referee.engine.games.hexwar.movegen.compiler import Actor, CellStep, Ruleset, Ways, onward
from referee.engine.games.hexwar.notation import Changes, write_move
from referee.engine.games.hexwar.pieces import Board

# The tree is dropped once it has this many paths; one position may not need more than that again.
MAX_PATHS = 2_000_000
_MANY_NODES = 500  # Beyond this it pays to drop the nodes that several paths have reached.

_Walk = tuple[Ways, int, Changes]  # A path so far: its ways on, its heading, its changes.
_Waiting = tuple[CellStep, int, Changes]  # A path whose step has yet to be tested.
_Node = tuple[tuple[str, ...], tuple[tuple[int, "_Probe"], ...]]


class _Probe(dict[str, _Node | None]):
    __slots__ = ("grow",)

    def __init__(self, grow: Callable[[str], _Node | None]) -> None:
        self.grow = grow

    def __missing__(self, content: str) -> _Node | None:
        node = self[content] = self.grow(content)
        return node


class MoveGenerator:
    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self._start_afresh()

    def moves(self, board: Board, side: int, phase: int) -> set[str]:
        """Every action but `pass`."""
        if self._paths > MAX_PATHS:
            self._start_afresh()
        self._most_paths = self._paths + MAX_PATHS
        found: list[str] = []
        nodes: Iterable[_Node] = filter(None, map(getitem, self._roots[side][phase], board))
        while nodes:
            following = []
            for moves, probes in nodes:
                found += moves
                for cell, probe in probes:
                    if node := probe[board[cell]]:
                        following.append(node)
            many = len(following) > _MANY_NODES
            nodes = {id(node): node for node in following}.values() if many else following
        return set(found)

    def _start_afresh(self) -> None:
        self._paths = 0
        self._most_paths = MAX_PATHS
        self._probes: dict[tuple[str, int, int, frozenset[_Waiting]], _Probe] = {}
        self._roots = [
            [
                [_Probe(partial(self._root, side, phase, cell)) for cell in CELLS]
                for phase in range(len(PHASE_NAMES))
            ]
            for side in range(len(SIDE_NAMES))
        ]

    def _root(self, side: int, phase: int, origin: int, content: str) -> _Node | None:
        actor = Actor(self.ruleset.contents, content, side)
        walks = (
            (ways, FORWARD[side], actor.apply(action.vector.origin_use, origin, content, ()))
            for action, ways in self.ruleset.compiled_actions(content, side, phase)
        )
        return self._node(actor, origin, origin, walks)

    def _branch(
        self, actor: Actor, origin: int, cell: int, waiting: frozenset[_Waiting], content: str
    ) -> _Node | None:
        walks = (
            (step.ways, heading, actor.apply(step.use, cell, content, changes))
            for step, heading, changes in waiting
            if content in step.admits
        )
        return self._node(actor, origin, cell, walks)

    def _node(self, actor: Actor, origin: int, cell: int, walks: Iterable[_Walk]) -> _Node | None:
        finished: set[Changes] = set()
        waiting: dict[int, set[_Waiting]] = {}
        for ways, heading, changes in walks:
            self._paths += len(ways)
            for step, target, turned in onward(ways, cell, heading):
                if step:
                    waiting.setdefault(target, set()).add((step, turned, changes))
                elif changes:
                    finished.add(changes)
        if self._paths > self._most_paths:
            raise self.ruleset.book.source.error(
                f"these vectors give over {MAX_PATHS:,} paths in one position; simplify them"
            )
        moves = tuple(write_move(origin, changes) for changes in finished)
        probes = tuple(
            (target, self._probe(actor, origin, target, frozenset(paths)))
            for target, paths in waiting.items()
        )
        return (moves, probes) if moves or probes else None

    def _probe(self, actor: Actor, origin: int, cell: int, waiting: frozenset[_Waiting]) -> _Probe:
        """Paths that differ only in what they have passed over share one probe."""
        key = (actor.content, origin, cell, waiting)
        if key not in self._probes:
            self._probes[key] = _Probe(partial(self._branch, actor, origin, cell, waiting))
        return self._probes[key]

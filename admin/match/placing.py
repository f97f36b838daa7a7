"""Who is still in a match, and how its sides rank when it ends."""

from collections.abc import Collection, Sequence

from referee.admin.match.result import DEFEAT, DRAW, VICTORY
from referee.engine.game import Outcome

_STILL_IN, _LEFT, _FOULED = range(3)


class Placing:
    """Sides that stayed rank first, then those that left blameless, then those that fouled.

    Among those that left, later is better, and sides that left together are equal.
    """

    def __init__(self, sides: Sequence[int]) -> None:
        self.sides = sides
        self.playing = list(range(len(sides)))
        self._gone: dict[int, tuple[int, int]] = {}
        self._departures = 0

    def sides_left(self) -> set[int]:
        return {self.sides[seat] for seat in self.playing}

    def leave(self, seats: Collection[int], fouled: bool) -> list[int]:
        """Takes these seats out with their partners, and returns them all."""
        self._departures += 1
        for side in {self.sides[seat] for seat in seats}:
            self._gone.setdefault(side, (_FOULED if fouled else _LEFT, -self._departures))
        leaving = [seat for seat in self.playing if self.sides[seat] in self._gone]
        self.playing = [seat for seat in self.playing if seat not in leaving]
        return leaving

    def places(self, outcome: Outcome, shared_victory: bool) -> list[tuple[int, str]]:
        """Each seat's rank, and its victory, defeat or draw."""
        order = {side: place for place, group in enumerate(outcome.places) for side in group}
        keys = {
            side: self._gone.get(side) or (_STILL_IN, order.get(side, len(outcome.places)))
            for side in self.sides
        }
        ranks = {
            side: 1 + sum(other < key for other in keys.values()) for side, key in keys.items()
        }
        first = [side for side, rank in ranks.items() if rank == 1 and side not in self._gone]
        top = VICTORY if shared_victory or len(first) == 1 else DRAW
        if len(ranks) == 1:  # Being first of one side is no victory: the game must give it.
            won = order.get(self.sides[0]) == 0
            top = VICTORY if won else DEFEAT if outcome.places else DRAW
        return [(ranks[side], top if side in first else DEFEAT) for side in self.sides]

"""What a game shows to scenario triggers: units, resources, places and tallies."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

Place = tuple[int, int]


class Vocabulary(NamedTuple):
    """The words that triggers may use in a game. Kinds are bare: `pawn` is `'unit-pawn`."""

    units: Sequence[str] = ()
    buildings: Sequence[str] = ()
    landmarks: Sequence[str] = ()  # Kinds that nobody ever owns.
    resources: Sequence[str] = ()
    neighbours: Mapping[Place, Sequence[Place]] = {}  # Empty in a game without places.
    rescues: bool = False


class Unit(NamedTuple):
    kind: str
    side: int | None
    rescued: bool = False


class Census:
    """A live view of one match, by side. A game overrides what it has."""

    def board(self) -> Mapping[Place, Unit]:
        """What stands where."""
        return {}

    def units(self, side: int) -> Mapping[str, int]:
        """How many of each kind the side has now."""
        counts: dict[str, int] = {}
        for unit in self.board().values():
            if unit.side == side:
                counts[unit.kind] = counts.get(unit.kind, 0) + 1
        return counts

    def resource(self, side: int, name: str) -> int:
        return 0

    def score(self, side: int) -> int:
        return 0

    def kills(self, side: int) -> Mapping[str, int]:
        """How many of each kind the side has destroyed in this match."""
        return {}

    def deaths(self, side: int) -> Mapping[str, int]:
        """How many of each kind the side has lost in this match."""
        return {}


class TrackedCensus(Census):
    """Also tells what has changed, so that triggers need not look again at what has not."""

    changes = 0  # How many there have been.
    # If the latest only took a unit to an empty place, and altered no count: its kind, from and to.
    shift: tuple[str, Place, Place] | None = None

    def note_change(self, shift: tuple[str, Place, Place] | None = None) -> None:
        self.changes, self.shift = self.changes + 1, shift

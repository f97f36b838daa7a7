"""Who sits where."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def seats_by_side(sides: Sequence[int]) -> list[list[int]]:
    return [[seat for seat, s in enumerate(sides) if s == side] for side in dict.fromkeys(sides)]


def rotations(table: Sequence[T], sides: Sequence[int]) -> list[tuple[T, ...]]:
    """One seating for each seat, so that everyone sits everywhere once. Partners stay together."""
    groups = seats_by_side(sides)
    size = len(groups[0])
    if any(len(group) != size for group in groups):  # Unequal sides cannot change places whole.
        groups, size = [[seat] for seat in range(len(sides))], 1
    seatings = []
    for within in range(size):
        for across in range(len(groups)):
            seating = list(table)
            for index, group in enumerate(groups):
                source = groups[(index + across) % len(groups)]
                for place, seat in enumerate(group):
                    seating[seat] = table[source[(place + within) % size]]
            seatings.append(tuple(seating))
    return seatings

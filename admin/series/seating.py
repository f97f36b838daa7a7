"""Who sits where."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, permutations
from typing import TypeVar

T = TypeVar("T")


def rotations(table: Sequence[T], sides: Sequence[int]) -> list[tuple[T, ...]]:
    """One seating for each seat, so that everyone sits everywhere once. Partners stay together."""
    groups = [[seat for seat, s in enumerate(sides) if s == side] for side in dict.fromkeys(sides)]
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


def lineups(players: Sequence[T], sides: tuple[int, ...]) -> list[tuple[T, ...]]:
    """One table for each way to make partners of these players: just one without partners."""
    return [tuple(players[index] for index in order) for order in _lineups(sides)]


def partners(table: Sequence[T], sides: Sequence[int]) -> list[frozenset[T]]:
    pairs = combinations(range(len(sides)), 2)
    return [frozenset((table[a], table[b])) for a, b in pairs if sides[a] == sides[b]]


@cache
def _lineups(sides: tuple[int, ...]) -> list[tuple[int, ...]]:
    found: dict[frozenset[frozenset[frozenset[int]]], tuple[int, ...]] = {}
    for order in permutations(range(len(sides))):
        teams = frozenset(frozenset(partners(seats, sides)) for seats in rotations(order, sides))
        found.setdefault(teams, order)
        if len(set(sides)) == len(sides):
            break
    return list(found.values())


def circle(players: Sequence[T]) -> list[list[tuple[T, T]]]:
    """Every pair once, in rounds in which nobody plays twice: the circle method."""
    ring = len(players) - 1 + len(players) % 2
    rounds = []
    for pivot in range(ring):
        steps = range(1, ring // 2 + 1)
        pairs = [(players[(pivot + k) % ring], players[(pivot - k) % ring]) for k in steps]
        rounds.append(pairs + [(players[pivot], last) for last in players[ring:]])
    return rounds

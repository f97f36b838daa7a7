"""Fairness among teams: the one that was served longest ago is next."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import count
from typing import TypeVar

T = TypeVar("T")


class Turns:
    def __init__(self) -> None:
        self._served: dict[int, int] = {}
        self._clock = count(1)

    def serve(self, team: int) -> None:
        self._served[team] = next(self._clock)

    def in_order(self, waiting: Iterable[T], team_of: Callable[[T], int]) -> list[T]:
        """Each team's first comes before any team's second. Otherwise the order is kept."""
        seen: Counter[int] = Counter()

        def place(each: T) -> tuple[int, int]:
            seen[team := team_of(each)] += 1
            return seen[team], self._served.get(team, 0)

        return sorted(waiting, key=place)

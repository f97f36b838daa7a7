"""Searches for a round in which nobody meets anybody again.

Players are their places in the standing, and a set of them is a bit mask.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

Round = tuple[tuple[int, ...], ...]

_EFFORT = 300_000  # A count and not a time, so that every machine finds the same.


def fresh_round(
    strangers: Sequence[int], deals: Sequence[int], seats: int, rounds_after: int
) -> Round | None:
    """The best-matched round that leaves room for `rounds_after` more, or else for fewer.

    `strangers` are those whom each player has not met, and `deals` how often each has played.
    """
    for ahead in sorted({0, min(1, rounds_after), rounds_after}, reverse=True):
        if found := _Search(seats).first(strangers, deals, ahead):
            return found
    return None


class _Search:
    def __init__(self, seats: int) -> None:
        self._seats, self._effort = seats, _EFFORT

    def first(self, strangers: Sequence[int], deals: Sequence[int], ahead: int) -> Round | None:
        for playing in self._fields(deals):
            for tables in self._rounds(strangers, playing):
                if not ahead or self.first(*self._after(tables, strangers, deals), ahead - 1):
                    return tables
            if self._effort <= 0:
                break
        return None

    def _fields(self, deals: Sequence[int]) -> Iterator[int]:
        """Who plays. Byes go to those who have had the fewest, from the bottom up."""
        everyone, byes = range(len(deals)), len(deals) % self._seats
        level = sorted(deals)[-byes] if byes else max(deals)
        due = [player for player in everyone if deals[player] > level]
        next_due = [player for player in reversed(everyone) if deals[player] == level]
        for resting in combinations(next_due, byes - len(due)):
            yield _mask(everyone) & ~_mask([*due, *resting])

    def _rounds(self, strangers: Sequence[int], playing: int) -> Iterator[Round]:
        """Depth first, on a stack of our own: a large field has too many tables to recurse."""
        stack: list[tuple[Round, int, Iterator[tuple[int, ...]]]]
        stack = [((), playing, self._next_tables(strangers, playing))]
        while stack and self._effort > 0:
            tables, left, choices = stack[-1]
            if (table := next(choices, None)) is None:
                stack.pop()
            elif rest := left & ~_mask(table):
                stack.append(((*tables, table), rest, self._next_tables(strangers, rest)))
            else:
                yield tuple(sorted((*tables, table)))

    def _next_tables(self, strangers: Sequence[int], left: int) -> Iterator[tuple[int, ...]]:
        """For the highest player left, unless another has just one table to go to, or none."""
        self._effort -= 10 + left.bit_count()
        host = min(
            _players(left), key=lambda p: min((strangers[p] & left).bit_count(), self._seats)
        )
        return self._fill((host,), strangers[host] & left, strangers)

    def _fill(
        self, table: tuple[int, ...], guests: int, strangers: Sequence[int]
    ) -> Iterator[tuple[int, ...]]:
        if len(table) == self._seats:
            yield table
            return
        for guest in _players(guests):
            self._effort -= 2
            if self._effort <= 0:
                return
            guests ^= 1 << guest
            yield from self._fill((*table, guest), guests & strangers[guest], strangers)

    def _after(
        self, tables: Round, strangers: Sequence[int], deals: Sequence[int]
    ) -> tuple[list[int], list[int]]:
        self._effort -= len(deals)
        strangers, deals = list(strangers), list(deals)
        for table in tables:
            for player in table:
                strangers[player] &= ~_mask(table)
                deals[player] += 1
        return strangers, deals


def _mask(players: Sequence[int]) -> int:
    return sum(1 << player for player in players)


def _players(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest

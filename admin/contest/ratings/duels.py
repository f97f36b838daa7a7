"""Matches broken into duels: one for each pair of sides."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, combinations, groupby, repeat
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from referee.admin.contest.ratings.design import Design, Floats, Ints
from referee.admin.contest.ratings.played import MatchRanks


class Duels(NamedTuple):
    """One row a duel."""

    design: Design  # Times the strengths, it gives the first side's lead.
    score: Floats  # The first side's: 1, 0.5 or 0.
    weight: Floats
    deal: Ints  # Counted from 0.
    seats: Ints  # How many its match had.
    sides: Ints


class Pairing(NamedTuple):
    """Two sides of a table. A side is as strong as the mean of its players."""

    seats: list[int]  # The first side's, then the second's.
    signs: list[float]
    weight: float


def pairings(sides: Sequence[int]) -> list[Pairing]:
    groups = [[seat for seat, s in enumerate(sides) if s == side] for side in sorted(set(sides))]
    # The duels of one match overlap. This weight makes them worth what the whole ranking is.
    weight = 3 / (len(groups) + 1)
    return [
        Pairing(a + b, [1 / len(a)] * len(a) + [-1 / len(b)] * len(b), weight)
        for a, b in combinations(groups, 2)
    ]


def duels(names: Sequence[str], played: Iterable[MatchRanks]) -> Duels:
    index = {name: number for number, name in enumerate(names)}
    by_sides: dict[tuple[int, ...], list[MatchRanks]] = defaultdict(list)
    for sides, matches in groupby(played, attrgetter("sides")):
        by_sides[tuple(sides)] += matches
    by_sides.setdefault((0, 1), [])
    tables = {sides: _table(by_sides[sides], len(sides), index) for sides in sorted(by_sides)}
    _number_deals(list(tables.values()))
    width = max(len(pairing.seats) for sides in tables for pairing in pairings(sides))
    blocks = [
        _block(table, pairing, len(set(sides)), width)
        for sides, table in tables.items()
        for pairing in pairings(sides)
    ]
    bots, signs, *rest = (np.concatenate(part, axis=-1) for part in zip(*blocks, strict=True))
    return Duels(Design(bots, signs, len(names)), *rest)


def _table(matches: Sequence[MatchRanks], seats: int, index: dict[str, int]) -> Ints:
    """A column for each match without a stranger: its deal, its bots, and their ranks."""
    deals, names, ranks = (map(attrgetter(key), matches) for key in ("deal", "names", "ranks"))
    bots = map(index.get, chain.from_iterable(names), repeat(-1))
    parts = (deals, 1), (bots, seats), (chain.from_iterable(ranks), seats)
    table = np.vstack([np.fromiter(part, np.intp).reshape(-1, rows).T for part, rows in parts])
    table = table[:, table[1 : 1 + seats].min(axis=0) >= 0]
    # Sorted, so that even the rounding errors are the same for any order of results.
    return np.ascontiguousarray(table[:, np.lexsort(table)])


def _number_deals(tables: Sequence[Ints]) -> None:
    """From 0. Matches are of one deal if they share its number and their bots."""
    taken = 0
    for rows in sorted(set(map(len, tables))):
        alike = [table for table in tables if len(table) == rows]
        matches = np.hstack(alike)
        keys = np.vstack([matches[0], np.sort(matches[1 : 1 + rows // 2], axis=0)])
        order, deals = np.lexsort(keys), np.empty_like(matches[0])
        keys = keys[:, order]
        deals[order] = taken + np.diff(keys, prepend=keys[:, :1]).any(axis=0).cumsum()
        taken = deals.max(initial=taken - 1) + 1
        for table in alike:
            table[0], deals = np.split(deals, [table.shape[1]])


def _block(matches: Ints, pairing: Pairing, sides: int, width: int) -> tuple[Ints | Floats, ...]:
    bots, ranks = np.vsplit(matches[1:], 2)
    count, padding = matches.shape[1], width - len(pairing.seats)
    return (
        bots[pairing.seats + pairing.seats[:1] * padding],
        np.outer(pairing.signs + [0.0] * padding, np.ones(count)),
        (1 + np.sign(ranks[pairing.seats[-1]] - ranks[pairing.seats[0]])) / 2,
        np.full(count, pairing.weight),
        matches[0],
        np.full(count, len(bots)),
        np.full(count, sides),
    )

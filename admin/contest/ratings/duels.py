"""Matches broken into duels: one for each pair of sides."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from referee.admin.contest.ratings.played import DealKey, MatchRanks

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]


class Duels(NamedTuple):
    """One row a duel. The first side's lead is the sum of `signs` times its players' strengths."""

    players: Ints
    signs: Floats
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
    deals: dict[DealKey, int] = {}
    by_sides: dict[tuple[int, ...], list[tuple[int, ...]]] = defaultdict(list)
    # Sorted, so that even the rounding errors are the same for any order of results.
    for match in sorted(played, key=lambda match: match[:4]):
        if all(name in index for name in match.names):
            deal = deals.setdefault(match.deal_key, len(deals))
            row = (deal, *(index[name] for name in match.names), *match.ranks)
            by_sides[tuple(match.sides)].append(row)
    width = max((len(p.seats) for sides in by_sides for p in pairings(sides)), default=2)
    blocks = [_block(np.empty((0, 5), np.intp), pairings((0, 1))[0], 2, width)]
    for sides, rows in by_sides.items():
        matches = np.array(rows, np.intp)
        blocks += [_block(matches, pair, len(set(sides)), width) for pair in pairings(sides)]
    return Duels(*(np.concatenate(column) for column in zip(*blocks, strict=True)))


def _block(matches: Ints, pairing: Pairing, sides: int, width: int) -> Duels:
    players, ranks = np.hsplit(matches[:, 1:], 2)
    count, padding = len(matches), width - len(pairing.seats)
    return Duels(
        players=players[:, pairing.seats + pairing.seats[:1] * padding],
        signs=np.tile(pairing.signs + [0.0] * padding, (count, 1)),
        score=(1 + np.sign(ranks[:, pairing.seats[-1]] - ranks[:, pairing.seats[0]])) / 2,
        weight=np.full(count, pairing.weight),
        deal=matches[:, 0],
        seats=np.full(count, players.shape[1]),
        sides=np.full(count, sides),
    )

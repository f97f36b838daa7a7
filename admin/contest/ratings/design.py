"""A sparse matrix with a column for each bot and a few entries in each row.

It stands in for SciPy's, whose import takes longer than fitting hundreds of bots.
"""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]


class Design(NamedTuple):
    """Row r holds `values[k, r]` for each bot `bots[k, r]`. A short row repeats a bot, with 0."""

    bots: Ints
    values: Floats
    size: int  # How many bots there are.

    def by_row(self, of_bots: Floats) -> Floats:
        """`matrix @ of_bots`."""
        return np.asarray(np.einsum("kr,kr->r", self.values, of_bots.take(self.bots)))

    def by_bot(self, of_rows: Floats) -> Floats:
        """`matrix.T @ of_rows`."""
        return sums(self.bots, self.values * of_rows, self.size)

    def squared(self) -> "Design":
        return self._replace(values=self.values**2)

    def add_gram(self, weights: Floats, to: Floats) -> None:
        """`to += matrix.T @ diag(weights) @ matrix`."""
        cells = to.reshape(-1)
        cells[:: self.size + 1] += self.squared().by_bot(weights)
        for (a, of_a), (b, of_b) in combinations(zip(self.bots, self.values, strict=True), 2):
            terms = (of_a * of_b * weights).astype(to.dtype)
            np.add.at(cells, a * self.size + b, terms)
            np.add.at(cells, b * self.size + a, terms)

    def variances(self, covariance: Floats) -> Floats:
        """The diagonal of `matrix @ covariance @ matrix.T`."""
        variances = self.squared().by_row(covariance.diagonal().copy())
        for (a, of_a), (b, of_b) in combinations(zip(self.bots, self.values, strict=True), 2):
            variances += 2 * of_a * of_b * covariance.take(a * self.size + b)
        return variances

    def merged(self, into: Ints, weights: Floats) -> "Design":
        """Row r, times `weights[r]`, is added to the new row `into[r]`."""
        cells, cell_of = np.unique((into * self.size + self.bots).ravel(), return_inverse=True)
        rows, bots = np.divmod(cells, self.size)
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        places = np.arange(len(cells)) - starts[rows]
        all_bots = np.tile(bots[starts], (places.max() + 1, 1))
        values = np.zeros(all_bots.shape)
        all_bots[places, rows] = bots
        values[places, rows] = sums(cell_of, self.values * weights, len(cells))
        return Design(all_bots, values, self.size)

    def groups(self) -> Ints:
        """For each bot, the first of those to which a chain of rows links it."""
        group = np.arange(self.size)
        while ((linked := group[self.bots]) != linked[0]).any():
            for each in linked:
                np.minimum.at(group, each, linked.min(axis=0))
            while (group[group] != group).any():
                group = group[group]
        return group


def sums(places: Ints, terms: Floats, size: int) -> Floats:
    return np.bincount(places.ravel(), terms.ravel(), size).astype(float, copy=False)

"""The fit with the whole covariance matrix, as a contest's standings and pairings need it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from referee.admin.contest.ratings.design import Design, Floats
from referee.admin.contest.ratings.fit import USUAL_BOTS, USUAL_VARIANCE, Fit

_SMALL = 100  # Rows of a matrix that it does not pay to split.


class DenseFit(Fit):
    def errors(self, order: Sequence[int]) -> tuple[Floats, Floats]:
        """The standard errors of these strengths about their mean, and of each one's lead over
        the next. The deal is the unit of chance."""
        spread = self.spread[order]
        spread -= spread.mean(axis=0, dtype=float).astype(spread.dtype)
        pulled = spread @ self._with_prior(self._scatter(), spread.dtype)
        own = np.einsum("ij,ij->i", spread, pulled).astype(float)
        leads = np.einsum("ij,ij->i", np.diff(spread, axis=0), np.diff(pulled, axis=0))
        stretch, (apart, apart_from_next) = self._stretch()[order], self._between_groups(order)
        own += (stretch - stretch.mean()) ** 2 + apart
        return np.sqrt(np.maximum(own, 0)), np.sqrt(leads + np.diff(stretch) ** 2 + apart_from_next)

    def _step(self, information: Floats, gradient: Floats) -> Floats:
        self.spread = invert(self._with_prior([(self._design, information)], float))
        return np.asarray(self.spread @ gradient)

    def _of_leads(self) -> Floats:
        return self._design.variances(self.spread)

    def _total_variance(self) -> float:
        return float(np.trace(self.spread, dtype=float))

    def _with_prior(self, grams: Sequence[tuple[Design, Floats]], kind: DTypeLike) -> Floats:
        total = np.diag(np.full(len(self.strengths), 1 / self._variance, kind))
        for design, weights in grams:
            design.add_gram(weights, total)
        return total

    def _between_groups(self, order: Sequence[int]) -> tuple[Floats, Floats]:
        """Groups that never met may lie as far apart as two unknown bots, however large."""
        groups = self._design.groups()
        variance = USUAL_VARIANCE * (1 - 1 / np.maximum(np.bincount(groups), 1))
        group = groups[order]
        share = np.bincount(group, minlength=len(variance)) / len(group)
        own = variance @ share**2 + (variance * (1 - 2 * share))[group]
        return own, (variance[group[:-1]] + variance[group[1:]]) * (np.diff(group) != 0)

    def _stretch(self) -> Floats:
        """The prior's variance is an estimate too. One standard error in it moves each strength
        this far."""
        spread, prior = self.spread, self._variance
        squares = np.einsum("ij,ij->i", spread, spread).sum(dtype=float)
        measured = len(spread) - 2 * self._total_variance() / prior + squares / prior**2
        pull = (self.strengths / prior).astype(spread.dtype)
        return np.asarray(spread @ pull / np.sqrt((measured + USUAL_BOTS) / 2), float)


def invert(matrix: Floats) -> Floats:
    """In place, for a positive definite matrix. By halves, the work is nearly all in products,
    and takes a quarter of the time of `numpy.linalg.inv`."""
    if len(matrix) <= _SMALL:
        matrix[:] = np.linalg.inv(matrix)
        return matrix
    half = len(matrix) // 2
    first, across, second = matrix[:half, :half], matrix[:half, half:], matrix[half:, half:]
    solved = invert(first) @ across
    _subtract_symmetric(second, across.T, solved)
    np.negative(solved @ invert(second), out=across)
    _subtract_symmetric(first, across, solved.T)
    matrix[half:, :half] = across.T
    return matrix


def _subtract_symmetric(matrix: Floats, left: Floats, right: Floats) -> None:
    """`matrix -= left @ right`, of which the lower left quarter need only be mirrored."""
    half = len(matrix) // 2
    matrix[:half] -= left[:half] @ right
    matrix[half:, half:] -= left[half:] @ right[:, half:]
    matrix[half:, :half] = matrix[:half, half:].T

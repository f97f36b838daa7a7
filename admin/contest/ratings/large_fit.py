"""The dense fit at a fraction of the cost, for a large field.

Nearly all the cost is in inverting a matrix at each step. But after a few steps the matrix keeps
changing in the same few directions, so what is wanted of its inverse can be told from earlier ones.
The steps are still those of `DenseFit`, and the ratings agree to about a hundredth of a point.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from referee.admin.contest.ratings.dense_fit import DenseFit, invert
from referee.admin.contest.ratings.design import Floats
from referee.admin.contest.ratings.played import MatchRanks

LARGE = 500  # Bots.
_REMEMBERED = 4  # Inverses.
_MOST_NEW = 0.03  # The part of a step's change that earlier inverses may leave unexplained.
_CURVATURE = 0.6  # A straight line errs by at most about this times the square of its length.
_MOST_REFINEMENTS = 10
_WELL_CONDITIONED = 2000  # Below this, single precision keeps four digits.


@contextmanager
def fitted(names: Sequence[str], played: Iterable[MatchRanks]) -> Iterator[DenseFit]:
    """A large field keeps to one thread in the block. On a busy host, more would only spin."""
    if len(names) < LARGE:
        yield DenseFit(names, played)
        return
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield LargeFit(names, played)


class _Inverted(NamedTuple):
    """Both are logarithms."""

    precisions: Floats  # The matrix's diagonal, and the prior's precision, which weighs as much.
    corrections: Floats  # From the variances that the diagonal alone gives, to the true ones.


class LargeFit(DenseFit):
    def __init__(self, names: Sequence[str], played: Iterable[MatchRanks]) -> None:
        self._inverted: deque[_Inverted] = deque(maxlen=_REMEMBERED)
        self._precisions: Floats = np.zeros(len(names) + 1)
        super().__init__(names, played)
        if self._inverted[-1].precisions is not self._precisions:
            self._invert()
            self._doubt = self._of_leads()

    def _step(self, information: Floats, gradient: Floats) -> Floats:
        self._information, self._prior = information, 1 / self._variance
        squares = self._design.squared()
        self._diagonal = squares.by_bot(information) + self._prior
        before, root = self._precisions, np.sqrt(len(gradient))
        self._precisions = np.append(np.log(self._diagonal) / root, np.log(self._prior))
        self._rough = np.append(squares.by_row(1 / self._diagonal), (1 / self._diagonal).sum())
        corrections = self._forecast(before)
        if corrections is None or (step := self._refined(gradient)) is None:
            self._invert()
            return np.asarray(self.spread @ gradient.astype(self.spread.dtype), float)
        self._variances = self._rough * np.exp(corrections)
        return step

    def _of_leads(self) -> Floats:
        return self._variances[:-1]

    def _total_variance(self) -> float:
        return float(self._variances[-1])

    def _forecast(self, before: Floats) -> Floats | None:
        """The corrections, if the matrix has moved as it did between the latest inverses."""
        if len(self._inverted) < 2:
            return None
        *earlier, last = self._inverted
        change = self._precisions - last.precisions
        directions = np.array([each.precisions - last.precisions for each in earlier]).T
        weights = np.linalg.lstsq(directions, change, rcond=1e-5)[0]
        new = np.linalg.norm(change - directions @ weights)
        bend = _CURVATURE * abs(change @ change - weights @ (directions**2).sum(axis=0))
        if new + bend > _MOST_NEW * np.linalg.norm(self._precisions - before):
            return None
        effects = [each.corrections - last.corrections for each in earlier]
        return np.asarray(last.corrections + weights @ np.array(effects))

    def _invert(self) -> None:
        condition = 2 * self._diagonal.max() / self._prior
        kind = np.dtype(np.float32 if condition < _WELL_CONDITIONED else float)
        size = len(self._diagonal)
        # A number added to every cell pins the field's mean and changes nothing else. Without it,
        # the inverse has numbers so small that they slow the processor down.
        matrix = np.full((size, size), self._prior / size, kind)
        matrix.flat[:: size + 1] += self._prior
        self._design.add_gram(self._information, matrix)
        self.spread = invert(matrix)
        self.spread += 1 / (2 * size * self._prior)
        self._variances = np.append(super()._of_leads(), super()._total_variance())
        self._inverted.append(_Inverted(self._precisions, np.log(self._variances / self._rough)))

    def _refined(self, gradient: Floats) -> Floats | None:
        """The step by iterative refinement, if the latest inverse is near enough for that."""
        design, step, left = self._design, np.zeros_like(gradient), gradient
        for _ in range(_MOST_REFINEMENTS):
            step += (more := self.spread @ left.astype(self.spread.dtype))
            if np.abs(more).max() <= 1e-3 * np.abs(step).max():
                return step
            pushed = design.by_bot(self._information * design.by_row(step)) + self._prior * step
            left = gradient - pushed
        return None

"""The fit for thousands of bots, of which only a few hundred are to be compared.

Its cost grows with the matches, where that of `DenseFit` grows with the cube of the bots. The
price is that its variances are approximate, so a contest's standings do not use it.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array, hstack
from scipy.sparse.linalg import LinearOperator, cg

from referee.admin.contest.ratings.design import Design, Floats
from referee.admin.contest.ratings.fit import USUAL_BOTS, Fit
from referee.admin.contest.ratings.played import MatchRanks


class SparseFit(Fit):
    """Every match counts in every strength. The covariances are of the first `count` names only,
    and take the errors of all later names to be independent of one another."""

    def __init__(
        self, names: Sequence[str], played: Iterable[MatchRanks], count: int, traits: Floats
    ) -> None:
        """`traits` has a row for each name. The prior expects a strength to be their sum, with
        weights that are fitted too and vary as much as strengths do."""
        self._traits = traits
        self._weigh = np.linalg.solve(traits.T @ traits + np.eye(traits.shape[1]), traits.T)
        super().__init__(names, played)
        precision = self._precision
        pull = precision[:count, count:] @ diags_array(1 / precision.diagonal()[count:])
        # Passes what a match says of a later name on to the first ones that it has met.
        self._onto_first = csr_array(hstack([eye_array(count), -pull]))
        self.spread = np.linalg.inv((self._onto_first @ precision[:, :count]).toarray())
        self._middle = self._with_prior(*self._scatter())

    def covariance(self, count: int) -> Floats:
        middle = (self._onto_first @ self._middle @ self._onto_first.T).toarray()
        stretch = self._stretch()[: len(middle)]
        covariance = (self.spread @ middle @ self.spread + np.outer(stretch, stretch))[:count]
        covariance = covariance[:, :count] - covariance[:, :count].mean(axis=0)
        return np.asarray(covariance - covariance.mean(axis=1, keepdims=True))

    def variances(self) -> Floats:
        """Of each strength, against those of the bots that it met."""
        return np.asarray(self._middle.diagonal() / self._precision.diagonal() ** 2)

    def _step(self, information: Floats, gradient: Floats) -> Floats:
        self._precision = self._with_prior((self._design, information))
        return self._solve(gradient)

    def _solve(self, right: Floats) -> Floats:
        guide = diags_array(1 / self._precision.diagonal())

        def times(step: Floats) -> Floats:
            expected = step - self._unusual(step)
            return np.asarray(self._precision @ step - expected / self._variance)

        whole = LinearOperator(self._precision.shape, matvec=times, dtype=float)
        return np.asarray(cg(whole, right, rtol=1e-8, M=guide)[0])

    def _unusual(self, strengths: Floats) -> Floats:
        return np.asarray(strengths - self._traits @ (self._weigh @ strengths))

    def _of_leads(self) -> Floats:
        return self._design.squared().by_row(1 / self._precision.diagonal())

    def _total_variance(self) -> float:
        """No match says where the whole field lies, so that keeps the prior's variance."""
        own = 1 / self._precision.diagonal()
        return float(own.sum() - own.mean() + self._variance)

    def _stretch(self) -> Floats:
        """How far one standard error in the prior's variance moves each strength."""
        measured = 1 - 1 / (self._precision.diagonal() * self._variance)
        information = (measured @ measured + USUAL_BOTS) / 2
        pull = self._unusual(self.strengths) / self._variance
        return np.asarray(self._solve(pull) / np.sqrt(information))

    def _with_prior(self, *grams: tuple[Design, Floats]) -> csr_array:
        total = csr_array(eye_array(len(self.strengths)) / self._variance)
        for (bots, values, size), weights in grams:
            starts = np.arange(len(weights) + 1) * len(bots)
            rows = csr_array((values.T.ravel(), bots.T.ravel(), starts), (len(weights), size))
            total = csr_array(total + rows.T @ (diags_array(weights) @ rows))
        return total

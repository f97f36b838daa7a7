"""The Bradley-Terry model, fitted to duels. Strengths are in log-odds."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, log_expit

from admin.ratings.duels import Floats, duels
from admin.ratings.played import Played
from admin.ratings.scale import ELO

PRIOR_VARIANCE = (400 / ELO) ** 2
# How many deals it takes before their own scatter is trusted as much as the model's.
_TRUST_AFTER = 12
_MOST_STEPS = 100


class Fit:
    """`strengths` is the posterior mode. `spread` is its covariance if matches were independent."""

    def __init__(self, names: Sequence[str], played: Iterable[Played]) -> None:
        self._duels = duels(names, played)
        count, width = self._duels.players.shape
        self._design = csr_array(
            (
                self._duels.signs.flatten(),
                (np.repeat(np.arange(count), width), self._duels.players.flatten()),
            ),
            shape=(count, len(names)),
        )
        self._prior = np.eye(len(names)) / PRIOR_VARIANCE
        self.strengths = self._mode()
        self._residual, self._information = self._slopes(self.strengths)
        self.spread = np.linalg.inv(self._gram(self._information) + self._prior)

    def covariance(self) -> Floats:
        """Of the strengths about their mean, with the deal as the unit of chance."""
        scatter = self._scatter() if len(self._residual) else 0
        covariance = self.spread @ (scatter + self._prior) @ self.spread + self._between_groups()
        covariance -= covariance.mean(axis=0)
        return np.asarray(covariance - covariance.mean(axis=1, keepdims=True))

    def _mode(self) -> Floats:
        """Newton's method. A step is halved until it helps, as a sweep can make it overshoot."""
        strengths = np.zeros(len(self._prior))
        height = self._log_posterior(strengths)
        for _ in range(_MOST_STEPS):
            residual, information = self._slopes(strengths)
            gradient = self._design.T @ residual - strengths / PRIOR_VARIANCE
            step = np.linalg.solve(self._gram(information) + self._prior, gradient)
            if gradient @ step < 1e-6:
                return np.asarray(strengths + step)
            while (reached := self._log_posterior(strengths + step)) < height:
                step /= 2
            strengths, height = strengths + step, reached
        return strengths

    def _log_posterior(self, strengths: Floats) -> float:
        lead = self._design @ strengths
        likelihood = self._duels.weight * (log_expit(lead) - (1 - self._duels.score) * lead)
        return float(likelihood.sum() - strengths @ strengths / (2 * PRIOR_VARIANCE))

    def _slopes(self, strengths: Floats) -> tuple[Floats, Floats]:
        """Each duel's surprise, and the information that it holds."""
        expected, weight = expit(self._design @ strengths), self._duels.weight
        return weight * (self._duels.score - expected), weight * expected * (1 - expected)

    def _gram(self, weights: Floats) -> Floats:
        weighted = csr_array(self._design.multiply(weights[:, None]))
        return np.asarray((self._design.T @ weighted).toarray())

    def _scatter(self) -> Floats:
        """The middle of a sandwich estimate, clustered by deal.

        Scatter that was never seen (a sweep, all draws, two deals) is no proof that there is
        none. So each deal's is blended with the model's, by how little is known of its players.
        """
        players, signs, _, _, deal, seats, sides = self._duels
        columns = range(players.shape[1])
        doubt = np.zeros(len(deal))  # The variance of each duel's lead.
        for a, b in product(columns, columns):
            doubt += signs[:, a] * signs[:, b] * self.spread[players[:, a], players[:, b]]
        rows = np.bincount(deal)
        # As many even deals between these sides alone would give the same certainty.
        evidence = np.bincount(deal, 4 / seats / np.maximum(doubt, 1e-12)) / rows
        trust = evidence / (evidence + _TRUST_AFTER)
        # The fit has bent towards each deal, which hides this part of its surprise.
        dimensions = np.bincount(deal, sides - 1) / rows
        leverage = np.bincount(deal, doubt * self._information) / dimensions
        scale = np.sqrt(trust / np.maximum(1 - leverage, 0.05))
        by_deal = csr_array((self._residual * scale[deal], (deal, np.arange(len(deal)))))
        surprises = by_deal @ self._design
        seen = (surprises.T @ surprises).toarray()
        return np.asarray(seen + self._gram(self._information * (1 - trust[deal])))

    def _between_groups(self) -> Floats:
        """Groups that never met may lie as far apart as two unknown bots, however large."""
        links = abs(self._design)
        _, group = connected_components(links.T @ links, directed=False)
        together = group[:, None] == group
        return np.asarray(together * PRIOR_VARIANCE * (1 - 1 / together.sum(axis=0)))

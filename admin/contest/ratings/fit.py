"""The Bradley-Terry model, fitted to duels. Strengths are in log-odds."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, log_expit

from referee.admin.contest.ratings.duels import Floats, duels
from referee.admin.contest.ratings.played import MatchRanks
from referee.admin.series.statistics import ELO

# The prior is normal. Its variance starts here, as if from a few bots, and follows the field's.
_USUAL_VARIANCE, USUAL_BOTS = (400 / ELO) ** 2, 2
_LEAST_VARIANCE, _MOST_VARIANCE = (200 / ELO) ** 2, (800 / ELO) ** 2
# How many deals it takes before their own scatter is trusted as much as the model's.
_TRUST_AFTER = 8
# Beyond this variance a lead is far from normal, and allowing for it would inflate a sweep.
_MOST_DOUBT = 1.0
_MOST_STEPS = 200
_CLOSE_ENOUGH = 1e-3


def damping(doubt: Floats) -> Floats:
    """A lead with this variance wins as often as a certain one this much smaller (MacKay)."""
    return np.asarray(1 / np.sqrt(1 + np.pi * doubt / 8))


class Fit:
    """A normal approximation to the posterior: its mean `strengths`, and `spread`, the covariance
    if all matches were independent.

    The mode would be simpler, but it squeezes a wide field, and its intervals then miss.
    """

    def __init__(self, names: Sequence[str], played: Iterable[MatchRanks]) -> None:
        self._duels = duels(names, played)
        count, width = self._duels.players.shape
        cells = (np.repeat(np.arange(count), width), self._duels.players.flatten())
        self._design = csr_array((self._duels.signs.flatten(), cells), shape=(count, len(names)))
        self.strengths, self._variance = np.zeros(len(names)), _USUAL_VARIANCE
        self._doubt: Floats = np.zeros(count)  # The variance of each duel's lead.
        self._scale: Floats = np.ones(count)
        for _ in range(_MOST_STEPS):
            if self._improve() < _CLOSE_ENOUGH:
                break

    def covariance(self, count: int) -> Floats:
        """Of the first `count` strengths about their mean, with the deal as the unit of chance."""
        scatter: Floats | int = 0
        if len(self._doubt):
            seen, unseen, excess = self._scatter()
            scatter = seen.toarray() + excess * self._gram(unseen)
        covariance = self.spread @ (scatter + self._prior()) @ self.spread
        covariance += self._between_groups() + self._of_the_prior()
        covariance = covariance[:count, :count] - covariance[:count, :count].mean(axis=0)
        return np.asarray(covariance - covariance.mean(axis=1, keepdims=True))

    def _improve(self) -> float:
        """One step of Newton's method, then the doubt and the prior anew. Gives how far it went."""
        residual, information = self._slopes()
        pull = self._unusual(self.strengths) / self._variance
        step = self._step(information, self._design.T @ residual - pull)
        distance = float(np.abs(step).max())
        height = self._height(self.strengths)
        while self._height(self.strengths + step) < height - 1e-6:  # A sweep can overshoot.
            step /= 2
        self.strengths = self.strengths + step
        self._doubt = self._of_leads()
        self._scale = damping(np.minimum(self._doubt, _MOST_DOUBT))
        before, self._variance = self._variance, self._field_variance()
        return max(distance, abs(self._variance / before - 1))

    def _step(self, information: Floats, gradient: Floats) -> Floats:
        self.spread = np.linalg.inv(self._gram(information) + self._prior())
        return np.asarray(self.spread @ gradient)

    def _unusual(self, strengths: Floats) -> Floats:
        """How far each lies from what the prior expects."""
        return strengths

    def _of_leads(self) -> Floats:
        players, signs = self._duels.players.T, self._duels.signs.T
        doubt = np.zeros_like(self._doubt)
        for a, b in product(range(len(players)), repeat=2):
            doubt += signs[a] * signs[b] * self.spread[players[a], players[b]]
        return doubt

    def _total_variance(self) -> float:
        return float(np.trace(self.spread))

    def _prior(self) -> Floats:
        return np.eye(len(self.strengths)) / self._variance

    def _field_variance(self) -> float:
        """Empirical Bayes. A prior far wider than the field would stretch a Swiss's ratings."""
        measured = len(self.strengths) - self._total_variance() / self._variance
        squares = self.strengths @ self._unusual(self.strengths) + USUAL_BOTS * _USUAL_VARIANCE
        return float(np.clip(squares / (measured + USUAL_BOTS), _LEAST_VARIANCE, _MOST_VARIANCE))

    def _height(self, strengths: Floats) -> float:
        """The log-posterior, averaged over the doubt."""
        lead, scale = np.asarray(self._design @ strengths), self._scale
        fits = log_expit(scale * lead) / scale - (1 - self._duels.score) * lead
        squares = strengths @ self._unusual(strengths)
        return float(self._duels.weight @ fits - squares / (2 * self._variance))

    def _slopes(self) -> tuple[Floats, Floats]:
        """Each duel's surprise, and the information that it holds."""
        scale, weight = self._scale, self._duels.weight
        expected = expit(scale * np.asarray(self._design @ self.strengths))
        return weight * (self._duels.score - expected), weight * scale * expected * (1 - expected)

    def _gram(self, weights: Floats) -> Floats:
        """`design.T @ diag(weights) @ design`, without building a sparse array at every step."""
        players, signs, size = self._duels.players, self._duels.signs, len(self.strengths)
        cells = players[:, :, None] * size + players[:, None, :]
        terms = signs[:, :, None] * (signs * weights[:, None])[:, None, :]
        return np.bincount(cells.ravel(), terms.ravel(), size**2).astype(float).reshape(size, size)

    def _scatter(self) -> tuple[csr_array, Floats, float]:
        """The middle of a sandwich estimate, clustered by deal: what was seen, the model's for
        each duel, and a factor on the latter.

        Scatter that was never seen (a sweep, all draws, two deals) is no proof that there is
        none. So each deal's is blended with the model's, by how little is known of its players.
        """
        _, signs, _, _, deal, seats, sides = self._duels
        residual, information = self._slopes()
        rows = np.bincount(deal)
        # As many even deals between these sides alone would give the same certainty.
        evidence = np.bincount(deal, 4 / seats / self._doubt) / rows
        trust = evidence / (evidence + _TRUST_AFTER)
        # The fit has bent towards each deal, and leaves only this part of its surprise to see.
        visible = np.maximum(1 - np.bincount(deal, self._doubt * information / (sides - 1)), 0.05)
        by_deal = csr_array((residual / np.sqrt(visible[deal]), (deal, np.arange(len(deal)))))
        surprises = by_deal @ self._design
        seen = csr_array(surprises.T @ csr_array(surprises.multiply(trust[:, None])))
        # Where rotations repeat each other, the model's scatter is too small by this factor.
        excess = (surprises.data**2).sum() / (information @ (signs**2).sum(axis=1))
        return seen, information * (1 - trust[deal]), float(np.clip(excess, 1, seats.max()))

    def _between_groups(self) -> Floats:
        """Groups that never met may lie as far apart as two unknown bots, however large."""
        links = abs(self._design)
        _, group = connected_components(links.T @ links, directed=False)
        together = group[:, None] == group
        return np.asarray(together * _USUAL_VARIANCE * (1 - 1 / together.sum(axis=0)))

    def _of_the_prior(self) -> Floats:
        """The prior's variance is an estimate too, and an error in it stretches every rating."""
        unmeasured = self.spread / self._variance
        stretch = unmeasured @ self.strengths
        information = (((np.eye(len(stretch)) - unmeasured) ** 2).sum() + USUAL_BOTS) / 2
        return np.asarray(np.outer(stretch, stretch) / information)

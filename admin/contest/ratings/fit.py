"""The Bradley-Terry model, fitted to duels. Strengths are in log-odds."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np

from referee.admin.contest.ratings.design import Design, Floats
from referee.admin.contest.ratings.duels import duels
from referee.admin.contest.ratings.played import MatchRanks
from referee.admin.series.statistics import ELO

# The prior is normal. Its variance starts here, as if from a few bots, and follows the field's.
USUAL_VARIANCE, USUAL_BOTS = (400 / ELO) ** 2, 2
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


def expit(lead: Floats) -> Floats:
    """The chance of a win."""
    return np.asarray(1 / (1 + np.exp(np.minimum(-lead, 700))))


class Fit(ABC):
    """A normal approximation to the posterior: its mean `strengths`, and `spread`, the covariance
    if all matches were independent.

    The mode would be simpler, but it squeezes a wide field, and its intervals then miss.
    Subclasses differ only in their linear algebra.
    """

    spread: Floats

    def __init__(self, names: Sequence[str], played: Iterable[MatchRanks]) -> None:
        self._duels = duels(names, played)
        self._design, count = self._duels.design, len(self._duels.score)
        self.strengths, self._variance = np.zeros(len(names)), USUAL_VARIANCE
        self._doubt: Floats = np.zeros(count)  # The variance of each duel's lead.
        self._scale: Floats = np.ones(count)
        for _ in range(_MOST_STEPS):
            if self._improve() < _CLOSE_ENOUGH:
                break

    @abstractmethod
    def _step(self, information: Floats, gradient: Floats) -> Floats:
        """Newton's step. The two methods below then go by this `information`."""

    @abstractmethod
    def _of_leads(self) -> Floats:
        """The variance of each duel's lead."""

    @abstractmethod
    def _total_variance(self) -> float:
        """The sum of the strengths' variances."""

    def _improve(self) -> float:
        """One step of Newton's method, then the doubt and the prior anew. Gives how far it went."""
        residual, information = self._slopes()
        pull = self._unusual(self.strengths) / self._variance
        step = self._step(information, self._design.by_bot(residual) - pull)
        distance = float(np.abs(step).max())
        height = self._height(self.strengths)
        while self._height(self.strengths + step) < height - 1e-6:  # A sweep can overshoot.
            step /= 2
        self.strengths = self.strengths + step
        self._doubt = self._of_leads()
        self._scale = damping(np.minimum(self._doubt, _MOST_DOUBT))
        before, self._variance = self._variance, self._field_variance()
        return max(distance, abs(self._variance / before - 1))

    def _unusual(self, strengths: Floats) -> Floats:
        """How far each lies from what the prior expects."""
        return strengths

    def _field_variance(self) -> float:
        """Empirical Bayes. A prior far wider than the field would stretch a Swiss's ratings."""
        measured = len(self.strengths) - self._total_variance() / self._variance
        squares = self.strengths @ self._unusual(self.strengths) + USUAL_BOTS * USUAL_VARIANCE
        return float(np.clip(squares / (measured + USUAL_BOTS), _LEAST_VARIANCE, _MOST_VARIANCE))

    def _height(self, strengths: Floats) -> float:
        """The log-posterior, averaged over the doubt."""
        lead, scale = self._design.by_row(strengths), self._scale
        log_chance = np.minimum(scale * lead, 0) - np.log1p(np.exp(-np.abs(scale * lead)))
        fits = log_chance / scale - (1 - self._duels.score) * lead
        squares = strengths @ self._unusual(strengths)
        return float(self._duels.weight @ fits - squares / (2 * self._variance))

    def _slopes(self) -> tuple[Floats, Floats]:
        """Each duel's surprise, and the information that it holds."""
        scale, weight = self._scale, self._duels.weight
        expected = expit(scale * self._design.by_row(self.strengths))
        return weight * (self._duels.score - expected), weight * scale * expected * (1 - expected)

    def _scatter(self) -> list[tuple[Design, Floats]]:
        """The middle of a sandwich estimate, clustered by deal: the sum of these weighted Gram
        matrices. One is what was seen, and the other is the model's.

        Scatter that was never seen (a sweep, all draws, two deals) is no proof that there is
        none. So each deal's is blended with the model's, by how little is known of its players.
        """
        design, _, _, deal, seats, sides = self._duels
        if not len(deal):
            return []
        residual, information = self._slopes()
        rows = np.bincount(deal)
        # As many even deals between these sides alone would give the same certainty.
        evidence = np.bincount(deal, 4 / seats / self._doubt) / rows
        trust = evidence / (evidence + _TRUST_AFTER)
        # The fit has bent towards each deal, and leaves only this part of its surprise to see.
        visible = np.maximum(1 - np.bincount(deal, self._doubt * information / (sides - 1)), 0.05)
        surprises = design.merged(deal, residual / np.sqrt(visible[deal]))
        # Where rotations repeat each other, the model's scatter is too small by this factor.
        excess = (surprises.values**2).sum() / design.squared().by_bot(information).sum()
        unseen = np.clip(excess, 1, seats.max()) * information * (1 - trust[deal])
        return [(surprises, trust), (design, unseen)]

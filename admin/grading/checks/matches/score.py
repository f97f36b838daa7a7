"""`score`: the mean of the points that the game itself gives."""

import math
from statistics import fmean

from referee.admin.grading.checks.matches.base import LOGS_HANDED_OUT, MatchCheck, Record
from referee.admin.grading.checks.matches.luck import (
    Measured,
    Scale,
    margin,
    measure,
    score_interval,
)
from referee.admin.grading.checks.matches.trial import Trial
from referee.admin.grading.marks import Loss, Mark
from referee.admin.grading.rubric_file import ScoreOptions
from referee.admin.grading.scheduler import Steps
from referee.admin.grading.work import Work
from referee.admin.series.scores import score_format
from referee.admin.series.statistics import FEW_DEALS
from referee.engine.files.units import counted
from referee.engine.kinds import lowest_score


class ScoreCheck(MatchCheck[ScoreOptions]):
    fewest_deals = FEW_DEALS

    def load(self) -> None:
        if not self.is_opposed() and "against" in self.options.model_fields_set:
            message = f"{self.game.name} is played alone here; remove 'against'"
            raise self.course.config.error((*self.at, "against"), message)
        super().load()

    @property
    def scale(self) -> Scale:
        return Scale(self.options.zero_at, self.options.at_least, self.points)

    def value(self, trial: Trial) -> float:
        return trial.scores[trial.seat]

    def outcome_text(self, trial: Trial) -> str:
        return f"scored {self.value(trial):,.10g}"

    def measure(self, record: Record) -> Measured:
        """Leaving a match never pays, and an opponent that leaves does the student no harm."""
        samples, lowest = list(record.samples), self._lowest(record)
        for number, ending in enumerate(record.endings):
            if ending:
                samples[number] = samples[number]._replace(value=lowest)
        if others := [s.value for n, s in enumerate(samples) if n not in record.cut_short]:
            usual = fmean(others)
            for number in record.cut_short:
                if not record.endings[number] and samples[number].value < usual:
                    samples[number] = samples[number]._replace(value=usual)
        return measure(samples, score_interval)

    def _lowest(self, record: Record) -> float:
        lowest = lowest_score(self.game, self.seats)
        if lowest is None:
            lowest = min(sample.value for sample in record.samples)
        return min(lowest, self.options.zero_at)

    def luck_of_one_match(self, work: Work, seed: int) -> Steps[float]:
        """Scores have no known range, so this goes by a few matches of this bot's."""
        _, measured = yield from self.briefly().play(work, seed)
        return margin(measured.mean) * math.sqrt(measured.matches) * self.scale.slope

    def explain(self, work: Work, record: Record, measured: Measured, score: float) -> Mark:
        options, (mean, low, high) = self.options, measured.mean
        matches, digits = counted(measured.matches, "match"), score_format([mean])
        summary = f"Scored {mean:{digits}} on average in {matches}{self.opponents_text()}"
        if math.isfinite(low):
            rough = "rough " if measured.deals < FEW_DEALS else ""
            summary += f" ({rough}95% interval {low:{digits}} to {high:{digits}})"
        summary += "."
        if left := sum(map(bool, record.endings)):
            each = f"{self._lowest(record):,.10g}"
            summary += f" It fouled in or resigned {left:,}, and each of those counts as {each}."
        if mean >= options.at_least:
            return Mark(score, summary)
        reason = (
            f"It scored too little: full marks need an average of {options.at_least:,.10g}, "
            f"and {options.zero_at:,.10g} earns nothing. Its worst matches:"
        )
        exhibits = self.exhibits(work, record.below(options.at_least)[:LOGS_HANDED_OUT])
        return Mark(score, summary, [Loss(self.points - score, reason, exhibits)])

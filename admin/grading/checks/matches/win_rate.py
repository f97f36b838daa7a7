"""`win-rate`, which is also each rung of a `ladder`."""

from referee.admin.grading.checks.matches.base import LOGS_HANDED_OUT, MatchCheck, Record
from referee.admin.grading.checks.matches.luck import Measured, Scale
from referee.admin.grading.checks.matches.trial import Trial
from referee.admin.grading.marks import Loss, Mark
from referee.admin.grading.rubric_file import WinRateOptions
from referee.admin.grading.work import Work
from referee.admin.match.result import DRAW, VICTORY
from referee.engine.files.units import counted
from referee.engine.kinds import can_be_lost

_EXTRA_BATCHES = 4


class WinRate(MatchCheck[WinRateOptions]):
    def load(self) -> None:
        if not can_be_lost(self.game, self.seats):
            raise self.course.config.error(
                (*self.at, "kind"),
                f"{self.game.name} has no opponent and cannot be lost, so every bot would have "
                "the same rate of wins; use 'kind: score', or a 'scenario' with triggers",
            )
        super().load()

    @property
    def scale(self) -> Scale:
        return Scale(self.options.zero_at, self.options.at_least, self.points)

    def value(self, trial: Trial) -> float:
        draw = 0.5 if self.opponents else 0.0  # Alone, it means only that there was no victory.
        return {VICTORY: 1.0, DRAW: draw}.get(trial.outcome, 0.0)

    def most_matches(self) -> int:
        if self.options.precision:
            return super().most_matches()
        return self.options.max_matches or self.options.matches * _EXTRA_BATCHES

    def matches_wanted(self, measured: Measured) -> int:
        is_close = measured.mean.low < self.options.at_least < measured.mean.high
        return measured.matches + self.options.matches * (is_close and not measured.exhausted)

    def explain(self, work: Work, record: Record, measured: Measured, score: float) -> Mark:
        options, share = self.options, measured.mean
        summary = (
            f"Won {share.value:.1%} of {counted(measured.matches, 'match')}{self.opponents_text()} "
            f"(95% interval {share.low:.0%} to {share.high:.0%})."
        )
        if self.opponents and (draws := record.outcomes[DRAW]):
            summary += f" That counts {counted(draws, 'draw')} as half a win each."
        if measured.matches > options.matches and not options.precision:
            summary += " It played extra matches, because it was close to the line."
        if share.value >= options.at_least:
            return Mark(score, summary)
        reason = (
            f"It won too few: full marks need {options.at_least:.0%}, and {options.zero_at:.0%} "
            "earns nothing. Some of the matches that it did not win:"
        )
        exhibits = self.exhibits(work, record.below(1)[:LOGS_HANDED_OUT])
        return Mark(score, summary, [Loss(self.points - score, reason, exhibits)])

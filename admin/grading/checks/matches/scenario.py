"""`scenario`: a mission, set by triggers or by a position."""

import re
from functools import cached_property

from referee.admin.grading.checks.matches.base import LOGS_HANDED_OUT, MatchCheck, Record
from referee.admin.grading.checks.matches.luck import Measured, Scale
from referee.admin.grading.checks.matches.trial import Trial
from referee.admin.grading.marks import Loss, Mark
from referee.admin.grading.rubric_file import ScenarioOptions
from referee.admin.grading.work import Work
from referee.admin.match.result import VICTORY
from referee.engine.files.units import counted


class ScenarioCheck(MatchCheck[ScenarioOptions]):
    def load(self) -> None:
        config = self.course.config
        if not (self.settings.triggers or self.settings.position or self.options.openings):
            raise config.error(self.at, "a scenario needs 'triggers', a 'position' or both")
        if self.options.seat >= self.seats:
            message = f"'seat' must be from 0 to {self.seats - 1}"
            raise config.error((*self.at, "seat"), message)
        super().load()

    @property
    def scale(self) -> Scale:
        return Scale(0, self.options.at_least, self.points)

    def value(self, trial: Trial) -> float:
        return float(trial.outcome == VICTORY)

    def deal_and_seat(self, number: int) -> tuple[int, int]:
        return number, self.options.seat

    def explain(self, work: Work, record: Record, measured: Measured, score: float) -> Mark:
        won, needed = record.outcomes[VICTORY], self.options.at_least
        summary = f"Won the mission in {won:,} of {counted(measured.matches, 'match')}."
        if measured.mean.value >= needed:
            return Mark(score, summary)
        reason = f"Full marks need victory in {needed:.0%} of the matches. A draw is not enough."
        exhibits = self.exhibits(work, record.below(1)[: 2 * LOGS_HANDED_OUT])
        return Mark(
            score, summary, [Loss(0, self._mission()), Loss(self.points - score, reason, exhibits)]
        )

    def reason_text(self, trial: Trial) -> str:
        """With the mission's rules by their numbers on the page, and not by their lines."""
        numbers = {str(line): f"rule {place}" for place, (line, _) in enumerate(self._rules, 1)}
        trigger = re.compile(r"the trigger at [^;]*?:(\d+)")
        return trigger.sub(
            lambda at: f"{numbers.get(at[1], 'a rule')} of the mission", trial.reason
        )

    def _mission(self) -> str:
        from referee.engine.triggers import mission_of

        title, description = mission_of(self.settings.triggers)
        position = self.settings.position
        start = f", starting from {position}" if position else ""
        goal = f"The mission is to win in seat {self.options.seat}{self.opponents_text()}{start}."
        rules = [f"Rule {place}. {text}" for place, (_, text) in enumerate(self._rules, 1)]
        added = ["It adds to the game's rules, for every seat:"] if rules else []
        return "\n".join(filter(None, [title, description, goal, *added, *rules]))

    @cached_property
    def _rules(self) -> list[tuple[int, str]]:
        """Each trigger's line, and what it does in words."""
        from referee.admin.web.replay.briefing import mission_rules

        return [(each.line, each.text) for each in mission_rules(self.settings, self.seats)]

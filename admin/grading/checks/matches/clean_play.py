"""`clean-play`: matches that were played to the end without a foul."""

from collections import Counter

from referee.admin.grading.checks.matches.base import MatchCheck, Record
from referee.admin.grading.checks.matches.luck import Measured, Scale
from referee.admin.grading.checks.matches.trial import RESIGNED, Trial
from referee.admin.grading.marks import Loss, Mark
from referee.admin.grading.rubric_file import MatchesOptions
from referee.admin.grading.work import Work
from referee.engine.files.units import counted
from referee.proxy.protocol.dialects import dialect_for


class CleanPlay(MatchCheck[MatchesOptions]):
    @property
    def scale(self) -> Scale:
        return Scale(0, 1, self.points)

    def value(self, trial: Trial) -> float:
        return float(not trial.ending)

    def explain(self, work: Work, record: Record, measured: Measured, score: float) -> Mark:
        endings, matches = Counter(filter(None, record.endings)), measured.matches
        rules = {rule.name: rule.summary for rule in dialect_for(self.game).all_rules()}
        losses = []
        for ending, count in endings.items():
            shown, some = record.worst[ending], counted(count, "match")
            reason = f"It resigned {some}. Only a match that it plays to the end shows clean play."
            if foul := shown[0].trial.foul:
                meaning = f": the player {rules[foul.rule]}" if foul.rule in rules else ""
                reason = f"{ending} in {some}{meaning}."
            losses.append(Loss(self.points * count / matches, reason, self.exhibits(work, shown)))
        return Mark(score, _summary(endings, counted(matches, "match")), losses)


def _summary(endings: Counter[str], matches: str) -> str:
    counts = {"fouled in": endings.total() - endings[RESIGNED], RESIGNED: endings[RESIGNED]}
    faults = " and ".join(f"{verb} {count:,}" for verb, count in counts.items() if count)
    return f"It {faults} of {matches}." if faults else f"It played {matches} without a foul."

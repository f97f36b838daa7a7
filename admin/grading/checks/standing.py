"""`standing`: points for the rating earned in a finished contest."""

from referee.admin.contest.store.results import Results
from referee.admin.grading.checks.base import Check
from referee.admin.grading.marks import Exhibit, Loss, Mark, Ungraded
from referee.admin.grading.rubric_file import StandingOptions
from referee.admin.grading.scheduler import Steps
from referee.admin.grading.work import Work
from referee.engine.files.errors import InputError, excerpt, suggest


class StandingCheck(Check[StandingOptions]):
    program = None

    def load(self) -> None:
        config, options = self.course.config, self.options
        with config.at(*self.at, "contest"), Results(config.path(options.contest)) as results:
            if not results.status().finished:
                raise InputError("this contest is not finished; resume it with `referee run`")
            self._rows = {row.name: row for row in results.standings()}
            self._by_digest = {entrant.digest: entrant.name for entrant in results.entrants()}
        for key, name in (("low", options.low), ("high", options.high)):
            if name not in self._rows:
                message = f"the contest has no '{excerpt(name)}'; {suggest(name, self._rows)}"
                raise config.error((*self.at, key), message)
        self._low, self._high = self._rows[options.low].rating, self._rows[options.high].rating
        if self._low >= self._high:
            message = f"{options.high} must be rated above {options.low}"
            raise config.error((*self.at, "high"), f"{message} ({self._high} and {self._low})")

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        yield ()
        names = work.handin.name, self._by_digest.get(work.received().digest), *work.aliases
        row = next((self._rows[name] for name in names if name in self._rows), None)
        if row is None:
            raise Ungraded("no entrant of the contest has this submission's name or files")
        options = self.options
        share = 0.0 if row.forfeit else credit(row.rating, self._low, self._high, options.floor)
        summary = f"Rated {row.rating:.0f} (95% interval {row.low:.0f} to {row.high:.0f})."
        if row.forfeit:
            summary = f"It forfeited the contest: {row.forfeit}"
        reason = (
            f"Full marks need a rating of {self._high:.0f}, that of {options.high}. "
            f"{options.low}'s {self._low:.0f} earns {options.floor:.0%}."
        )
        record = f"{row.wins} won, {row.draws} drawn, {row.losses} lost, {row.fouls} with a foul."
        loss = Loss(self.points * (1 - share), reason, [Exhibit("Its matches", record)])
        return Mark(self.points * share, summary, [loss] if share < 1 else [])


def credit(rating: float, low: float, high: float, floor: float) -> float:
    """An S-curve that is flat at both ends, so that no rating sits on a cliff."""
    way = min(1.0, max(0.0, (rating - low) / (high - low)))
    return floor + (1 - floor) * way * way * (3 - 2 * way)

"""`standing`: points for the rating, or the mean score, from a finished contest or a ladder."""

import math

from referee.admin.contest.ladder.ranking.evidence import FEWEST_MATCHES
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.store.records import Standing
from referee.admin.contest.store.results import Results
from referee.admin.grading.checks.base import Check
from referee.admin.grading.marks import Exhibit, Loss, Mark, Ungraded
from referee.admin.grading.rubric_file import StandingOptions
from referee.admin.grading.scheduler import Steps
from referee.admin.grading.work import Work
from referee.admin.series.scores import score_format
from referee.engine.files.errors import InputError, excerpt, suggest
from referee.proxy.intake.names import listing

_VOIDED = "the game or the server failed in a tenth or more of the ranked matches of these teams"


class StandingCheck(Check[StandingOptions]):
    program = None

    def load(self) -> None:
        config, options = self.course.config, self.options
        with config.at(*self.at, "contest"), Results(config.path(options.contest)) as results:
            self._is_ladder, status = results.is_ladder(), results.status()
            if not (self._is_ladder or status.finished):
                raise InputError("this contest is not finished; resume it with `referee run`")
            self._rank_by, self._not_entered = results.rank_by(), results.not_entered()
            self._rows = {row.name: row for row in results.standings()}
            self._digests = {each.name: each.digest for each in results.entrants()}
            self._members, self._never_played = results.members(), results.never_played()
        if self._is_ladder:
            self._read_ladder()
            if status.starved:
                share = f"{status.starved:,} of the ladder's {status.matches:,} ranked matches"
                self.warnings.append(f"a busy host starved {share}, which can change who wins")
        self._noun = "rating" if self._rank_by == "wins" else "mean score"
        self._low, self._high = self._anchor("low", options.low), self._anchor("high", options.high)
        if self._low >= self._high:
            message = f"{options.high} must have a higher {self._noun} than {options.low}"
            raise config.error((*self.at, "high"), f"{message} ({self._high} and {self._low})")

    def _read_ladder(self) -> None:
        """By version, since the table of a ladder that was stopped may be behind its teams."""
        folder = self.course.config.path(self.options.contest)
        with LadderStore(folder) as ladder, ladder.database.transaction():
            teams = [team for team in ladder.teams.all() if team.entered]
            rows = {team.name: ladder.table.rating(team.active) for team in teams if team.active}
            self._rows = {name: row._replace(name=name) for name, row in rows.items() if row}
            if any(ladder.uploads.is_open(team.id) for team in teams):
                self.warnings.append("the ladder still takes uploads, so its standings may change")
            voided = ladder.troubles.often_voided()
            if names := listing(team.label for team in teams if team.id in voided):
                self.warnings.append(f"{_VOIDED}: {names}")

    def _anchor(self, key: str, name: str) -> float:
        if name not in self._rows:
            message = f"the contest has no '{excerpt(name)}'; {suggest(name, self._rows)}"
        elif measure := self._rows[name].measure(self._rank_by):
            return measure.value
        else:
            message = f"'{excerpt(name)}' has no score in the contest"
        raise self.course.config.error((*self.at, key), message)

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        yield ()
        row, options = self._row(work), self.options
        if row is None:
            loss = Loss(self.points, "Only a version that the ladder accepts takes part.")
            return Mark(0.0, "The ladder accepted none of the team's uploads.", [loss])
        if row.forfeit or row.name in self._never_played:
            loss = Loss(self.points, "A bot that takes no part in the contest earns nothing.")
            cause = row.forfeit or "it fouled before play in every match."
            return Mark(0.0, f"It forfeited the contest: {cause}", [loss])
        if self._is_ladder and row.played < FEWEST_MATCHES:
            raise Ungraded(f"it has not played its {FEWEST_MATCHES} ranked matches; run the ladder")
        if not (measure := row.measure(self._rank_by)):
            raise Ungraded("it finished no match in the contest")
        score, low, high = (
            self.points * credit(figure, self._low, self._high, options.floor) for figure in measure
        )
        summary = f"Its {self._noun} is {self._figure(measure.value)}"
        if math.isfinite(measure.low):
            summary += (
                f" (95% interval {self._figure(measure.low)} to {self._figure(measure.high)})"
            )
        reason = (
            f"Full marks need {options.high}'s {self._noun} of {self._figure(self._high)}. "
            f"{options.low}'s {self._figure(self._low)} earns {options.floor:.0%}."
        )
        record = f"{row.wins} won, {row.draws} drawn, {row.losses} lost, {row.fouls} with a foul."
        if self._rank_by == "score":
            record = f"{row.played} played, {row.fouls} with a foul."
        loss = Loss(self.points - score, reason, [Exhibit("Its matches", record)])
        losses = [loss] if score < self.points else []
        return Mark(score, f"{summary}.", losses, interval=(round(low, 2), round(high, 2)))

    def _row(self, work: Work) -> Standing | None:
        """By who is in each entrant. A contest that was given no class list has only names.

        None if it is the team's own doing that it has no row.
        """
        member_of = self._members.entrant_of(work.people)
        if member_of not in (*self._rows, *self._not_entered):
            if work.handin.rejected:
                return None
            # Names and files could now lead only to another team's row, or to a reference's.
            if member_of and self._is_ladder:
                raise Ungraded("its team has no version in the ladder's standings")
        twins = [name for name, digest in self._digests.items() if digest == work.received().digest]
        own = [*work.aliases[:1], work.handin.name]
        names = member_of, *own, *twins[: len(twins) == 1], *work.aliases[1:], *twins
        for name in filter(None, names):
            if name in self._rows:
                return self._rows[name]
            if name in self._not_entered:
                raise Ungraded(f"it is not in the contest: {self._not_entered[name]}")
        raise Ungraded("no entrant of the contest has this student, or this work's name or files")

    def _figure(self, value: float) -> str:
        return (
            f"{value:.0f}"
            if self._rank_by == "wins"
            else format(value, score_format([self._low, self._high]))
        )


def credit(value: float, low: float, high: float, floor: float) -> float:
    """An S-curve that is flat at both ends, so that no rating sits on a cliff."""
    way = min(1.0, max(0.0, (value - low) / (high - low)))
    return floor + (1 - floor) * way * way * (3 - 2 * way)

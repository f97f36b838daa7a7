"""The table, for those who are signed in and for the lecture hall."""

import math
from itertools import chain
from typing import NamedTuple

from flask import abort, g

from referee.admin.contest.ladder.store.records import Team
from referee.admin.contest.store.records import Standing
from referee.admin.series.scores import score_format
from referee.admin.series.statistics import Interval
from referee.admin.web.ladder.access import Audience, Routes, account
from referee.admin.web.ladder.names import Names
from referee.admin.web.ladder.site import render_page, site
from referee.admin.web.report.charts import Axis

routes = Routes("standings", __name__)

_NEIGHBOURS = 3


class Row(NamedTuple):
    team: Team
    name: str  # As the reader may know it.
    standing: Standing
    measure: Interval | None


class Table:
    def __init__(self, names: Names) -> None:
        self._rank_by = site().ladder.rank_by
        self.by_score = self._rank_by == "score"
        playing = {team.name: team for team in names.teams.values() if team.playing}
        self.rows = [
            Row(team, names.shown(team.id), standing, self.measure(standing))
            for standing in site().store.table.rows()
            if (team := playing.get(standing.name))
        ]
        # Equals are stored in the order of their names, which would give those away.
        self.rows.sort(key=lambda row: (row.standing.rank, names.pseudonyms[row.team.id]))
        scores = [row.standing.score for row in self.rows]
        self._format = score_format(scores) if self.by_score else ".0f"

    def measure(self, standing: Standing | None) -> Interval | None:
        return standing.measure(self._rank_by) if standing and standing.played else None

    def row(self, team: int) -> Row | None:
        return next((row for row in self.rows if row.team.id == team), None)

    def around(self, team: int) -> list[Row]:
        """A few rows, with the team's in the middle if it has one."""
        own, count = self.row(team), 2 * _NEIGHBOURS + 1
        first = min(self.rows.index(own) - _NEIGHBOURS, len(self.rows) - count) if own else 0
        return self.rows[max(first, 0) :][:count]

    def axis(self, rows: list[Row]) -> Axis:
        return Axis(chain(*(row.measure or () for row in rows)), 0 if self.by_score else 50)

    def figure(self, value: float) -> str:
        return format(value, self._format)

    def bounds(self, measure: Interval | None) -> str:
        if measure is None or not math.isfinite(measure.low):
            return ""
        return f"{self.figure(measure.low)} to {self.figure(measure.high)}"


@routes.page("/standings", Audience.SIGNED_IN)
def table() -> str:
    names = Names(account())
    absent = (t for t in names.teams.values() if t.entered and not (t.active or t.reference))
    return render_page(
        "standings.html",
        live=15,
        names=names,
        table=Table(names),
        without_bot=sorted(absent, key=lambda team: names.shown(team.id).casefold()),
        **state(),
    )


@routes.page("/public", Audience.ANYONE)
def public() -> str:
    store = site().store
    if not store.staff.public() and not (g.account and g.account.staff):
        abort(403, "The staff have not switched the public page on.")
    shown = Table(Names(None))  # Also for the staff, whose screen it may be.
    return render_page("public.html", live=5, table=shown, **state())


def state(team: int | None = None) -> dict[str, object]:
    """For the badges beside a heading."""
    store = site().store
    return {
        "paused": store.staff.paused(),
        "is_public": store.staff.public(),
        "deadline": store.uploads.deadline(team),
        "is_open": store.uploads.is_open(team),
    }

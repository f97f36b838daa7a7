"""A team's own page, and its challenges."""

import time
from typing import NamedTuple

from flask import abort, flash, redirect, request, url_for
from werkzeug import Response

from referee.admin.contest.ladder.store.records import Challenge, Refusal, Team
from referee.admin.web.ladder.access import Audience, Routes, account
from referee.admin.web.ladder.charts import RankChart, VersionChart
from referee.admin.web.ladder.matches import MatchLine, match_line
from referee.admin.web.ladder.names import Names
from referee.admin.web.ladder.site import render_page, site
from referee.admin.web.ladder.standings import Table, state
from referee.admin.web.ladder.uploading import MOST_FILES
from referee.proxy.intake.names import JUNK

routes = Routes("team", __name__)

_CHARTED, _LISTED, _MATCHES, _CHALLENGES = 12, 5, 8, 4


class Asked(NamedTuple):
    challenge: Challenge
    opponent: str
    lines: list[MatchLine]


@routes.page("/", Audience.SIGNED_IN)
def home() -> Response | str:
    team = account().team
    return redirect(url_for("staff.teams"), 303) if team is None else overview(team)


@routes.page("/teams/<int:team_id>", Audience.TEAM)
def overview(team_id: int) -> str:
    store = site().store
    names = Names(account())
    team, table = names.teams.get(team_id) or abort(404), Table(names)
    versions = [(v, store.table.rating(v.id)) for v in store.uploads.of_team(team_id, 3 * _CHARTED)]
    active = store.uploads.get(team.active)
    if active and active.number < versions[:_LISTED][-1][0].number:
        older = [each for each in versions[_LISTED:] if each[0].id != active.id]
        versions[_LISTED:] = [(active, store.table.rating(active.id)), *older]
    rated = [(v.number, measure) for v, rating in versions if (measure := table.measure(rating))]
    references = [row for row in table.rows if row.team.reference and row.team.id != team_id]
    history, asked = store.table.history(team_id), _challenges(team_id, names)
    states = {version.state for version, _ in versions} | {each.challenge.state for each in asked}
    return render_page(
        "team.html",
        live=4 if "waiting" in states else 10,
        team=team,
        names=names,
        table=table,
        people=store.people.of_team(team_id),
        active=active,
        versions=[each for at, each in enumerate(versions) if at < _LISTED or each[0] == active],
        version_chart=VersionChart(sorted(rated[:_CHARTED]), references) if rated else None,
        rank_chart=RankChart(history, time.time() // 60 * 60) if history else None,
        lines=[match_line(match, names) for match in store.matches.page(team_id, count=_MATCHES)],
        uploads_left=store.uploads.left(team_id),
        upload={"junk": JUNK.pattern, "most_files": MOST_FILES, "refusal": _refusal(team_id)},
        asked=asked,
        challenges_left=store.challenges.left(team_id),
        opponents=_opponents(team_id, names),
        **state(team_id),
    )


@routes.act("/challenge", Audience.STUDENT)
def challenge() -> Response:
    store, asker = site().store, account()
    names, wanted = Names(asker), request.form.get("opponent")
    others = (team for team in names.teams if team != asker.team)
    opponent = next((team for team in others if names.handle(team) == wanted), None)
    if opponent is None:
        abort(400, "Choose an opponent from the list.")
    store.challenges.ask(asker, opponent)
    flash(f"Your challenge to {names.shown(opponent)} is in the queue.")
    return redirect(url_for(".home"), 303)


def _refusal(team: int) -> Refusal | None:
    """Why the page has no upload form. A wait of under a minute does not take it away."""
    try:
        site().store.uploads.check(team)
    except Refusal as refusal:
        return None if refusal.reason == "rate" else refusal
    return None


def _opponents(team: int, names: Names) -> list[Team]:
    allowed = site().store.challenges.opponents(team)
    return sorted(allowed, key=lambda other: names.shown(other.id).casefold())


def _challenges(team: int, names: Names) -> list[Asked]:
    store, asked = site().store, []
    for each in store.challenges.of_team(team, _CHALLENGES):
        played = store.matches.page(purpose="challenge", cause=each.id)
        lines = [match_line(match, names) for match in reversed(played)]
        asked.append(Asked(each, names.shown(each.opponent), lines))
    return asked

"""A team's versions: each one's verdict, its evidence and its files."""

from pathlib import Path

from flask import Response, abort, flash, redirect, request, url_for
from werkzeug import Response as Redirect

from referee.admin.contest.ladder.store.checks import CheckResults
from referee.admin.contest.ladder.store.records import Version
from referee.admin.match.result import CalledFoul
from referee.admin.web.ladder.access import Audience, Routes, account
from referee.admin.web.ladder.downloads import attachment, upload_as_attachment
from referee.admin.web.ladder.matches import match_line
from referee.admin.web.ladder.names import Names
from referee.admin.web.ladder.progress import progress_of
from referee.admin.web.ladder.site import render_page, site
from referee.admin.web.ladder.standings import Table, state
from referee.proxy.shell import shell_line

routes = Routes("versions", __name__)

_ALL = "/teams/<int:team_id>/versions"
_ONE = f"{_ALL}/<int:number>"
_PAGE = 50


@routes.page(_ALL, Audience.TEAM)
def listing(team_id: int) -> str:
    store = site().store
    names, before = Names(account()), request.args.get("before", type=int)
    team = names.teams.get(team_id) or abort(404)
    versions = [v for v in store.uploads.of_team(team_id) if not before or v.number < before]
    return render_page(
        "versions.html",
        team=team,
        table=Table(names),
        versions=[(version, store.table.rating(version.id)) for version in versions[:_PAGE]],
        older=versions[_PAGE - 1].number if versions[_PAGE:] else None,
        **state(team_id),
    )


@routes.page(_ONE, Audience.TEAM)
def one(team_id: int, number: int) -> str:
    store, version = site().store, _find(team_id, number)
    names, progress = Names(account()), progress_of(version)
    report, team = store.uploads.report(version.id), names.teams[team_id]
    trial = store.matches.get(report["match"]) if report.get("match") else None
    matches = store.matches.page(version=version.id, count=10)
    is_active, rating = team.active == version.id, store.table.rating(version.id)
    return render_page(
        "version.html",
        live=progress.refresh or (is_active and 10),
        team=team,
        version=version,
        active=store.uploads.get(team.active),
        progress=progress,
        report=report,
        foul=CalledFoul(**report["foul"]) if report.get("foul") else None,
        command=_case_command(number),
        trial=trial and match_line(trial, names),
        checks=CheckResults(store.database).get(version.id),
        files=store.uploads.sizes(version.id),
        table=rating and Table(names),
        rating=rating,
        lines=[match_line(match, names) for match in matches],
        **state(team_id),
    )


@routes.page(f"{_ONE}/files", Audience.TEAM)
def files(team_id: int, number: int) -> Response:
    store = site().store
    found = store.uploads.files(_find(team_id, number).id) or abort(404, "It has no files here.")
    return upload_as_attachment(found, store.teams.existing(team_id).label, number)


@routes.page(f"{_ONE}/case", Audience.TEAM)
def case(team_id: int, number: int) -> Response:
    report = site().store.uploads.report(_find(team_id, number).id)
    found = report.get("case") or abort(404, "Its trial match had no foul.")
    return attachment(found.encode(), _case_file(number))


@routes.page(f"{_ONE}/feedback", Audience.TEAM)
def feedback(team_id: int, number: int) -> Response:
    page = CheckResults(site().store.database).page(_find(team_id, number).id)
    if page is None:
        abort(404, "Its checks have not run, or their page has made room for newer ones.")
    policy = "sandbox allow-downloads; frame-ancestors 'self'"
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": policy})


@routes.act("/active", Audience.STUDENT)
def choose() -> Redirect:
    version = site().store.uploads.choose(account(), request.form.get("number", 0, type=int))
    flash(f"Version {version.number} now plays for your team.")
    return redirect(url_for("team.home"), 303)


def _find(team: int, number: int) -> Version:
    return site().store.uploads.find(team, number) or abort(404, "There is no such version.")


def _case_file(number: int) -> str:
    return f"v{number}-foul.xml"


def _case_command(number: int) -> str:
    plugin = site().ladder.settings.game.plugin
    game = ["--game", Path(plugin).name] if plugin else []
    return shell_line("referee", "test", _case_file(number), *game, "--player", "BOT")

"""The staff's pages and acts. The store records each act."""

from collections.abc import Callable

from flask import abort, flash, redirect, request, url_for
from werkzeug import Response

from referee.admin.contest.ladder.store.records import Overview
from referee.admin.web.ladder.access import Audience, Routes, account
from referee.admin.web.ladder.names import Names
from referee.admin.web.ladder.signing_in import sign_in
from referee.admin.web.ladder.site import render_page, site
from referee.admin.web.ladder.standings import Table, state
from referee.engine.files.errors import InputError
from referee.engine.files.units import counted

routes = Routes("staff", __name__, url_prefix="/staff")

_PAGE = 100
_FILTERS: dict[str, Callable[[Overview], bool]] = {
    "all": lambda _: True,
    "no bot": lambda row: row.team.entered and not row.active,
    "failing": lambda row: bool(
        row.trouble or row.voided or (row.failed and row.failed == row.latest)
    ),
    "out": lambda row: not row.team.entered,
}


@routes.page("", Audience.STAFF)
def teams() -> str:
    store = site().store
    names, rows = Names(account()), store.teams.overview()
    rows = [row for row in rows if not row.team.reference]
    groups = {name: list(filter(keeps, rows)) for name, keeps in _FILTERS.items()}
    show = next((name for name in groups if name == request.args.get("show")), "all")
    return render_page(
        "staff.html",
        live=10,
        names=names,
        groups=groups,
        show=show,
        ranks={row.team.id: row.standing.rank for row in Table(names).rows if row.measure},
        waiting=len(store.uploads.waiting()),
        troubles=store.troubles.all(),
        activity=site().activity(),
        starved=store.matches.starved(),
        frozen_early=store.staff.frozen_early(),
        **state(),
    )


@routes.page("/queue", Audience.STAFF)
def queue() -> str:
    store = site().store
    return render_page(
        "queue.html",
        live=2,
        by_name={team.name: team for team in store.teams.all()},
        activity=site().activity(),
        troubles=store.troubles.all(),
        **state(),
    )


@routes.page("/record", Audience.STAFF)
def record() -> str:
    acts = site().store.staff.acts(_PAGE, request.args.get("before", type=int))
    return render_page("record.html", acts=acts, older=acts[-1].id if len(acts) == _PAGE else None)


@routes.act("/pause", Audience.STAFF)
def pause() -> Response:
    site().store.staff.pause(on := _switch())
    return _done("Matches are paused. Uploads are still stored." if on else "Matches go on.")


@routes.act("/freeze", Audience.STAFF)
def freeze() -> Response:
    site().store.staff.freeze(on := _switch())
    return _done("Uploads are closed, but for extensions." if on else "The early freeze is undone.")


@routes.act("/public", Audience.STAFF)
def public() -> Response:
    site().store.staff.show_public(on := _switch())
    return _done(f"The public page is {'on' if on else 'off'}.")


@routes.act("/roster", Audience.STAFF)
def roster() -> Response:
    try:
        changes = site().store.staff.read_roster(site().ladder.roster())
    except InputError as error:
        abort(400, f"Nothing was changed. {error}")
    if not changes:
        return _done("The roster is as it was.")
    flash(f"The roster brought {counted(len(changes), 'change')}. links.csv is up to date.")
    return redirect(url_for(".record"), 303)


@routes.act("/teams/<int:team_id>/withdraw", Audience.STAFF)
def withdraw(team_id: int) -> Response:
    site().store.staff.withdraw(team_id, on := _switch())
    return _done("This team is withdrawn." if on else "This team is back.", team_id)


@routes.act("/teams/<int:team_id>/extend", Audience.STAFF)
def extend(team_id: int) -> Response:
    store = site().store
    store.staff.extend(team_id, request.form.get("until", "").replace("T", " ", 1))
    deadline = store.rules.shown(store.uploads.deadline(team_id))
    return _done(f"This team’s deadline: {deadline}.", team_id)


@routes.act("/people/<int:person_id>/link", Audience.STAFF)
def replace_link(person_id: int) -> str:
    """The new link is in this answer alone, and in no address or cookie."""
    store = site().store
    link = store.staff.replace_link(person_id)
    person = store.people.get(person_id) or abort(404)
    if person.id == account().id:
        sign_in(person)
    return render_page("link.html", person=person, link=link)


def _switch() -> bool:
    """A form says which way, so that a second click or a stale page undoes nothing."""
    if (given := request.form.get("on")) not in ("0", "1"):
        abort(400, "The form does not say whether to switch this on or off.")
    return given == "1"


def _done(message: str, team: int | None = None) -> Response:
    flash(message)
    return redirect(url_for("team.overview", team_id=team) if team else url_for(".teams"), 303)

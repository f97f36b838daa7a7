"""A link is exchanged for a cookie. It is never used up, as mail scanners open links too."""

from flask import abort, g, redirect, request, session, url_for
from werkzeug import Response

from referee.admin.contest.ladder.store.people import LINK_PATH
from referee.admin.contest.ladder.store.records import Account
from referee.admin.web.ladder.access import BAD_LINK, SIGNED_IN, Audience, Routes
from referee.admin.web.ladder.site import render_page, site

routes = Routes("signing_in", __name__)

_OFFERED = "offered"


@routes.page(f"{LINK_PATH}<token>", Audience.ANYONE)
def follow_link(token: str) -> Response:
    found = site().store.people.sign_in(token) or abort(401, BAD_LINK)
    # Another site could sign a student in as a rival, to whom their next upload would then go.
    is_sent = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if is_sent and g.account and g.account != found:
        session[_OFFERED] = found.session
        return redirect(url_for(".ask_to_switch"), 303)
    if g.account != found:  # Forms that are open in other tabs keep working.
        sign_in(found)
    return _home()


@routes.page("/switch", Audience.SIGNED_IN)
def ask_to_switch() -> Response | str:
    offered = _offered()
    return render_page("switch.html", offered=offered) if offered else _home()


@routes.act("/switch", Audience.SIGNED_IN)
def switch() -> Response:
    if offered := _offered():
        sign_in(offered)
    return _home()


@routes.act("/out", Audience.SIGNED_IN)
def sign_out() -> Response:
    session.clear()
    return _home()


def sign_in(account: Account) -> None:
    session.clear()
    session.permanent = True
    session[SIGNED_IN] = account.session


def _offered() -> Account | None:
    return site().store.people.account(session.get(_OFFERED, ""))


def _home() -> Response:
    return redirect(url_for("team.home"), 303)

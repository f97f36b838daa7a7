"""Who asks, and whether they may. A route that names no audience is refused to everybody."""

from collections.abc import Callable
from enum import Enum, auto
from functools import wraps
from typing import Any, TypeVar

from flask import Blueprint, abort, g, request, session

from referee.admin.contest.ladder.store.records import Account
from referee.admin.web.ladder.site import site

View = TypeVar("View", bound=Callable[..., Any])

SIGNED_IN = "account"  # The cookie's key for `Account.session`.
BAD_LINK = "This link does not work. It may have been cut short or replaced: ask the staff."


class Audience(Enum):
    ANYONE = auto()
    SIGNED_IN = auto()
    STUDENT = auto()
    TEAM = auto()  # Those of the address's `team_id`, and the staff.
    STAFF = auto()
    PROGRAM = auto()  # A student's, with the link's token in a header. No cookie counts.


_AUDIENCES = {"asset": Audience.ANYONE}


class Routes(Blueprint):
    def page(self, path: str, audience: Audience, method: str = "GET") -> Callable[[View], View]:
        def add(view: View) -> View:
            _AUDIENCES[f"{self.name}.{view.__name__}"] = audience
            served = _from_one_moment(view) if method == "GET" else view
            self.add_url_rule(path, None, served, provide_automatic_options=False, methods=[method])
            return view

        return add

    def act(self, path: str, audience: Audience) -> Callable[[View], View]:
        return self.page(path, audience, "POST")


def _from_one_moment(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def read(**arguments: object) -> Any:
        with site().store.database.transaction():
            return view(**arguments)

    return read


def audience() -> Audience | None:
    return _AUDIENCES.get(request.endpoint or "")


def check_access() -> None:
    wanted = audience()
    g.account = found = _identify() if request.endpoint != "asset" else None
    if wanted is Audience.ANYONE or request.routing_exception:
        return
    if found is None:
        is_program = wanted is Audience.PROGRAM
        abort(401, BAD_LINK if is_program else "Open the personal link that the staff sent you.")
    match wanted:
        case Audience.SIGNED_IN:
            return
        case Audience.STUDENT | Audience.PROGRAM:
            if found.staff:
                abort(403, "The staff’s link belongs to no team. Use a student’s link.")
        case Audience.TEAM:
            if not found.staff and found.team != (request.view_args or {})["team_id"]:
                abort(403, "This belongs to another team.")
        case Audience.STAFF:
            if not found.staff:
                abort(403, "This is for the staff.")
        case _:
            abort(403, "This is open to nobody.")


def account() -> Account:
    """Of a route that is not for anyone."""
    found: Account = g.account
    return found


def _identify() -> Account | None:
    people = site().store.people
    if audience() is Audience.PROGRAM:
        given = request.authorization
        return people.sign_in(given.token) if given and given.token else None
    return people.account(session[SIGNED_IN]) if SIGNED_IN in session else None

"""Lists of matches, and their replays. A team sees those in which it played."""

from typing import NamedTuple, get_args

from flask import Response, abort, request

from referee.admin.contest.ladder.store.records import LadderMatch, Purpose
from referee.admin.match.result import Result
from referee.admin.web.ladder.access import Audience, Routes, account
from referee.admin.web.ladder.downloads import attachment
from referee.admin.web.ladder.names import Names
from referee.admin.web.ladder.replays import Shown, Wanted
from referee.admin.web.ladder.site import render_page, site

routes = Routes("matches", __name__)

_PAGE = 50


class SeatLine(NamedTuple):
    """What anyone at the table may know of a seat. Nothing in it is a bot's own word."""

    seat: int
    team: int | None
    name: str
    version: int | None  # Its number. A reference's and a stand-in's are not shown.
    side: int
    rank: int
    score: float
    outcome: str
    kind: str  # Of its foul, or empty.
    rule: str

    @property
    def title(self) -> str:
        return f"{self.name} v{self.version}" if self.version else self.name


class MatchLine(NamedTuple):
    number: int
    finished: float
    purpose: Purpose
    has_log: bool
    turns: int
    seats: list[SeatLine]  # Empty where the referee failed.


def match_line(found: LadderMatch, names: Names) -> MatchLine:
    match, seats, turns = found.match, [], 0
    if isinstance(match.result, Result):
        turns = match.result.turns
        for at, (seat, player) in enumerate(zip(found.seats, match.result.players, strict=True)):
            is_team = seat.team is not None and not names.teams[seat.team].reference
            who = at, seat.team, names.shown(seat.team), seat.number if is_team else None
            how = player.side, player.rank, player.score, player.outcome
            foul = (player.foul.kind, player.foul.rule) if player.foul else ("", "")
            seats.append(SeatLine._make((*who, *how, *foul)))
    return MatchLine(match.id, match.finished, found.purpose, found.has_log, turns, seats)


@routes.page("/matches", Audience.SIGNED_IN)
def own() -> str:
    """The staff's is of every match."""
    return _listing(account().team)


@routes.page("/teams/<int:team_id>/matches", Audience.TEAM)
def of_team(team_id: int) -> str:
    return _listing((site().store.teams.get(team_id) or abort(404)).id)


@routes.page("/matches/<int:number>", Audience.SIGNED_IN)
def replay(number: int) -> str:
    line, shown = _replayed(number)
    return render_page(
        "replay.html",
        layout="layout.html",
        number=number,
        players=[{"name": seat.title, "side": seat.side, "debugged": False} for seat in line.seats],
        game=f"{site().ladder.game.name} · {line.purpose}",
        time=site().ladder.settings.time,
        seed=None,
        data=shown.data,
    )


@routes.page("/matches/<int:number>/cases/<int:seat>", Audience.SIGNED_IN)
def case(number: int, seat: int) -> Response:
    found = _replayed(number)[1].cases.get(seat) or abort(404, "That seat has no foul of yours.")
    return attachment(found.encode(), f"match-{number}-foul.xml")


def _listing(team: int | None) -> str:
    store = site().store
    purpose = next((p for p in get_args(Purpose) if p == request.args.get("purpose")), None)
    number, before = (request.args.get(key, type=int) for key in ("version", "before"))
    version = (store.uploads.find(team, number) or abort(404)) if team and number else None
    found = store.matches.page(team, version and version.id, purpose, before=before, count=_PAGE)
    names = Names(account())
    return render_page(
        "matches.html",
        live=not before and 15,
        team=names.teams[team] if team else None,
        lines=[match_line(match, names) for match in found],
        here={**(request.view_args or {}), "version": number, "purpose": purpose},
        older=found[-1].match.id if len(found) == _PAGE else None,
    )


def _replayed(number: int) -> tuple[MatchLine, Shown]:
    store = site().store
    found = store.matches.get(number) or abort(404, "There is no such match, or not yet.")
    names = Names(account())
    opponents = frozenset(at for at, seat in enumerate(found.seats) if not names.knows(seat.team))
    if len(opponents) == len(found.seats):
        abort(403, "Your team did not play in this match.")
    gone = "This match’s replay has made room for newer ones. Its result stands."
    log = store.matches.log(number) or abort(410, gone)
    line = match_line(found, names)
    wanted = Wanted(number, tuple(seat.title for seat in line.seats), opponents)
    return line, site().replays.get(wanted, log)

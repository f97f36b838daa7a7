"""Plays a match with people at the table, each of whom has a secret link."""

import secrets
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from flask import Flask, Response, abort, jsonify, request

from referee.admin.match.events import Observer
from referee.admin.match.log import Log
from referee.admin.match.match import Match
from referee.admin.match.play import play_match
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import Notify
from referee.admin.web.rendering import ASSETS, render
from referee.admin.web.seat.person import HumanPlayer
from referee.admin.web.server import local_app, serving
from referee.engine.registry import make_game
from referee.proxy.bot import Bot

_ADDRESS = ("prompt", "section", "choice")


def play_with_people(
    settings: MatchSettings,
    seats: Sequence[Bot | HumanPlayer],
    seed: int,
    notify: Notify,
    finished: Callable[[Log], None] = lambda log: None,
) -> Log:
    """`finished` gets the log before any wait for a browser, and before a Ctrl-C is raised."""
    people = {seat: who for seat, who in enumerate(seats) if isinstance(who, HumanPlayer)}
    with serving(seat_app(list(people.values()), make_game(settings.game).name)) as address:

        def seat_people(match: Match) -> list[Observer]:
            for seat, person in people.items():
                notify(f"{person.name}, take seat {seat} at {address}/seat/{person.secret}/")
            return [person.sit(match, seat) for seat, person in people.items()]

        with _resigning_on_interrupt(list(people.values()), notify) as interrupted:
            log = play_match(settings, seats, seed, seat_people)
        for person in people.values():
            person.finish(log)
        finished(log)
        with suppress(KeyboardInterrupt):
            for person in people.values():
                if seconds := 0.0 if interrupted.is_set() else person.seconds_to_come():
                    kept = f"{person.name}'s link shows the result for {seconds:.0f} s more"
                    notify(f"The match is over. {kept}; Ctrl-C stops waiting.")
                person.wait_until_told(seconds)
    if interrupted.is_set():
        raise KeyboardInterrupt
    return log


@contextmanager
def _resigning_on_interrupt(
    people: Sequence[HumanPlayer], notify: Notify
) -> Iterator[threading.Event]:
    """The first Ctrl-C makes the people resign, so that the match has an end and a whole log."""
    interrupted = threading.Event()
    is_ignored = signal.getsignal(signal.SIGINT) is signal.SIG_IGN  # As in a background job.
    if is_ignored or threading.current_thread() is not threading.main_thread():
        yield interrupted
        return

    def resign(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        interrupted.set()
        notify("The people resign, and the match is played out. Ctrl-C again abandons it.")
        for person in people:
            person.resign()

    usual = signal.signal(signal.SIGINT, resign)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, usual)


def seat_app(people: Sequence[HumanPlayer], game: str) -> Flask:
    app = local_app()

    def holder(secret: str) -> HumanPlayer:
        given = secret.encode(errors="replace")
        holders = [each for each in people if secrets.compare_digest(each.secret.encode(), given)]
        return holders[0] if holders else abort(404)

    @app.get("/seat/<secret>/")
    def page(secret: str) -> str:
        return render("seat.html", "/", name=holder(secret).name, game=game)

    @app.get("/seat/<secret>/news")
    def news(secret: str) -> Response:
        person = holder(secret)
        told = person.news(*(request.args.get(k, 0, int) for k in ("version", "things", "frames")))
        response = jsonify(told)
        if told.get("ending"):
            response.call_on_close(person.told_ending)
        return response

    @app.post("/seat/<secret>/choose")
    def choose(secret: str) -> Response:
        prompt, section, choice = (request.form.get(key, -1, int) for key in _ADDRESS)
        text = request.form.get("text", "")
        return jsonify(taken=holder(secret).answer(prompt, section, choice, text))

    @app.post("/seat/<secret>/resign")
    def resign(secret: str) -> Response:
        holder(secret).resign()
        return jsonify(taken=True)

    @app.get("/seat/<secret>/offline.js")
    def offline(secret: str) -> Response:
        """A service worker can serve only the folder that it came from."""
        holder(secret)
        return Response((ASSETS / "offline.js").read_bytes(), mimetype="text/javascript")

    @app.errorhandler(404)
    def missing(_: Exception) -> Response:
        advice = "Open the whole link that “referee play” printed for your seat."
        return Response(render("failure.html", "/", advice=advice), 404)

    return app

"""Plays a match with people at the table, each of whom has a secret link."""

import secrets
from collections.abc import Sequence

from flask import Flask, Response, abort, jsonify, request

from referee.admin.match.events import Observer
from referee.admin.match.log import Log
from referee.admin.match.match import Match
from referee.admin.match.play import play_match
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import Notify
from referee.admin.web.rendering import render
from referee.admin.web.seat.person import HumanPlayer
from referee.admin.web.server import local_app, serving
from referee.engine.registry import make_game
from referee.proxy.bot import Bot

_ADDRESS = ("prompt", "section", "choice")


def play_with_people(
    settings: MatchSettings, seats: Sequence[Bot | HumanPlayer], seed: int, notify: Notify
) -> Log:
    people = {seat: who for seat, who in enumerate(seats) if isinstance(who, HumanPlayer)}
    with serving(seat_app(list(people.values()), make_game(settings.game).name)) as address:

        def seat_people(match: Match) -> list[Observer]:
            for seat, person in people.items():
                notify(f"{person.name}, take seat {seat} at {address}/seat/{person.secret}/")
            return [person.sit(match, seat) for seat, person in people.items()]

        log = play_match(settings, seats, seed, seat_people)
        for person in people.values():
            person.finish(log)
    return log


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

    @app.errorhandler(404)
    def missing(_: Exception) -> Response:
        advice = "Open the whole link that “referee play” printed for your seat."
        return Response(render("failure.html", "/", advice=advice), 404)

    return app

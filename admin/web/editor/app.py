"""The editor's page and the requests that it makes, all behind one secret link."""

import secrets
from pathlib import Path
from typing import Annotated, Any, Literal

from flask import Blueprint, Flask, Response, abort, request, send_from_directory
from pydantic import BaseModel, Field, ValidationError

from referee.admin.web.editor.changes import Change
from referee.admin.web.editor.review import review
from referee.admin.web.editor.saving import ChangedOnDisk, checked_text
from referee.admin.web.editor.session import Draft, Session
from referee.admin.web.rendering import render
from referee.admin.web.report.pages import PageOptions
from referee.admin.web.report.single import replay_page
from referee.admin.web.server import local_app
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.triggers import limits, mission

MOST_MATCHES = 100

_ASSETS = Path(__file__).with_name("assets")
_TYPES = {".js": "text/javascript", ".css": "text/css"}

Json = dict[str, Any]


class _Asked(BaseModel):
    """Each request brings the page's whole text, so two pages never mix their work."""

    text: str
    version: str
    game: str
    change: Change | None = None
    bots: list[Literal["random", "greedy"]] = []
    matches: Annotated[int, Field(ge=1, le=MOST_MATCHES)] = 1


def editor_app(session: Session) -> Flask:
    app = local_app()
    app.config["MAX_CONTENT_LENGTH"] = 16 * limits.FILE_BYTES  # JSON's escapes are long.
    app.register_blueprint(_routes(session), url_prefix="/edit/<secret>")

    @app.errorhandler(404)
    def missing(_: Exception) -> Response:
        advice = "Open the whole link that “referee triggers” printed."
        return Response(render("failure.html", "/", advice=advice), 404)

    @app.errorhandler(ValidationError)
    def malformed(_: Exception) -> tuple[Json, int]:
        return {"refused": "the editor did not understand this request"}, 400

    @app.errorhandler(InputError)
    @app.errorhandler(RefereeError)
    def refused(error: Exception) -> Json:
        return {"refused": error.message if isinstance(error, InputError) else str(error)}

    return app


def _routes(session: Session) -> Blueprint:
    routes = Blueprint("editor", __name__)

    @routes.url_value_preprocessor
    def check_caller(_: str | None, values: dict[str, Any] | None) -> None:
        given = (values or {}).pop("secret").encode(errors="replace")
        if not secrets.compare_digest(given, session.secret.encode()):
            abort(404)
        if request.origin not in (None, request.host_url.rstrip("/")):
            abort(403)

    def asked() -> _Asked:
        body = _Asked.model_validate(request.get_json())
        body.text = checked_text(body.text)
        return body

    @routes.get("/")
    def page() -> str:
        lengths = {"title": mission.TITLE_LENGTH, "description": mission.DESCRIPTION_LENGTH}
        return render("editor.html", "/", session=session, lengths=lengths, most=MOST_MATCHES)

    @routes.get("/assets/<name>")
    def asset(name: str) -> Response:
        return send_from_directory(_ASSETS, name, mimetype=_TYPES.get(Path(name).suffix))

    @routes.get("/file")
    def file() -> Json:
        return session.open(with_draft="draft" in request.args)

    @routes.post("/game")
    def game() -> Json:
        return session.describe_game(asked().game)

    @routes.post("/review")
    def change_and_review() -> Json:
        body = asked()
        text = checked_text(body.change.apply(body.text)) if body.change else body.text
        session.remember(Draft(text, body.version))
        return review(text, session.game(body.game))

    @routes.post("/save")
    def save() -> Json:
        body = asked()
        try:
            return session.save(Draft(body.text, body.version))
        except ChangedOnDisk:
            return {"changedOnDisk": True}

    @routes.post("/tryout")
    def start_tryout() -> Json:
        body = asked()
        return session.start_tryout(body.game, body.text, body.bots, body.matches).report()

    @routes.get("/tryout")
    def tryout() -> Json:
        return (session.tryout or abort(404)).report()

    @routes.post("/stop")
    def stop() -> Json:
        (session.tryout or abort(404)).stop()
        return {}

    @routes.get("/replay/<int:number>")
    def replay(number: int) -> str:
        played = session.tryout.played if session.tryout else []
        if not 1 <= number <= len(played):
            abort(404)
        return replay_page(played[number - 1].log, PageOptions(triggers=session.path))

    return routes

"""Takes uploads, from the form and from `referee submit`. Only the intake ever opens them."""

from typing import Any

from flask import Flask, abort, jsonify, redirect, request, url_for
from werkzeug import Response

from referee.admin.contest.ladder.store.records import Refusal, Rules, Version
from referee.admin.web.ladder.access import Audience, Routes, account, check_access
from referee.admin.web.ladder.progress import progress_of
from referee.admin.web.ladder.site import site
from referee.engine.files.writing import unused_name
from referee.proxy.intake.names import is_junk

routes = Routes("uploading", __name__)

# In a request's environment: when its last byte came, and why its body could not be kept.
ARRIVED, FAILURE = "referee.arrived", "referee.failure"
MOST_FILES = 1000  # In a form. A zip may hold more.

_FORM, _PROGRAM = "uploading.by_form", "uploading.by_program"
_AROUND_A_FILE = 512  # Bytes of a form, on average.


def largest_body(rules: Rules) -> int:
    return rules.max_size + MOST_FILES * _AROUND_A_FILE


def is_upload() -> bool:
    return request.endpoint in (_FORM, _PROGRAM)


def check_before_reading() -> None:
    """Refuses what can be refused from the headers."""
    if failure := request.environ.get(FAILURE):
        raise failure
    store, length = site().store, request.content_length or 0
    request.max_content_length = most = largest_body(rules := store.rules)
    request.max_form_parts = MOST_FILES + 3  # With the token, and a chooser that was left empty.
    size = length - (most - rules.max_size) * (request.endpoint == _FORM)
    # An upload that is sent again must be recognised, also if it was the last that was allowed.
    if not request.args.get("key") or size > rules.max_size:
        store.uploads.check(account().team, size, request.environ.get(ARRIVED))


def wants_body(app: Flask, environ: dict[str, Any]) -> bool:
    """Whether a request, of which only the headers have come, is an upload that may be taken."""
    try:
        with app.request_context(environ):
            check_access()
            if is_upload():
                check_before_reading()
            return is_upload()
    except Exception:  # The application meets the same error, and answers it.
        return False


@routes.act("/upload", Audience.STUDENT)
def by_form() -> Response:
    files: dict[str, bytes] = {}
    for file in request.files.getlist("files"):
        if file.filename and not any(map(is_junk, file.filename.split("/"))):
            files[unused_name(file.filename, files, "{1}/{0}")] = file.read()
    version = _add(files)
    page = url_for("versions.one", team_id=version.team, number=version.number)
    return jsonify(page=page) if wants_json() else redirect(page, 303)


@routes.page("/api/me", Audience.PROGRAM)
def who() -> Response:
    store, refusal = site().store, None
    try:
        store.uploads.check(account().team)
    except Refusal as why:
        refusal = why.message
    team = store.teams.existing(account().team)
    return jsonify(team=team.label, max_size=store.rules.max_size, refusal=refusal)


@routes.act("/api/uploads", Audience.PROGRAM)
def by_program() -> tuple[Response, int]:
    name = request.args.get("name") or abort(400, "Name the file, as in ?name=bot.zip.")
    data = request.get_data(cache=False) or abort(400, "The file is empty.")
    return jsonify(version=_add({name: data}, request.args.get("key")).number), 202


@routes.page("/api/uploads/<int:number>", Audience.PROGRAM)
def verdict(number: int) -> Response:
    version = site().store.uploads.find(account().team or 0, number)
    if version is None:
        abort(404, "Your team has no such version.")
    progress, done = progress_of(version), version.state != "waiting"
    return jsonify(
        done=done,
        accepted=version.state == "accepted",
        version=number,
        message=version.message if done else progress.text,
        state=version.state if done else progress.stage,
    )


def wants_json() -> bool:
    return request.path.startswith("/api/") or request.accept_mimetypes.best == "application/json"


def _add(files: dict[str, bytes], key: str | None = None) -> Version:
    return site().store.uploads.add(account(), files, request.environ.get(ARRIVED), key)

"""Says why a request was refused or failed: as a page, or as JSON to a program."""

import math
import os
import traceback

from flask import Response, g, jsonify, request
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from referee.admin.contest.ladder.store.records import Refusal
from referee.admin.web.ladder.replays import Busy
from referee.admin.web.ladder.site import render_page, site
from referee.admin.web.ladder.uploading import MOST_FILES, is_upload, wants_json
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.files.units import format_size

_STATUSES = {"closed": 403, "quota": 429, "rate": 429, "size": 413, "invalid": 400}
_HEADINGS = {401: "You are not signed in", 404: "There is no such page", 410: "The replay is gone"}


def explain(error: Exception) -> Response:
    match error:
        case Refusal():
            response = _answer(_STATUSES[error.reason], error.message)
            if error.retry_after:
                response.headers["Retry-After"] = str(math.ceil(error.retry_after))
        case Busy():
            response = _answer(503, "Many replays are being made. This page tries again by itself.")
            response.headers.update({"Retry-After": "3", "Refresh": "3"})
        case HTTPException():
            response = _answer(error.code or 400, _advice(error))
            if isinstance(error, MethodNotAllowed):
                response.allow.update(error.valid_methods or ())
            if error.code == 401:
                response.headers["WWW-Authenticate"] = "Bearer"
        case _:
            response = _our_failure(error)
    return response


def _advice(error: HTTPException) -> str:
    if isinstance(error, CSRFError):
        return "That form is out of date, or is not this site’s. Load the page again, and retry."
    if error.code == 413 and is_upload():
        limit = format_size(site().ladder.rules.max_size)
        return f"An upload may be at most {limit}, in at most {MOST_FILES:,} files. A zip is one."
    return (
        "Check the address."
        if error.description == NotFound.description
        else str(error.description)
    )


def _our_failure(error: Exception) -> Response:
    is_foreseen = isinstance(error, InputError | RefereeError | OSError)
    cause = str(error) if is_foreseen else f"{type(error).__name__}: {error}"
    if os.environ.get("REFEREE_DEBUG"):
        traceback.print_exception(error)
    # The route, and not the address, which may hold a link.
    site().notify(f"warning: the site failed at {request.method} {request.url_rule}: {cause}")
    what = "could not store this upload, so it costs no quota" if is_upload() else "failed"
    advice = f"The server {what}. It is no fault of yours: try again, or tell the staff."
    # The cause may name files and other teams.
    is_staff = g.get("account") and g.account.staff
    return _answer(
        503 if is_foreseen else 500, f"The server failed: {cause}" if is_staff else advice
    )


def _answer(status: int, message: str) -> Response:
    if wants_json():
        response = jsonify(message=message)
        response.status_code = status
        return response
    heading = "This page is not available" if request.method == "GET" else "That was not done"
    heading = _HEADINGS.get(status, "The upload was not taken" if is_upload() else heading)
    return Response(render_page("refusal.html", heading=heading, advice=message), status)

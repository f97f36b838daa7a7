"""Puts a ladder's routes together, behind one guard."""

import hashlib
from datetime import timedelta
from urllib.parse import urlsplit

from flask import Flask, Response, request
from flask_wtf.csrf import CSRFProtect

from referee.admin.web.ladder import (
    matches,
    signing_in,
    staff,
    standings,
    team,
    uploading,
    versions,
)
from referee.admin.web.ladder.access import Audience, audience, check_access
from referee.admin.web.ladder.failures import explain
from referee.admin.web.ladder.site import Site, compile_templates
from referee.admin.web.server import local_app


def ladder_app(site: Site, *other_names: str) -> Flask:
    address, secret = urlsplit(site.url), site.store.secret()
    app = local_app(address.hostname or "", *other_names)
    app.extensions["site"] = site
    app.config.update(
        SECRET_KEY=secret,
        # Cookies take no notice of ports, so each ladder's has a name of its own.
        SESSION_COOKIE_NAME=f"referee-{hashlib.sha256(secret.encode()).hexdigest()[:12]}",
        SESSION_COOKIE_PATH=address.path.rstrip("/") or "/",
        SESSION_COOKIE_SECURE=address.scheme == "https",
        SESSION_COOKIE_SAMESITE="Lax",  # A strict one would not follow a link from web mail.
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=200),
        WTF_CSRF_CHECK_DEFAULT=False,  # It reads the body, so `guard` calls it last.
        WTF_CSRF_SSL_STRICT=False,  # It wants a Referer, and our pages send none.
        WTF_CSRF_TIME_LIMIT=None,  # A page that was opened hours before a deadline must work.
    )
    # Their redirects name the host of the request, which behind a proxy may be loopback.
    app.url_map.strict_slashes = app.url_map.merge_slashes = False
    csrf = CSRFProtect(app)

    @app.before_request
    def guard() -> None:
        check_access()
        if uploading.is_upload():
            uploading.check_before_reading()
        if audience() not in (None, Audience.PROGRAM):
            csrf.protect()

    @app.after_request
    def let_assets_be_kept(response: Response) -> Response:
        if request.endpoint == "asset" and response.status_code == 200:
            response.headers["Cache-Control"] = "max-age=86400"
        return response

    app.register_error_handler(Exception, explain)
    for part in (signing_in, team, uploading, versions, matches, standings, staff):
        app.register_blueprint(part.routes)
    compile_templates()
    return app

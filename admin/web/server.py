"""The one Flask set-up, and a web server for this machine alone."""

import errno
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from werkzeug.serving import WSGIRequestHandler, make_server

from referee.admin.web.rendering import ASSETS
from referee.engine.files.errors import InputError, excerpt

HOST = "127.0.0.1"

_OWN_NAMES = (HOST, "localhost", "::1")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_TYPES = {".js": "text/javascript", ".css": "text/css"}  # Windows' registry may say otherwise.


def local_app(*names: str) -> Flask:
    """An application that has the pages' assets, and answers only to loopback and to `names`."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 4096
    assets = {path.name: path for path in ASSETS.iterdir()}

    @app.before_request
    def check_host() -> None:
        # Another site can point a name of its own at loopback, and so read our answers.
        with suppress(ValueError):
            if urlsplit(f"//{request.headers.get('Host', '')}").hostname in (*_OWN_NAMES, *names):
                return
        abort(403, "This site does not go by the name in that address. Use the one in your link.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    @app.get("/assets/<name>")
    def asset(name: str) -> Response:
        path = assets.get(name) or abort(404)
        return Response(path.read_bytes(), mimetype=_TYPES.get(path.suffix))

    return app


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            cause = os.strerror(error.errno)
            message = f"cannot listen on port {port}: {cause}; choose another with --port"
        else:
            message = f"cannot listen on '{excerpt(host)}': give --host an address of this machine"
        raise InputError(message) from None


class _Quiet(WSGIRequestHandler):
    def log(self, *_: object) -> None:
        pass


@contextmanager
def serving(app: Flask, port: int = 0) -> Iterator[str]:
    """Serves in the background, and gives the address. Port 0 takes any that is free."""
    with listen(HOST, port) as listener:
        port = listener.getsockname()[1]
        server = make_server(
            HOST, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
        )
    thread = Thread(target=server.serve_forever, args=(0.1,), daemon=True)
    thread.start()
    try:
        yield f"http://{HOST}:{port}"
    finally:
        server.shutdown()
        thread.join()

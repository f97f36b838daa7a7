"""A web server for this machine alone."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

from flask import Flask, Response, abort, request
from werkzeug.serving import WSGIRequestHandler, make_server

from referee.admin.web.rendering import ASSETS
from referee.engine.files.errors import InputError

HOST = "127.0.0.1"

_OWN_NAMES = (HOST, "localhost")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_TYPES = {".js": "text/javascript", ".css": "text/css"}  # Windows' registry may say otherwise.


def local_app() -> Flask:
    """An application that has the pages' assets, and answers only to this machine's own names."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 4096
    assets = {path.name: path for path in ASSETS.iterdir()}

    @app.before_request
    def check_host() -> None:
        # Another site can point a name of its own at loopback, and so read our answers.
        if request.headers.get("Host", "").partition(":")[0].lower() not in _OWN_NAMES:
            abort(403)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/assets/<name>")
    def asset(name: str) -> Response:
        path = assets.get(name) or abort(404)
        return Response(path.read_bytes(), mimetype=_TYPES.get(path.suffix))

    return app


class _Quiet(WSGIRequestHandler):
    def log(self, *_: object) -> None:
        pass


@contextmanager
def serving(app: Flask, port: int = 0) -> Iterator[str]:
    """Serves in the background, and gives the address. Port 0 takes any that is free."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        message = f"cannot listen on port {port}: {error.strerror}; choose another with --port"
        raise InputError(message) from None
    with listener:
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

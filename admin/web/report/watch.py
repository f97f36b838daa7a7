"""Serves a contest's pages while it runs."""

import time
from pathlib import Path
from threading import Lock

from flask import Flask, Response, abort

from referee.admin.contest.store.results import Results
from referee.admin.progress import Notify
from referee.admin.series.store.database import has_store
from referee.admin.web.rendering import render
from referee.admin.web.report.pages import TOP_PAGES, PageOptions, Pages
from referee.admin.web.server import local_app
from referee.engine.files.errors import InputError, RefereeError

_REST = 10  # Times as long as reading the contest took, so that the bots keep the machine.
_PATIENCE = 10.0


def wait_for_contest(folder: Path, notify: Notify) -> None:
    """A run that was started a moment ago has stored nothing yet."""
    deadline = time.monotonic() + _PATIENCE
    if not has_store(folder) and not folder.is_file():
        notify(f"Waiting for a contest to begin in {folder}")
        while not has_store(folder) and time.monotonic() < deadline:
            time.sleep(0.2)
        time.sleep(0.5)  # For its tables to be made.


class PageCache:
    """The contest's pages, read again when it has changed."""

    def __init__(self, folder: Path, options: PageOptions) -> None:
        self.folder, self._options = folder, options
        self._lock = Lock()
        self._due = 0.0
        self._pages = Pages(folder, options, live=True)

    def pages(self, at_once: bool = False) -> Pages:
        with self._lock:
            started = time.monotonic()
            if at_once or started >= self._due:
                with Results(self.folder) as results:
                    now = results.status(), results.settings()
                if now != (self._pages.overview.status, self._pages.overview.settings):
                    self._pages = Pages(self.folder, self._options, live=True)
                self._due = started + (time.monotonic() - started) * _REST
            return self._pages


def watch_app(cache: PageCache) -> Flask:
    app = local_app()

    @app.get("/")
    @app.get("/<name>")
    def top(name: str = "index.html") -> str:
        return cache.pages().top(name) if name in TOP_PAGES else abort(404)

    @app.get("/bots/<name>")
    def bot(name: str) -> str:
        pages = cache.pages()
        return pages.bot(pages.overview.by_page.get(name) or abort(404))

    @app.get("/matches/<int:number>.html")
    def replay(number: int) -> str:
        pages = cache.pages()
        if number not in pages.overview.rows:
            pages = cache.pages(at_once=True)
        if number not in pages.replays:
            abort(404)
        with Results(cache.folder) as results:
            return pages.replay(results, number)

    @app.errorhandler(InputError)
    @app.errorhandler(RefereeError)
    def failed(error: Exception) -> Response:
        app.logger.warning("%s", error)  # It may name files and bots, so the page does not say.
        return _failure("The terminal that runs “referee watch” says why.", 503)

    @app.errorhandler(404)
    def missing(_: Exception) -> Response:
        return _failure("The contest has no such page, or not yet.", 404)

    return app


def _failure(advice: str, status: int) -> Response:
    page = render("failure.html", "/", advice=advice, home="Back to the standings")
    return Response(page, status)

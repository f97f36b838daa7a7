"""Serves a contest's pages while it runs."""

import time
from pathlib import Path
from threading import Lock

from flask import Flask, Response, abort

from referee.admin.contest.store.results import Results
from referee.admin.progress import Notify
from referee.admin.series.store.database import NoResults
from referee.admin.web.rendering import render
from referee.admin.web.replay.free_text import HoldsFreeText
from referee.admin.web.report.outdated import TOP_PAGES
from referee.admin.web.report.pages import LACKS_GAME, PageOptions, Pages
from referee.admin.web.server import local_app
from referee.engine.files.errors import InputError, RefereeError

_REST = 10  # Times as long as reading the contest took, so that the bots keep the machine.


class PageCache:
    """The contest's pages, read again when it has changed. It may begin later."""

    def __init__(self, folder: Path, options: PageOptions, notify: Notify) -> None:
        self.folder, self._options, self._notify = folder, options, notify
        self._lock = Lock()
        self._due = 0.0
        self._pages: Pages | None = None
        self._read_from: object = None
        self._said: set[str] = set()
        try:
            self.pages()
        except NoResults:
            if folder.is_file():
                raise
            notify(f"Waiting for a contest to begin in {folder}")

    def pages(self, at_once: bool = False) -> Pages:
        with self._lock:
            earlier, started, used = self._pages, time.monotonic(), time.thread_time()
            if earlier and not at_once and started < self._due:
                return earlier
            self._pages = self._read(earlier)
            if earlier:  # The first reading is slow for its imports, and earns no rest.
                self._due = started + (time.thread_time() - used) * _REST
            return self._pages

    def _read(self, earlier: Pages | None) -> Pages:
        with Results(self.folder) as results:
            table = results.standings() if results.is_ladder() else []  # It follows its matches.
            now = results.status(), results.settings(), table
        if not now[1]:
            raise NoResults("the bots are being built")
        if earlier and now == self._read_from:
            return earlier
        numbers = earlier.overview.numbers if earlier else {}
        pages = Pages(self.folder, self._options, live=True, numbers=numbers)
        self._read_from = now
        for warning in (*[LACKS_GAME] * pages.lacks_game, *pages.overview.warnings):
            if warning not in self._said:
                self._said.add(warning)
                self._notify(warning)
        return pages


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

    @app.errorhandler(NoResults)
    def waiting(_: Exception) -> str:
        return render("waiting.html", "/", live=True, page="waiting.html")

    @app.errorhandler(HoldsFreeText)
    def withheld(_: Exception) -> Response:
        return _failure("Its moves hold a bot’s own words, which could name its author.", 403)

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

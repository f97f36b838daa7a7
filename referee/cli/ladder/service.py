"""Starts the parts of a ladder in order, and stops them all when one ends."""

import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from referee.admin.contest.ladder.opening import open_ladder
from referee.admin.contest.ladder.runner import Runner
from referee.admin.contest.ladder.setup import Ladder, read_ladder
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.series.bots import sandbox_notice
from referee.admin.web.ladder.server import serving
from referee.admin.web.server import listen
from referee.cli.ladder.address import Address
from referee.cli.output import say, warn
from referee.engine.files.errors import InputError, RefereeError

_STOP_SIGNALS = signal.SIGINT, signal.SIGTERM
_SECONDS_TO_STOP = 20


class Service(NamedTuple):
    address: Address
    jobs: int | None
    cluster: str | None


class Running(NamedTuple):
    ladder: Ladder
    store: LadderStore
    url: str
    matches: Future[None]  # Done only if they can be played no longer.

    def wait(self, seconds: float) -> None:
        """Raises whatever has ended the matches. A site without them would only seem well."""
        with suppress(TimeoutError):
            self.matches.exception(seconds)
        if self.matches.done():
            warn("The ladder can play no matches, so its site stops too. Nothing stored is lost.")
            self.matches.result()
            raise RefereeError("the ladder's scheduler ended by itself")


def run_ladder(file: Path, out: Path, service: Service) -> None:
    with until_stopped("Stopped. The same command resumes."), running(file, out, service) as site:
        say(f"{site.ladder.title} is at {site.url}/ (Ctrl-C stops it)")
        say(f"Sign-in links, one for each person and one for the staff: {out / 'links.csv'}")
        sys.stdout.flush()
        while True:
            site.wait(60)


@contextmanager
def until_stopped(farewell: str) -> Iterator[None]:
    """Ctrl-C or SIGTERM ends the block. A second one does not cut the tidying up short."""

    def stop(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, lambda *_: None)  # A child would inherit SIG_IGN.
        raise KeyboardInterrupt

    with ExitStack() as handlers:
        for number in _STOP_SIGNALS:
            handlers.callback(signal.signal, number, signal.signal(number, stop))
        try:
            yield
        except KeyboardInterrupt:
            warn(farewell)


@contextmanager
def running(file: Path, out: Path, service: Service) -> Iterator[Running]:
    """Whatever can be refused without the folder is refused before the folder is made."""
    ladder, address = read_ladder(file), service.address
    _demand_sandbox(ladder)
    checker = None
    if ladder.check:
        from referee.admin.grading.upload_checks import upload_checks  # A third of a start.

        checker = upload_checks(ladder)
    with ExitStack() as parts:
        listener = parts.enter_context(listen(address.host, address.port))
        url = address.public_url(listener)
        store = parts.enter_context(open_ladder(ladder, out, url))
        for notice in (*store.notices, sandbox_notice(ladder.settings.sandbox)):
            _log(notice)
        if address.is_exposed(listener):
            _log(
                "warning: links will cross the network unencrypted. Put a reverse proxy with TLS "
                "in front, and give its https:// address as --url."
            )
        runner = Runner(ladder, store, service.jobs, service.cluster, _log, checker)
        parts.enter_context(runner)
        matches = parts.enter_context(_in_background(runner.run, runner.stop))
        parts.enter_context(serving(ladder, store, listener, url, _log, runner.activity))
        yield Running(ladder, store, url, matches)


def _demand_sandbox(ladder: Ladder) -> None:
    if ladder.settings.sandbox != "none":
        return
    reason = "a ladder runs whatever anyone uploads, and so needs a sandbox"
    if ladder.config.value.sandbox.strip().lower() == "none":
        raise ladder.config.error(("sandbox",), f"{reason}; take this line out")
    raise InputError(f"{reason}. None works on this machine; `referee doctor` says how to get one")


def _log(text: str) -> None:
    with suppress(OSError):  # The log may be on the very disk that is full.
        warn(text)


@contextmanager
def _in_background(run: Callable[[], None], stop: Callable[[], None]) -> Iterator[Future[None]]:
    """Off the main thread, so that a signal never interrupts it halfway through a step."""
    ended = Future[None]()

    def work() -> None:
        try:
            run()
            ended.set_result(None)
        except BaseException as error:
            ended.set_exception(error)

    thread = Thread(target=work, name="scheduler", daemon=True)
    thread.start()
    try:
        yield ended
    finally:
        stop()
        thread.join(_SECONDS_TO_STOP)

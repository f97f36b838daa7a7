"""Serves a ladder's site with waitress."""

import logging
import re
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread
from typing import Any
from urllib.parse import unquote, urlsplit

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

from referee.admin.contest.ladder.activity import Activity
from referee.admin.contest.ladder.setup import Ladder
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.store.people import LINK_PATH
from referee.admin.progress import Notify
from referee.admin.web.ladder.app import ladder_app
from referee.admin.web.ladder.connection import Connection
from referee.admin.web.ladder.replays import Replays
from referee.admin.web.ladder.site import Site
from referee.admin.web.ladder.uploading import largest_body

_SETTINGS: dict[str, Any] = {
    "threads": 12,  # Some wait for the disk, and some for a replay.
    "connection_limit": 800,  # Browsers keep theirs open. A process often has 1,024 files.
    "channel_timeout": 20,  # Seconds of silence, after which a connection makes room.
    "cleanup_interval": 5,
    "asyncore_use_poll": True,
    "recv_bytes": 256 * 1024,
    "outbuf_overflow": 2**30,  # An answer is in memory already, and must not need the disk.
    "max_request_header_size": 32 * 1024,
    "log_socket_errors": False,
    "ident": "Referee",
}


@contextmanager
def serving(
    ladder: Ladder,
    store: LadderStore,
    listener: socket.socket,
    url: str,
    notify: Notify,
    activity: Callable[[], Activity],
) -> Iterator[Flask]:
    """Serves in the background. The scheme and any prefix are those of `url`, not a proxy's."""
    triggers, address = ladder.config.value.triggers, urlsplit(url)
    sounds_near = ladder.config.path(triggers) if triggers else None
    _tidy_log()
    with Replays(ladder.settings.game.plugin, sounds_near) as replays:
        site = Site(ladder, store, url, activity, replays, notify)
        app = ladder_app(site, listener.getsockname()[0])
        connections: dict[int, Any] = {}
        server: Any = create_server(
            app,
            connections,
            sockets=[listener],
            url_scheme=address.scheme,
            url_prefix=unquote(address.path).rstrip("/"),
            max_request_body_size=largest_body(ladder.rules) + 1,
            **_SETTINGS,
        )
        server.channel_class = type("Connection", (Connection,), {"app": app})
        thread = Thread(target=server.run, daemon=True)
        thread.start()
        try:
            yield app
        finally:
            server.task_dispatcher.shutdown()  # It lets those that have begun finish.
            server.trigger.pull_trigger(lambda: wasyncore.close_all(connections))
            thread.join()


def _tidy_log() -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It tells of every short wait.
    logging.getLogger("waitress").addFilter(_without_links)


def _without_links(record: logging.LogRecord) -> bool:
    """Waitress keeps no log of requests, but names the address of one that fails."""
    record.msg, record.args = re.sub(rf"{LINK_PATH}\S+", f"{LINK_PATH}…", record.getMessage()), ()
    return True

"""Plays one match between bots that connect by themselves."""

import re
import threading
from contextlib import closing
from pathlib import Path

from referee.admin.match.log import Log
from referee.admin.match.play import play_match
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import Notify
from referee.engine.files.text import read_source
from referee.engine.files.xml_file import Node
from referee.proxy.players.lobby import Lobby

_POLL_SECONDS = 0.1


def is_contest_file(path: Path) -> bool:
    """A game's rules may be in YAML too, but have no key `game`."""
    if path.suffix.lower() not in (".yml", ".yaml"):
        return False
    return bool(re.search(r"^game\s*:", read_source(path).text, re.MULTILINE | re.IGNORECASE))


def serve_match(
    settings: MatchSettings, seats: int, seed: int, host: str, port: int, tell: Notify
) -> Log:
    """Seats go in the order of registering. `tell` is given news for the operator."""
    started, over = threading.Event(), threading.Event()

    def admission(_: Node) -> str | None:
        return "the table is full" if started.is_set() or len(lobby.waiting()) >= seats else None

    def turn_callers_away() -> None:
        while not over.is_set():
            lobby.poll(_POLL_SECONDS)

    with closing(Lobby(host, port, settings.startup, admission)) as lobby:
        tell(f"Listening on {host}:{lobby.port} for {seats} players.")
        names: list[str] = []
        while len(names) < seats:
            lobby.poll(_POLL_SECONDS)
            if lobby.waiting() != names:
                names = lobby.waiting()
                tell(f"Seated {len(names)} of {seats}: {', '.join(names)}")
        players = [lobby.take(name) for name in names]
        started.set()
        latecomers = threading.Thread(target=turn_callers_away, daemon=True)
        latecomers.start()
        try:
            return play_match(settings, players, seed)
        finally:
            over.set()
            latecomers.join()

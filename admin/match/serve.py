"""Plays one match between bots that connect by themselves."""

import re
import threading
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from referee.admin.match.log import Log
from referee.admin.match.play import play_match
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import Notify
from referee.engine.files.text import read_source
from referee.engine.files.units import counted
from referee.engine.files.writing import unused_name
from referee.engine.files.xml_file import Node
from referee.proxy.bot import Bot
from referee.proxy.players.lobby import Lobby
from referee.proxy.protocol.description import Description

_POLL_SECONDS = 0.1


def is_contest_file(path: Path) -> bool:
    """A game's rules may be in YAML too, but have no key `game`."""
    if path.suffix.lower() not in (".yml", ".yaml"):
        return False
    return bool(re.search(r"^game\s*:", read_source(path).text, re.MULTILINE | re.IGNORECASE))


def serve_match(
    settings: MatchSettings,
    table: Sequence[Bot | None],
    seed: int,
    host: str,
    port: int,
    tell: Notify,
) -> Log:
    """Callers take the table's empty seats as they register. `tell` gets the operator's news."""
    seats, description = table.count(None), Description(settings.game, settings.time, False)
    started, over = threading.Event(), threading.Event()

    def admission(_: Node) -> str | None:
        return "the table is full" if started.is_set() or len(lobby.waiting()) >= seats else None

    def turn_callers_away() -> None:
        while not over.is_set():
            lobby.poll(_POLL_SECONDS)

    with closing(Lobby(host, port, settings.startup, admission, None, description)) as lobby:
        tell(f"Listening on {host}:{lobby.port} for {counted(seats, 'player')}.")
        names: list[str] = []
        while len(names) < seats:
            lobby.poll(_POLL_SECONDS)
            if lobby.waiting() != names:
                names = lobby.waiting()
                tell(f"Seated {len(names)} of {seats}: {', '.join(names)}")
        callers = map(lobby.take, names)
        players = [
            bot._replace(name=unused_name(bot.name, names)) if bot else next(callers)
            for bot in table
        ]
        started.set()
        latecomers = threading.Thread(target=turn_callers_away, daemon=True)
        latecomers.start()
        try:
            return play_match(settings, players, seed)
        finally:
            over.set()
            latecomers.join()

"""Finds the chess games in whatever a path holds: one log, a folder of logs, or a contest."""

from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path

from admin.audit import log_files
from admin.log import Log, read_log
from admin.pgn import NotChess, Occasion, game_text
from admin.store.database import FILE_NAME
from admin.store.results import Results
from admin.verify import load_log
from engine.errors import InputError


def games_in(path: Path, warn: Callable[[str], None]) -> Iterator[str]:
    """Each game's PGN. In a folder of logs, those of other games are passed over."""
    if not path.is_dir():
        yield _game(load_log(path), Occasion(), str(path))
    elif (path / FILE_NAME).exists():
        yield from _contest_games(path)
    else:
        for file in log_files(path):
            try:
                yield _game(load_log(file), Occasion(), str(file))
            except NotChess as error:
                warn(f"{file}: warning: left out: {error.message}")


def _contest_games(folder: Path) -> Iterator[str]:
    event = folder.resolve().name
    with Results(folder) as results:
        for match in results.matches():
            if not match.error:
                name = f"{folder}, match {match.id}"
                occasion = Occasion(event, str(match.id), date.fromtimestamp(match.finished))
                yield _game(read_log(results.log(match.id), name), occasion, name)


def _game(log: Log, occasion: Occasion, name: str) -> str:
    try:
        return game_text(log, occasion)
    except InputError as error:
        raise type(error)(error.message, name) from None

"""Finds the chess games in whatever a path holds: one log, a folder of logs, or a contest."""

from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path

from referee.admin.contest.audit import log_files
from referee.admin.contest.store.results import Results
from referee.admin.match.log import Log, read_log
from referee.admin.match.pgn import NotChess, Occasion, game_text
from referee.admin.match.replay import load_log
from referee.admin.series.store.database import FILE_NAME
from referee.engine.files.errors import InputError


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

"""Finds the logs in whatever a path holds: one log, a folder of logs, or a contest."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from referee.admin.cases.reading import xml_files
from referee.admin.contest.store.records import StoredMatch
from referee.admin.contest.store.results import Results
from referee.admin.match.log import Log
from referee.admin.match.log_xml import load_log, read_log
from referee.admin.series.store.database import has_store
from referee.engine.files.errors import InputError

_HEAD = 1024


class FoundLog(NamedTuple):
    name: str
    read: Callable[[], Log]  # Raises `InputError`, so that one bad log need not stop the walk.
    stored: tuple[Results, StoredMatch] | None = None  # Of a contest's match.

    def is_dropped(self) -> bool:
        """Whether a ladder has dropped it for its disk budget, which it may do at any time."""
        return self.stored is not None and log_is_dropped(self.stored[0], self.stored[1].id)


def log_is_dropped(results: Results, number: int) -> bool:
    return results.is_ladder() and not results.has_log(number)


def find_logs(
    path: Path, plugin: str | None = None, superseded: bool = False
) -> Iterator[FoundLog]:
    if not has_store(path):
        for file in _log_files(path) if path.is_dir() else [path]:
            yield FoundLog(str(file), partial(load_log, file, plugin))
        return
    with Results(path) as results:
        for match in results.matches(superseded=superseded):
            if not match.error:
                read = partial(stored_log, results, match.id, plugin)
                yield FoundLog(f"match {match.id}", read, (results, match))


def stored_log(results: Results, number: int, plugin: str | None) -> Log:
    return read_log(results.log(number), f"match {number}", plugin)


def check_game_is_named(results: Results, plugin: str | None) -> None:
    if not plugin and results.settings().get("code"):
        raise InputError("this contest's game is a Python file; name it with --game FILE.py")


def _log_files(folder: Path) -> list[Path]:
    if logs := [file for file in xml_files(folder) if _is_log(file)]:
        return logs
    raise InputError("there is no contest and no match log in this folder", str(folder))


def _is_log(path: Path) -> bool:
    """Test cases and JUnit files may lie among the logs."""
    with path.open("rb") as file:
        return b"<MATCH" in file.read(_HEAD).replace(b"\0", b"")

"""Verifies whatever a path holds: one log, a folder of logs, or a contest."""

from collections.abc import Iterator
from pathlib import Path

from referee.admin.cases.reading import xml_files
from referee.admin.match.replay import load_log, verify_log
from referee.admin.series.store.database import FILE_NAME
from referee.engine.files.errors import InputError

_HEAD = 1024


def audit(path: Path, plugin: str | None) -> Iterator[tuple[str, str | None]]:
    """Each log's name, and what is wrong with it or None."""
    if not path.is_dir():
        yield str(path), verify_log(load_log(path, plugin))
        return
    if (path / FILE_NAME).exists():
        from referee.admin.contest.verify import verify_contest

        yield from verify_contest(path, plugin)
        return
    for file in log_files(path):
        try:
            yield str(file), verify_log(load_log(file, plugin))
        except InputError as error:
            yield str(file), str(error)


def log_files(folder: Path) -> list[Path]:
    if logs := [file for file in xml_files(folder) if _is_log(file)]:
        return logs
    raise InputError("there is no contest and no match log in this folder", str(folder))


def _is_log(path: Path) -> bool:
    """Test cases and JUnit files may lie among the logs."""
    with path.open("rb") as file:
        return b"<MATCH" in file.read(_HEAD).replace(b"\0", b"")

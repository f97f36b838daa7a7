"""Copies a store into one file, also while it is being written."""

import sqlite3
from contextlib import closing
from pathlib import Path

from referee.admin.series.store.database import FILE_NAME, Database, has_store
from referee.engine.files.errors import InputError
from referee.engine.files.writing import check_writable, replacing, writing_in

_SQLITE = b"SQLite format 3\0"


def back_up(folder: Path, file: Path) -> None:
    """An earlier backup at `file` is replaced only once the new one is whole."""
    with Database(folder, None) as database:
        _check_target(file)
        try:
            with writing_in(file.parent), replacing(file) as draft:
                draft.touch(mode=0o600)  # It holds the master seed.
                with closing(sqlite3.connect(draft)) as copy:
                    database.sql.backup(copy)
        except sqlite3.Error as error:
            raise InputError(f"cannot copy {database.path} here: {error}", str(file)) from None


def _check_target(file: Path) -> None:
    check_writable(file)
    in_store = file.name in (FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm")
    if Path(f"{file}-wal").exists() or (in_store and has_store(file.parent)):
        raise InputError("these are results that may be in use; name another file", str(file))
    if file.exists() and (not file.is_file() or _head(file) not in (b"", _SQLITE)):
        raise InputError("this file is no backup, and will not be replaced", str(file))


def _head(file: Path) -> bytes:
    with writing_in(file.parent), file.open("rb") as opened:
        return opened.read(len(_SQLITE))

"""The database file: its version, the writer's lock, and transactions."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from referee.engine.files.errors import InputError, RefereeError

FILE_NAME = "results.db"
# Script n takes a store from version n + 1 to the next. Add to the end, and never change one.
MIGRATIONS = [
    """
    ALTER TABLE deals ADD COLUMN reopened INTEGER NOT NULL DEFAULT 0;  -- Matches struck out.
    ALTER TABLE matches ADD COLUMN starved INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE seats ADD COLUMN foul_turn INTEGER;
    ALTER TABLE seats ADD COLUMN resigned INTEGER NOT NULL DEFAULT 0;
    UPDATE seats SET foul_turn = (
        SELECT json_extract(result, '$.players[' || seat || '].foul.turn')
        FROM matches WHERE id = seats.match
    ) WHERE foul_kind IS NOT NULL;
    -- These contests took every file in a download for an entrant, and must go on doing so.
    INSERT INTO facts SELECT 'listed_by_file', 'true' WHERE EXISTS (SELECT 1 FROM entrants)
    """
]
# The same for the tables that only a ladder has. They have a version of their own.
LADDER_MIGRATIONS: list[str] = []
LADDER_VERSION = "ladder_version"
_READ_AS = {"ladder": "contest"}
_APPLICATION_ID = 0x52454645  # "REFE"
_DAMAGED = ("SQLITE_NOTADB", "SQLITE_CORRUPT")


def has_store(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


class NoResults(InputError):
    """The folder has no store, or one whose tables are still to be made."""


class Database(ExitStack):
    """Use it in a `with` block. `kind` says what the folder is for: `contest`, `ladder` or
    `grading`.

    A reader with no `kind` takes any store as it is on disk, without migrating it.
    """

    def __init__(self, folder: Path, kind: str | None, *, write: bool = False) -> None:
        super().__init__()
        self.folder, self.path = folder, folder / FILE_NAME
        with ExitStack() as opened, self._explained():
            if write:
                opened.enter_context(closing(_lock(folder)))
            self.sql = opened.enter_context(closing(self._writer() if write else self._reader()))
            if write and kind and self._is_blank():
                self._create(kind)
            if (scripts := self._scripts_due(kind, write)) and kind:
                if not write:  # An older Referee may still be writing it.
                    self._use_private_copy(opened)
                    scripts = self._scripts_due(kind, write)  # A writer may just have run them.
                self._migrate(scripts)
            self.push(opened.pop_all())

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of it is stored or none, and all its reads see one moment. It may be nested."""
        if self.sql.in_transaction:
            yield self.sql
            return
        with self._explained(), self.sql:
            self.sql.execute("BEGIN")
            yield self.sql

    def fact(self, name: str, default: Any = None) -> Any:
        with self.transaction() as sql:
            row = sql.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    def set_facts(self, **facts: object) -> None:
        rows = [(name, json.dumps(value)) for name, value in facts.items()]
        with self.transaction() as sql:
            sql.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", rows)

    def in_use(self) -> bool:
        """Whether a writer has the folder now."""
        try:
            with closing(_read_only(self.folder / _LOCK_NAME, timeout=0)) as lock:
                lock.execute("PRAGMA user_version")
        except sqlite3.Error as error:
            return error.sqlite_errorname == "SQLITE_BUSY"
        return False

    def _writer(self) -> sqlite3.Connection:
        if not self.path.exists():
            self.path.touch(mode=0o600)  # It holds the master seed.
        return sqlite3.connect(self.path, isolation_level=None, timeout=30)

    def _reader(self) -> sqlite3.Connection:
        if not self.path.is_file():
            raise self._no_results()
        sql = _read_only(self.path)
        try:
            sql.execute("PRAGMA user_version")
        except sqlite3.Error as error:
            sql.close()
            if error.sqlite_errorname in _DAMAGED or Path(f"{self.path}-wal").exists():
                raise
            return _read_only(self.path, "&immutable=1")  # A folder that we may not write in.
        return sql

    def _use_private_copy(self, owner: ExitStack) -> None:
        """In a temporary file, which SQLite removes."""
        copy = owner.enter_context(closing(sqlite3.connect("", isolation_level=None)))
        self.sql.backup(copy)
        self.sql = copy

    def _is_blank(self) -> bool:
        return self.sql.execute("SELECT 1 FROM sqlite_master").fetchone() is None

    def _create(self, kind: str) -> None:
        schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
        self.sql.execute("PRAGMA journal_mode = WAL")
        with self.sql:
            self.sql.executescript(
                f"BEGIN; PRAGMA application_id = {_APPLICATION_ID};"
                f"PRAGMA user_version = 1; {schema}"
            )
            self.set_facts(kind=kind)

    def _scripts_due(self, kind: str | None, write: bool) -> list[str]:
        scripts = MIGRATIONS[self._check(kind, write) - 1 :]
        version, newest = self.fact(LADDER_VERSION) if kind else None, len(LADDER_MIGRATIONS) + 1
        if version and version > newest:
            message = f"this ladder is of version {version}, and this Referee reads {newest}"
            raise InputError(f"{message}; upgrade Referee", str(self.path))
        if version and version < newest:
            scripts += LADDER_MIGRATIONS[version - 1 :]
            scripts.append(f"UPDATE facts SET value = '{newest}' WHERE name = '{LADDER_VERSION}'")
        return scripts

    def _migrate(self, scripts: list[str]) -> None:
        """All of them or none, so that a store is never between two versions."""
        with self.sql:
            steps = "\n;".join(scripts)
            self.sql.executescript(f"BEGIN; {steps}\n;PRAGMA user_version = {len(MIGRATIONS) + 1}")

    def _check(self, kind: str | None, write: bool) -> int:
        """Returns the store's version."""
        if self._is_blank():
            raise self._no_results()
        if self.sql.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise InputError("this database was not written by Referee", str(self.path))
        version: int = self.sql.execute("PRAGMA user_version").fetchone()[0]
        if version > (newest := len(MIGRATIONS) + 1):
            message = f"these results are of version {version}, and this Referee reads {newest}"
            raise InputError(f"{message}; upgrade Referee", str(self.path))
        found = self.fact("kind") if kind else None
        if found != kind and (write or _READ_AS.get(str(found)) != kind):
            message = f"this folder holds {found} results, not {kind} results; name another folder"
            raise InputError(message, str(self.folder))
        # A power cut may lose the last few commits, which are played again. It corrupts nothing.
        self.sql.execute("PRAGMA synchronous = NORMAL")
        return version

    def _no_results(self) -> InputError:
        message = f"no results here; name the folder that was given to --out (it has {FILE_NAME})"
        return NoResults(message, str(self.folder))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(_DAMAGED):
                raise InputError(f"this file is damaged: {error}", str(self.path)) from None
            if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
                message = f"cannot use this folder: {error}; check its permissions"
                raise InputError(message, str(self.folder)) from None
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise RefereeError(
                    f"cannot write {self.path}: {error}. Nothing stored is lost: "
                    "free some disk space, and the same command resumes"
                ) from error
            raise


# SQLite's own lock, because a reader who may not write in the folder can still see who holds it.
_LOCK_NAME = ".lock"


def _lock(folder: Path) -> sqlite3.Connection:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make this folder: {error.strerror}", str(folder)) from None
    lock = sqlite3.connect(folder / _LOCK_NAME, isolation_level=None, timeout=0.5)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorname != "SQLITE_BUSY":
            raise
        message = "this folder is in use by another run; wait for it, or name another folder"
        raise InputError(message, str(folder)) from None
    return lock


def _read_only(path: Path, extra: str = "", timeout: float = 30) -> sqlite3.Connection:
    address = f"{sqlite_uri(path.resolve())}?mode=ro{extra}"
    return sqlite3.connect(address, uri=True, isolation_level=None, timeout=timeout)


def sqlite_uri(path: PurePath) -> str:
    r"""SQLite takes no host in a URI, so the host of `\\host\share` goes into the path."""
    text = path.as_posix()
    return "file://" + quote(os.fsencode(text if text.startswith("/") else f"/{text}"), safe="/:")

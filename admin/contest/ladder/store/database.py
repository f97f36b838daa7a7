"""A ladder's database: a connection for each thread, and one writer at a time."""

import re
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet, finalize

from referee.admin.contest.ladder.store.records import Rules
from referee.admin.series.store.database import (
    LADDER_MIGRATIONS,
    LADDER_VERSION,
    Database,
    sqlite_uri,
)
from referee.engine.files.errors import RefereeError

_STOPPED = "the ladder has stopped"
_JOURNAL_BYTES = 2**24  # What the write-ahead log shrinks to after a large upload.


class _Line:
    """One thread's connection. It is closed when the thread ends, or else with the store."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self.sql, self.in_use, self.closed = sql, threading.RLock(), False


class LadderDatabase(Database):
    def __init__(self, folder: Path, write: bool, clock: Callable[[], float]) -> None:
        self._own = threading.local()
        self._others: WeakSet[_Line] = WeakSet()
        self._opening, self._closed = threading.Lock(), False
        self._turn = threading.RLock()  # SQLite's own waiting polls, and is not fair.
        self._write, self.now, self.changed = write, clock, threading.Event()
        super().__init__(folder, "ladder", write=write)
        self.callback(self._close_others)
        try:
            if not self.fact(LADDER_VERSION):
                self._make_tables()
        except BaseException:
            self.close()
            raise

    @property
    def sql(self) -> sqlite3.Connection:
        """This thread's connection."""
        return self._line().sql

    @sql.setter
    def sql(self, connection: sqlite3.Connection) -> None:
        self._own.line = _Line(connection)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """For reading."""
        with self._line().in_use, super().transaction() as sql:
            yield sql

    @contextmanager
    def writing(self, durable: bool = False) -> Iterator[sqlite3.Connection]:
        """A transaction in which nobody else writes. A `durable` one outlasts a power cut."""
        with self._line().in_use, self._turn:
            if (sql := self.sql).in_transaction:
                yield sql
                return
            with self._explained(), sql:
                sql.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                sql.execute(f"PRAGMA journal_size_limit = {_JOURNAL_BYTES}")
                sql.execute("BEGIN IMMEDIATE")
                yield sql

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        """For what a person did: it is durable, and wakes the scheduler."""
        with self.writing(durable=True) as sql:
            yield sql
        self.changed.set()

    def set_facts(self, **facts: object) -> None:
        with self.writing():
            super().set_facts(**facts)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.transaction() as sql:
            try:
                return sql.execute(query, values).fetchall()
            except (OverflowError, UnicodeEncodeError):  # Nothing stored equals such a value.
                return []

    def value(self, query: str, *values: object) -> Any:
        """The first that the query gives, or None."""
        return next((row[0] for row in self.rows(query, *values)), None)

    def rules(self) -> Rules:
        return Rules(**self.fact("rules"))

    def tables_of_play(self) -> list[str]:
        own = re.findall(r"^CREATE TABLE (\w+)", _script("play.sql"), re.MULTILINE)
        return [*own, "logs", "seats", "matches", "deals"]

    def _make_tables(self) -> None:
        if not self._write:
            raise self._no_results()
        scripts = [_script("schema.sql") + _script("play.sql"), *LADDER_MIGRATIONS]
        with self._explained(), self.sql:
            self.sql.executescript("BEGIN;" + "\n;".join(scripts))
            self.set_facts(**{LADDER_VERSION: len(scripts)})

    def _line(self) -> _Line:
        if not hasattr(self._own, "line"):
            address = f"{sqlite_uri(self.path.resolve())}?mode={'rw' if self._write else 'ro'}"
            with self._opening, self._explained():
                if self._closed:
                    raise RefereeError(_STOPPED)
                sql = sqlite3.connect(
                    address, uri=True, isolation_level=None, timeout=30, check_same_thread=False
                )
                self._own.line = _Line(sql)
                self._others.add(self._own.line)
                finalize(self._own.line, sql.close).atexit = False
        line: _Line = self._own.line
        if line.closed:
            raise RefereeError(_STOPPED)
        return line

    def _close_others(self) -> None:
        """Each thread finishes the transaction that it is in."""
        with self._opening:
            self._closed = True
        for line in list(self._others):
            with line.in_use:
                line.sql.close()
                line.closed = True


def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")

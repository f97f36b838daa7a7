"""Finished jobs by key, so that a second run does only the work whose inputs changed."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

from referee.admin.series.store.database import Database


class Jobs:
    """Each job has a JSON result, and files such as logs that are loaded only when asked for."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> Any:
        """The stored result, or None."""
        with self._database.transaction() as sql:
            row = sql.execute("SELECT result FROM jobs WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else None

    def put(self, key: str, result: object, files: Mapping[str, bytes] | None = None) -> None:
        rows = [(key, name, zlib.compress(data)) for name, data in (files or {}).items()]
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM job_files WHERE key = ?", (key,))
            sql.execute("INSERT OR REPLACE INTO jobs VALUES (?, ?)", (key, json.dumps(result)))
            sql.executemany("INSERT INTO job_files VALUES (?, ?, ?)", rows)

    def files(self, key: str) -> dict[str, bytes]:
        with self._database.transaction() as sql:
            rows = sql.execute("SELECT name, data FROM job_files WHERE key = ?", (key,))
            return {name: zlib.decompress(data) for name, data in rows}

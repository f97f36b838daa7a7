"""What the visible checks made of each version."""

import json
import zlib
from typing import Any, NamedTuple

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.records import Version
from referee.admin.contest.ladder.store.teams import select_versions

_PAGE = 500


class Checked(NamedTuple):
    marks: dict[str, Any]
    page: bytes  # The student's feedback, compressed with zlib.


class CheckResults:
    def __init__(self, database: LadderDatabase) -> None:
        self._database = database

    def put(self, version: int, checked: Checked) -> None:
        with self._database.writing() as sql:
            sql.execute("INSERT INTO checks VALUES (?, ?)", (version, json.dumps(checked.marks)))
            sql.execute("INSERT INTO check_pages VALUES (?, ?)", (version, checked.page))

    def get(self, version: int) -> dict[str, Any] | None:
        stored = self._database.value("SELECT marks FROM checks WHERE version = ?", version)
        return dict(json.loads(stored)) if stored else None

    def page(self, version: int) -> bytes | None:
        """HTML. It counts as a log, and may have made room for newer ones."""
        stored = self._database.value("SELECT html FROM check_pages WHERE version = ?", version)
        return zlib.decompress(stored) if stored else None

    def missing(self) -> list[Version]:
        """The next to be checked: active ones first, and then the oldest of this season."""
        clause = """state = 'accepted' AND NOT reference AND teams.listed AND NOT withdrawn
            AND versions.id NOT IN (SELECT version FROM checks)
            AND (versions.id = active OR EXISTS (
                SELECT 1 FROM ladder_deals WHERE purpose = 'trial' AND cause = versions.id
            ))
            ORDER BY versions.id IS NOT active, versions.id LIMIT ?"""
        return select_versions(self._database, clause, _PAGE)

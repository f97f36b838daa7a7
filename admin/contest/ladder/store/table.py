"""The standings as last worked out, so that no page has to fit ratings."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.store.records import Standing
from referee.admin.contest.store.results import Results


class Point(NamedTuple):
    """Where a team stood at one time."""

    team: int
    at: float
    version: int
    rank: int
    value: float  # The rating, or the mean score.
    low: float | None
    high: float | None


class Table:
    def __init__(self, database: LadderDatabase) -> None:
        self._database = database

    def put(self, standings: Sequence[Standing], ratings: Mapping[int, Standing]) -> None:
        """`ratings` are by version."""
        rows = [(version, json.dumps(row._asdict())) for version, row in ratings.items()]
        with self._database.writing() as sql:
            self._database.set_facts(standings=[row._asdict() for row in standings])
            sql.executemany("INSERT OR REPLACE INTO ratings VALUES (?, ?)", rows)

    def add_history(self, points: Sequence[Point]) -> None:
        with self._database.writing() as sql:
            sql.executemany("INSERT OR REPLACE INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", points)

    def rows(self) -> list[Standing]:
        """Best first, under the teams' names in matches."""
        return Results(self._database).standings()

    def rating(self, version: int) -> Standing | None:
        stored = self._database.value("SELECT standing FROM ratings WHERE version = ?", version)
        return Standing(**json.loads(stored)) if stored else None

    def history(self, team: int, count: int = 500) -> list[Point]:
        """The latest points, oldest first."""
        query = "SELECT * FROM history WHERE team = ? ORDER BY at DESC LIMIT ?"
        return [Point(*row) for row in reversed(self._database.rows(query, team, count))]

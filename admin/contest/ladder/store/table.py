"""The standings as last worked out, so that no page has to fit ratings."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.admin.contest.ladder.ranking.evidence import FEWEST_MATCHES
from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.store.records import Standing
from referee.admin.contest.store.results import Results

_LEAST_GAP = 5.0  # Seconds between two points of a history.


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
        self._stored: Mapping[int, Standing] = {}  # As of the last `update`.

    def put(self, standings: Sequence[Standing], ratings: Mapping[int, Standing]) -> None:
        """`ratings` are by version."""
        rows = [(version, json.dumps(row._asdict())) for version, row in ratings.items()]
        with self._database.writing() as sql:
            self._database.set_facts(standings=[row._asdict() for row in standings])
            sql.executemany("INSERT OR REPLACE INTO ratings VALUES (?, ?)", rows)

    def update(self, ratings: Mapping[int, Standing], active: Mapping[int, int]) -> None:
        """`ratings` has the rows in their order. `active` is each team's version."""
        database, teams = self._database, {version: team for team, version in active.items()}
        rows = {version: row for version, row in ratings.items() if version in teams}
        changed = {v: row for v, row in ratings.items() if self._stored.get(v) != row}
        with database.writing():
            self.put(list(rows.values()), changed)
            for version in self._stored.keys() - ratings.keys():  # Replaced before it played.
                database.sql.execute("DELETE FROM ratings WHERE version = ?", (version,))
            rank_by, now = Results(database).rank_by(), database.now()
            for version in rows.keys() & changed.keys():
                row = rows[version]
                if row.played >= FEWEST_MATCHES and (measure := row.measure(rank_by)):
                    bounds = measure.to_json()
                    values = row.rank, measure.value, bounds["low"], bounds["high"]
                    self._extend_history(Point(teams[version], now, version, *values))
        self._stored = dict(ratings)

    def _extend_history(self, point: Point) -> None:
        """The last point is always up to date. Those before it lie the further apart, the older
        the version is, so that one has a few dozen in a term."""
        recent = self.history(point.team, 2)
        if recent and recent[-1][2:] == point[2:]:
            return
        if [each.version for each in recent] == [point.version] * 2:
            judged = self._database.value("SELECT judged FROM versions WHERE id = ?", point.version)
            if recent[1].at - recent[0].at < max(_LEAST_GAP, (recent[0].at - judged) / 4):
                query = "DELETE FROM history WHERE team = ? AND at = ?"
                self._database.sql.execute(query, recent[1][:2])
        self.add_history([point])

    def add_history(self, points: Sequence[Point]) -> None:
        with self._database.writing() as sql:
            sql.executemany("INSERT OR REPLACE INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", points)

    def rows(self) -> list[Standing]:
        """Of the active versions: best first, under the teams' names in matches."""
        return [Standing(**row) for row in self._database.fact("standings", [])]

    def rating(self, version: int) -> Standing | None:
        stored = self._database.value("SELECT standing FROM ratings WHERE version = ?", version)
        return Standing(**json.loads(stored)) if stored else None

    def history(self, team: int, count: int = 500) -> list[Point]:
        """The latest points, oldest first."""
        query = "SELECT * FROM history WHERE team = ? ORDER BY at DESC LIMIT ?"
        return [Point(*row) for row in reversed(self._database.rows(query, team, count))]

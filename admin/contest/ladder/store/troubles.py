"""Our own failures: those that last until their job succeeds, and matches that they voided."""

from collections.abc import Iterable

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.records import Trouble, Voided
from referee.admin.contest.store.writer import storable


class Troubles:
    def __init__(self, database: LadderDatabase) -> None:
        self._database = database

    def note(self, job: str, message: str, team: int | None = None) -> None:
        query = """INSERT INTO troubles VALUES (:job, :message, :team, :now, :now, 1)
            ON CONFLICT (job) DO UPDATE SET message = :message, last = :now, count = count + 1"""
        row = {"job": job, "message": storable(message), "team": team, "now": self._database.now()}
        with self._database.writing() as sql:
            sql.execute(query, row)

    def clear(self, job: str | None = None) -> None:
        """That job's, or else all."""
        with self._database.writing() as sql:
            sql.execute("DELETE FROM troubles WHERE job = coalesce(?, job)", (job,))

    def all(self, count: int = 200) -> list[Trouble]:
        """The latest first."""
        query = "SELECT * FROM troubles ORDER BY last DESC LIMIT ?"
        return [Trouble(*row) for row in self._database.rows(query, count)]

    def void(self, versions: Iterable[int], message: str) -> None:
        query = """INSERT INTO voided VALUES (?, 1, ?)
            ON CONFLICT (version) DO UPDATE SET matches = matches + 1, message = excluded.message"""
        with self._database.writing() as sql:
            sql.executemany(query, [(version, storable(message)) for version in versions])

    def often_voided(self) -> dict[int, Voided]:
        """By team, where it is a tenth of the active version's matches or more.

        A bot that can make the game fail could escape its losses in this way.
        """
        query = """SELECT teams.id, matches, message FROM voided JOIN teams ON active = version
            LEFT JOIN ratings USING (version)
            WHERE 9 * matches >= coalesce(json_extract(standing, '$.played'), 0)"""
        return {team: Voided(*row) for team, *row in self._database.rows(query)}

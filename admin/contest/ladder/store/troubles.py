"""Our own failures, which the staff see until the job succeeds."""

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.records import Trouble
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

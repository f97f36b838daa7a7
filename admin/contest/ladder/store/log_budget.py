"""Keeps logs and pages of feedback within `keep-logs`. Results are never dropped.

SQLite gives the room to whatever is stored next, so the file stops growing without being packed.
"""

from referee.admin.contest.ladder.store.database import LadderDatabase

_AFTER_TRIMMING = 0.95  # Of the budget, so that the search is seldom made.
_ROWS_AT_ONCE = 200  # An upload waits for each such transaction.
_ROW_BYTES = 16
_PAGE_BYTES = 4096

_SIZES = "SELECT length(xml) FROM logs UNION ALL SELECT length(html) FROM check_pages"
# The oldest go first. A log ages at a quarter of the pace while one of its versions is a team's
# active or latest one, and at a quarter of that again if it has a foul or is not ranked.
_LEAST_WANTED = """
    WITH current AS (
        SELECT active FROM teams WHERE NOT reference AND active
        UNION SELECT max(id) FROM versions WHERE spec = '' GROUP BY team
    )
    SELECT 'logs', logs.match, length(xml), (:now - finished)
        / iif(EXISTS (
            SELECT 1 FROM appearances WHERE match = logs.match AND +version IN current
        ), 4, 1)
        / iif(purpose != 'ranked' OR EXISTS (
            SELECT 1 FROM seats WHERE match = logs.match AND foul_kind IS NOT NULL
        ), 4, 1) AS age
    FROM logs CROSS JOIN matches ON matches.id = logs.match CROSS JOIN ladder_deals USING (deal)
    UNION ALL
    SELECT 'check_pages', version, length(html), (:now - judged) / iif(version IN current, 16, 4)
    FROM check_pages CROSS JOIN versions ON versions.id = version
    ORDER BY age DESC, 2
"""


class LogBudget:
    def __init__(self, database: LadderDatabase) -> None:
        self._database, self._budget = database, database.rules().keep_logs
        self._used = self._measure()

    def count(self, data: bytes) -> None:
        """For each that is stored."""
        self._used += _on_disk(len(data))

    def trim(self) -> None:
        if self._used <= self._budget:
            return
        database, unwanted = self._database, []
        excess = self._measure() - self._budget * _AFTER_TRIMMING
        with database.transaction() as sql:
            for table, row, size, _ in sql.execute(_LEAST_WANTED, {"now": database.now()}):
                if excess <= 0:
                    break
                unwanted.append((table, row))
                excess -= _on_disk(size)
        for start in range(0, len(unwanted), _ROWS_AT_ONCE):
            with database.writing() as sql:
                for table, row in unwanted[start : start + _ROWS_AT_ONCE]:
                    sql.execute(f"DELETE FROM {table} WHERE rowid = ?", (row,))
        self._used = round(excess + self._budget * _AFTER_TRIMMING)

    def _measure(self) -> int:
        with self._database.transaction() as sql:
            return sum(_on_disk(size) for (size,) in sql.execute(_SIZES))


def _on_disk(size: int) -> int:
    """Whole pages, and its share of one for what is left over."""
    pages, rest = divmod(size + _ROW_BYTES, _PAGE_BYTES)
    return pages * _PAGE_BYTES + _PAGE_BYTES // (_PAGE_BYTES // max(rest, 1))

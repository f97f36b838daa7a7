"""Writes a contest. Each method is one transaction, so a kill at any moment loses nothing."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from referee.admin.contest.formats import Batch, Deal
from referee.admin.contest.store.records import Archive, Entrant, FailedMatch
from referee.admin.contest.store.results import Results
from referee.admin.match.result import Result
from referee.admin.series.fixtures import Finished
from referee.admin.series.store.database import Database

_PAGE = 500


class OpenDeal(NamedTuple):
    id: int
    deal: Deal
    opening: int
    rotations: Sequence[int]  # Those still to be played.
    reopened: int  # How many of its matches have been struck out.


class ContestWriter:
    def __init__(self, database: Database, sides: Sequence[int]) -> None:
        self.database, self.results, self._sides = database, Results(database), sides

    def enter(self, entrant: Entrant, supersede: bool) -> None:
        row = list(map(storable, entrant._replace(notes=json.dumps(entrant.notes))))
        with self.database.transaction() as sql:
            sql.execute("INSERT OR REPLACE INTO entrants VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            if supersede:
                self.supersede(entrant.name)

    def supersede(self, name: str) -> None:
        """This entrant's deals so far stay stored, but no longer count."""
        with self.database.transaction() as sql:
            deals = sql.execute("SELECT id, players FROM deals WHERE NOT superseded").fetchall()
            old = [(deal,) for deal, players in deals if name in json.loads(players)]
            sql.executemany("UPDATE deals SET superseded = 1 WHERE id = ?", old)

    def has_results(self) -> bool:
        return bool(self._number("SELECT EXISTS (SELECT 1 FROM seats)"))

    def clear(self) -> None:
        """For a contest without results. Runs stay counted, because remote bots' deals use that."""
        with self.database.transaction() as sql:
            for table in ("matches", "deals", "entrants"):
                sql.execute(f"DELETE FROM {table}")
            sql.execute("DELETE FROM facts WHERE name NOT IN ('kind', 'runs')")

    def batches(self) -> int:
        return self._number("SELECT max(batch) FROM deals")

    def add_batch(self, deals: Sequence[Deal], openings: Iterable[int]) -> None:
        seats = len(self._sides)
        with self.database.transaction() as sql:
            last = self._number("SELECT max(id) FROM deals")
            first, batch = last + seats if last else 1, self.batches() + 1
            rows = (
                (at, batch, deal.number, json.dumps(deal.table), opening, seats)
                for at, deal, opening in zip(count(first, seats), deals, openings, strict=False)
            )
            sql.executemany("INSERT INTO deals VALUES (?, ?, ?, ?, ?, ?, 0, 0)", rows)

    def batch(self, number: int) -> Batch:
        query = "SELECT players, number FROM deals WHERE batch = ? AND NOT superseded ORDER BY id"
        with self.database.transaction() as sql:
            rows = sql.execute(query, (number,))
            deals = [Deal(tuple(json.loads(players)), deal) for players, deal in rows]
        return Batch(deals, [match.ranks() for match in self.results.played(number)])

    def unplayed(self) -> int:
        """Matches that are paired and have no result."""
        return self._number("SELECT sum(unplayed) FROM deals WHERE NOT superseded")

    def begun(self) -> int:
        """Deals of which at least one match is stored."""
        query = "SELECT count(*) FROM deals WHERE unplayed < ? AND NOT superseded"
        return self._number(query, len(self._sides))

    def last_number_begun(self) -> int:
        query = "SELECT max(number) FROM deals WHERE unplayed < ? AND NOT superseded"
        return self._number(query, len(self._sides))

    def open_deals(self) -> Iterator[OpenDeal]:
        """In the order paired, a page at a time."""
        query = f"""SELECT id, players, number, opening, reopened,
            (SELECT json_group_array(id - deal) FROM matches WHERE deal = deals.id)
            FROM deals WHERE id > ? AND unplayed AND NOT superseded ORDER BY id LIMIT {_PAGE}"""
        after = 0
        while True:
            with self.database.transaction() as sql:
                page = sql.execute(query, (after,)).fetchall()
            if not page:
                return
            for deal, players, number, opening, reopened, played in page:
                left = sorted(set(range(len(self._sides))) - set(json.loads(played)))
                dealt = Deal(tuple(json.loads(players)), number)
                yield OpenDeal(deal, dealt, opening, left, reopened)
            after = page[-1][0]

    def add_match(self, deal: int, rotation: int, match: Finished[Archive]) -> None:
        number, seats = deal + rotation, []
        for seat, (p, side) in enumerate(zip(match.result.players, self._sides, strict=True)):
            foul = (p.foul or (None, None, None))[:3]
            seats.append(
                (number, seat, p.name, side, p.rank, p.score, p.outcome, *foul, p.resigned)
            )
        texts = json.dumps(match.result.to_json()), json.dumps(match.kept.times)
        with self.database.transaction() as sql:
            starved = match.result.starved
            self._add(deal, rotation, match.seconds, match.sandbox, *texts, None, starved)
            sql.executemany("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", seats)
            sql.execute("INSERT INTO logs VALUES (?, ?)", (number, match.kept.log))

    def add_error(self, deal: int, rotation: int, match: FailedMatch) -> None:
        texts = json.dumps(match.to_json()), "[]", storable(match.error)
        self._add(deal, rotation, 0.0, None, *texts, False)

    def failed(self, from_batch: int) -> list[int]:
        """The numbers of the matches in which we failed."""
        return [number for number, _ in self._matches("error IS NOT NULL", from_batch)]

    def with_result(self, from_batch: int) -> Iterator[tuple[int, Result]]:
        for number, result in self._matches("error IS NULL", from_batch):
            yield number, Result.from_json(json.loads(result))

    def reopen(self, numbers: Iterable[int]) -> None:
        """Strikes out these matches and their logs, to be played again."""
        rows = [(number,) for number in numbers]
        with self.database.transaction() as sql:
            query = """UPDATE deals SET unplayed = unplayed + 1, reopened = reopened + 1
                WHERE id = (SELECT deal FROM matches WHERE id = ?)"""
            sql.executemany(query, rows)
            for table, column in (("logs", "match"), ("seats", "match"), ("matches", "id")):
                sql.executemany(f"DELETE FROM {table} WHERE {column} = ?", rows)

    def _matches(self, condition: str, from_batch: int) -> list[tuple[int, str]]:
        query = f"""SELECT matches.id, result FROM matches JOIN deals ON deals.id = deal
            WHERE {condition} AND batch >= ? AND NOT superseded"""
        with self.database.transaction() as sql:
            return sql.execute(query, (from_batch,)).fetchall()

    def _number(self, query: str, *values: int) -> int:
        """The one value that the query gives, or 0 where there was nothing to count."""
        with self.database.transaction() as sql:
            return sql.execute(query, values).fetchone()[0] or 0

    def _add(self, deal: int, rotation: int, *columns: object) -> None:
        row = deal + rotation, deal, time.time(), *columns
        with self.database.transaction() as sql:
            sql.execute("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            sql.execute("UPDATE deals SET unplayed = unplayed - 1 WHERE id = ?", (deal,))


def storable(value: object) -> object:
    """SQLite takes only UTF-8, and a message may quote a file's name that is not."""
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value

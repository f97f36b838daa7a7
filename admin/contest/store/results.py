"""Reads a contest's results, also while it runs. Nothing here gives out the master seed."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import groupby, pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from referee.admin.contest.ratings import MatchRanks, rate
from referee.admin.contest.store.records import Entrant, Standing, Status, StoredMatch
from referee.admin.match.result import CalledFoul, Result
from referee.admin.series.store.database import Database
from referee.engine.files.errors import InputError

if TYPE_CHECKING:
    from referee.admin.contest.formats import Tie

_MATCHES = "matches JOIN deals ON deals.id = matches.deal"
_SEATS = f"{_MATCHES} JOIN seats ON seats.match = matches.id"
_PAGE = 500


class Results(ExitStack):
    """Use it in a `with` block, from one thread. Each call sees the latest that was stored."""

    def __init__(self, folder: str | PathLike[str] | Database) -> None:
        super().__init__()
        if not isinstance(folder, Database):
            folder = self.enter_context(Database(Path(folder), "contest"))
        self._database = folder

    def settings(self) -> dict[str, Any]:
        """The config as run, with the format's `note`, the sandbox's `tier`, and `left-out`."""
        return dict(self._database.fact("settings", {}) | self._database.fact("about", {}))

    def entrants(self) -> list[Entrant]:
        """The latest edition of each, by name."""
        with self._database.transaction() as sql:
            rows = sql.execute("SELECT * FROM entrants ORDER BY name, edition").fetchall()
        latest = {row[0]: Entrant(*row)._replace(notes=json.loads(row[4])) for row in rows}
        return list(latest.values())

    def status(self) -> Status:
        with self._database.transaction() as sql:
            query = f"SELECT count(*), count(error) FROM {_MATCHES} WHERE NOT superseded"
            matches, errors = sql.execute(query).fetchone()
            finished = self._database.fact("finished", False)
            planned = matches if finished else max(matches, self._database.fact("planned", 0))
            fouls = sum(self.fouls().values())
        return Status(matches, planned, errors, fouls, finished, self._database.in_use())

    def fouls(self) -> Counter[tuple[str, str, str]]:
        """How many there were of each (player, kind, rule)."""
        query = f"""SELECT name, foul_kind, foul_rule FROM {_SEATS}
            WHERE foul_kind IS NOT NULL AND NOT superseded ORDER BY matches.id"""
        with self._database.transaction() as sql:
            return Counter(sql.execute(query))

    def played(self, batch: int | None = None) -> list[MatchRanks]:
        """Who beat whom, in the order paired."""
        query = f"""SELECT matches.id, number, name, side, rank, score FROM {_SEATS}
            WHERE NOT superseded {"" if batch is None else "AND batch = :batch"}
            ORDER BY matches.id, seat"""
        played = []
        with self._database.transaction() as sql:
            rows = sql.execute(query, {"batch": batch})
            for (_, number), seats in groupby(rows, key=lambda row: row[:2]):
                played.append(MatchRanks(number, *zip(*(row[2:] for row in seats), strict=True)))
        return played

    def standings(self) -> list[Standing]:
        """Best first. A knockout ranks by how far each got, and the other formats by rating."""
        query = f"""SELECT name, count(*), sum(outcome = 'victory'), sum(outcome = 'draw'),
            sum(outcome = 'defeat'), count(foul_kind) FROM {_SEATS}
            WHERE NOT superseded GROUP BY name"""
        with self._database.transaction() as sql:
            failures = {entrant.name: entrant.failure for entrant in self.entrants()}
            tallies = {row[0]: row[1:] for row in sql.execute(query)}
            played, places = self.played(), self._database.fact("places") or {}
        ratings = rate(failures, played)
        below = {a.name: b.name for a, b in pairwise(ratings)}
        ratings.sort(key=lambda rating: places.get(rating.name, 0))
        standings = []
        for row, following in zip(ratings, [*ratings[1:], None], strict=False):
            neighbours = following and below.get(row.name) == following.name
            rated = row.rating, row.low, row.high, row.above_next if neighbours else None
            tally: tuple[int, int, int, int, int] = tallies.get(row.name, (0, 0, 0, 0, 0))
            rank = places.get(row.name, row.rank)
            standings.append(Standing(rank, row.name, *rated, *tally, failures[row.name]))
        return standings

    def summary(self) -> dict[str, Any]:
        """What `referee standings --json` prints."""
        with self._database.transaction():
            status, standings, settings = self.status(), self.standings(), self.settings()
        return {
            "game": settings.get("game"),
            "format": settings.get("format"),
            "sandbox": settings.get("tier"),
            "note": settings.get("note"),
            **{key: value for key, value in status._asdict().items() if key != "running"},
            "standings": [row._asdict() for row in standings],
        }

    def bracket(self) -> "list[Tie]":
        """A knockout's tables, as of its last finished batch."""
        from referee.admin.contest.formats import Tie

        return [
            Tie(stage, tuple(players), tuple(points), tuple(through), decided_by)
            for stage, players, points, through, decided_by in self._database.fact("bracket", [])
        ]

    def matches(
        self, player: str | None = None, *, fouls: bool = False, superseded: bool = False
    ) -> Iterator[StoredMatch]:
        """In the order paired, without their logs. Deals with a rotation to come are left out.

        `fouls` keeps those with a foul (by `player`, if given). `superseded` adds those of bots
        that were resubmitted since.
        """
        seat = ["name = :player"] * (player is not None) + ["foul_kind IS NOT NULL"] * fouls
        wanted = ["matches.id > :after"] + ["NOT superseded"] * (not superseded)
        if seat:
            wanted.append(f"matches.id IN (SELECT match FROM seats WHERE {' AND '.join(seat)})")
        clause, after = f"{' AND '.join(wanted)} ORDER BY matches.id LIMIT {_PAGE}", 0
        while page := self._select(clause, player=player, after=after):
            yield from page
            after = page[-1].id

    def first_foul(self, name: str, rule: str) -> tuple[int, CalledFoul] | None:
        """With its match. None while the only ones are in deals that are not yet published."""
        for match in self.matches(name, fouls=True):
            for player in match.result.players if isinstance(match.result, Result) else ():
                if player.name == name and player.foul and player.foul.rule == rule:
                    return match.id, player.foul
        return None

    def latest(self, count: int) -> list[StoredMatch]:
        """The matches that ended last, newest first."""
        return self._select("NOT superseded ORDER BY finished DESC LIMIT :count", count=count)

    def match(self, number: int) -> StoredMatch:
        if 0 < number < 2**63 and (found := self._select("matches.id = :id", id=number)):
            return found[0]
        message = f"there is no match {number}, or its deal has rotations still to be played"
        raise InputError(message, str(self._database.folder))

    def seats(self, number: int) -> list[tuple[Any, ...]]:
        """The rows from which the standings count this match."""
        query = """SELECT name, side, rank, score, outcome, foul_kind, foul_rule FROM seats
            WHERE match = ? ORDER BY seat"""
        with self._database.transaction() as sql:
            return sql.execute(query, (number,)).fetchall()

    def log(self, number: int) -> bytes:
        """A match's XML log."""
        if error := self.match(number).error:
            raise InputError(f"match {number} has no log, because the referee failed: {error}")
        with self._database.transaction() as sql:
            row = sql.execute("SELECT xml FROM logs WHERE match = ?", (number,)).fetchone()
        try:
            return zlib.decompress(row[0] if row else b"")
        except (zlib.error, TypeError):
            message = f"the log of match {number} is damaged"
            raise InputError(message, str(self._database.path)) from None

    def _select(self, clause: str, **values: object) -> list[StoredMatch]:
        query = f"""SELECT matches.id, deal, batch, finished, sandbox, result, times, error,
            superseded FROM {_MATCHES} WHERE (unplayed = 0 OR superseded) AND {clause}"""
        with self._database.transaction() as sql:
            return list(map(StoredMatch.from_row, sql.execute(query, values)))

"""Stores a ladder's deals and their matches, in a contest's tables and beside them."""

import json
import sys
from collections.abc import Sequence
from itertools import groupby

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.records import Purpose, Version
from referee.admin.contest.ratings.played import PlayedMatch, SeatResult
from referee.admin.contest.store.records import Archive
from referee.admin.contest.store.writer import ContestWriter
from referee.admin.series.fixtures import Finished

_NEXT_ID = """SELECT max(
    coalesce((SELECT max(id) FROM matches), 0) + 1,
    coalesce((SELECT max(id + json_array_length(players)) FROM deals WHERE unplayed), 1)
)"""
# A stand-in has no appearance, and is found by its name among the deal's players.
_RANKED = """
    SELECT seats.match, deals.id, CAST(coalesce(version, (
        SELECT json_extract(versions, fullkey) FROM ladder_deals, json_each(players)
        WHERE ladder_deals.deal = deals.id AND value = name
    )) AS TEXT), side, rank, score, outcome, foul_kind, resigned
    FROM seats CROSS JOIN matches ON matches.id = seats.match
    CROSS JOIN deals ON deals.id = matches.deal LEFT JOIN appearances USING (match, seat)
    WHERE NOT superseded AND NOT unplayed ORDER BY seats.match, seats.seat
"""


class Deals:
    """A stand-in is a version with an id below 1. It has a seat, but no appearance."""

    def __init__(self, database: LadderDatabase) -> None:
        self._database = database

    def add_deal(
        self,
        purpose: Purpose,
        versions: Sequence[Version],
        cause: int | None = None,
        matches: int | None = None,
        course: str | None = None,
    ) -> int:
        """Its id, from which its `matches` are numbered: by default one for each seat."""
        names = json.dumps([version.name for version in versions])
        with self._database.writing() as sql:
            deal: int = self._database.value(_NEXT_ID)
            row = deal, deal, names, matches or len(versions), purpose != "ranked"
            sql.execute("INSERT INTO deals VALUES (?, 1, ?, ?, 0, ?, ?, 0)", row)
            own = deal, purpose, cause, json.dumps([version.id for version in versions]), course
            sql.execute("INSERT INTO ladder_deals VALUES (?, ?, ?, ?, ?)", own)
        return deal

    def add_match(
        self, deal: int, rotation: int, seated: Sequence[Version], match: Finished[Archive]
    ) -> None:
        sides = [player.side for player in match.result.players]
        query = (
            "INSERT INTO appearances SELECT ?, ?, ?, ?, purpose FROM ladder_deals WHERE deal = ?"
        )
        number = deal + rotation
        rows = [(number, seat, v.team, v.id, deal) for seat, v in enumerate(seated) if v.id > 0]
        with self._database.writing() as sql:
            ContestWriter(self._database, sides).add_match(deal, rotation, match)
            sql.executemany(query, rows)

    def accepted_versions(self) -> dict[int, int]:
        """The team of each, oldest first."""
        query = "SELECT id, team FROM versions WHERE state = 'accepted' ORDER BY id"
        return dict(self._database.rows(query))

    def tried(self) -> list[int]:
        """The versions that had their trial in this season."""
        query = "SELECT DISTINCT cause FROM ladder_deals WHERE purpose = 'trial' ORDER BY cause"
        return [version for (version,) in self._database.rows(query)]

    def ranked(self) -> list[PlayedMatch]:
        """Each seat is named by its version's id."""
        with self._database.transaction() as sql:
            return [
                PlayedMatch(deal, tuple(_seat_result(*row[2:]) for row in seats))
                for (_, deal), seats in groupby(sql.execute(_RANKED), key=lambda row: row[:2])
            ]

    def courses(self) -> dict[int, object]:
        return dict(self._database.rows("SELECT deal, course FROM ladder_deals WHERE course > ''"))


def _seat_result(
    name: str, side: int, rank: int, score: float, outcome: str, foul: str | None, resigned: bool
) -> SeatResult:
    """A term has hundreds of thousands, which can share their texts."""
    return SeatResult(sys.intern(name), side, rank, score, sys.intern(outcome), foul, resigned)

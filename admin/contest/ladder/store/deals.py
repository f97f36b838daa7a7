"""Stores a ladder's deals and their matches, in a contest's tables and beside them."""

import json
from collections.abc import Sequence

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.records import Purpose, Version
from referee.admin.contest.store.records import Archive
from referee.admin.contest.store.writer import ContestWriter
from referee.admin.series.fixtures import Finished


class Deals:
    def __init__(self, database: LadderDatabase) -> None:
        self._database = database

    def add_deal(
        self, purpose: Purpose, versions: Sequence[Version], cause: int | None = None
    ) -> int:
        """Its id. It has one match for each seat, and these are numbered from the id."""
        names, seats = json.dumps([version.name for version in versions]), len(versions)
        with self._database.writing() as sql:
            last: int | None = self._database.value("SELECT max(id) FROM deals")
            deal = last + seats if last else 1
            row = deal, deal, names, deal // seats, seats, purpose != "ranked"
            sql.execute("INSERT INTO deals VALUES (?, 1, ?, ?, ?, ?, ?, 0)", row)
            ids = json.dumps([version.id for version in versions])
            sql.execute("INSERT INTO ladder_deals VALUES (?, ?, ?, ?)", (deal, purpose, cause, ids))
        return deal

    def add_match(
        self, deal: int, rotation: int, seated: Sequence[Version], match: Finished[Archive]
    ) -> None:
        sides = [player.side for player in match.result.players]
        query = (
            "INSERT INTO appearances SELECT ?, ?, ?, ?, purpose FROM ladder_deals WHERE deal = ?"
        )
        rows = [(deal + rotation, seat, v.team, v.id, deal) for seat, v in enumerate(seated)]
        with self._database.writing() as sql:
            ContestWriter(self._database, sides).add_match(deal, rotation, match)
            sql.executemany(query, rows)

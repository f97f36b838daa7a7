"""Reads a contest's results, also while it runs. Nothing here gives out the master seed."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from itertools import groupby
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from referee.admin.contest.ratings.played import PlayedMatch, SeatResult
from referee.admin.contest.store.bracket import read_bracket
from referee.admin.contest.store.records import Entrant, Standing, Status, StoredMatch
from referee.admin.contest.store.standings import rank_entrants, with_unrated
from referee.admin.match.result import CalledFoul, Result
from referee.admin.series.scores import FoulRule
from referee.admin.series.store.database import Database
from referee.engine.files.errors import InputError
from referee.engine.kinds import Measure

if TYPE_CHECKING:
    from referee.admin.contest.formats import Tie
    from referee.admin.contest.store.members import Members

_MATCHES = "matches JOIN deals ON deals.id = matches.deal"
_SEATS = f"{_MATCHES} JOIN seats ON seats.match = matches.id"
_SEAT_RESULT = "name, side, rank, score, outcome, foul_kind, resigned"
_PAGE = 500


class Results(ExitStack):
    """Use it in a `with` block, from one thread. Each call sees the latest that was stored."""

    def __init__(self, folder: str | PathLike[str] | Database) -> None:
        super().__init__()
        if not isinstance(folder, Database):
            folder = self.enter_context(Database(Path(folder), "contest"))
        self.database = folder
        self._ranked: tuple[object, list[Standing]] = None, []  # With what they came from.

    def settings(self) -> dict[str, Any]:
        """The config as run, with the format's `note`, the sandbox's `tier`, and `left-out`."""
        return dict(self.database.fact("settings", {}) | self.database.fact("about", {}))

    def is_ladder(self) -> bool:
        """Then the entrants are the active versions, and the standings are stored."""
        return bool(self.database.fact("kind") == "ladder")

    def rank_by(self) -> Measure:
        return "score" if self.settings().get("rank-by") == "score" else "wins"

    def entrants(self, *, former: bool = False) -> list[Entrant]:
        """The latest edition of each, by name. `former` adds those that are no longer entered."""
        with self.database.transaction() as sql:
            rows = sql.execute("SELECT * FROM entrants ORDER BY name, edition").fetchall()
            gone = {} if former else self.not_entered()
        latest = {row[0]: Entrant(*row)._replace(notes=json.loads(row[4])) for row in rows}
        return [entrant for name, entrant in latest.items() if name not in gone]

    def not_entered(self) -> dict[str, str]:
        """Those who are left out or withdrawn, and why."""
        about = self.database.fact("about", {})
        withdrawn = dict.fromkeys(about.get("withdrawn", ()), "it was withdrawn from the contest")
        return {**about.get("left-out", {}), **withdrawn}

    def members(self) -> "Members":
        from referee.admin.contest.store.members import Members

        return Members(self.database.fact("members", {}), self.not_entered())

    def status(self) -> Status:
        with self.database.transaction() as sql:
            query = f"""SELECT count(*), count(error), count(nullif(starved, 0)) FROM {_MATCHES}
                WHERE NOT superseded"""
            matches, errors, starved = sql.execute(query).fetchone()
            finished = self.database.fact("finished", False)
            planned = matches if finished else max(matches, self.database.fact("planned", 0))
            fouls = sum(self.fouls().values())
        return Status(matches, planned, errors, fouls, starved, finished, self.database.in_use())

    def fouls(self) -> Counter[tuple[str, str, str]]:
        """How many there were of each (player, kind, rule)."""
        query = f"""SELECT name, foul_kind, foul_rule FROM {_SEATS}
            WHERE foul_kind IS NOT NULL AND NOT superseded ORDER BY matches.id"""
        with self.database.transaction() as sql:
            return Counter(sql.execute(query))

    def played(self, batch: int | None = None) -> list[PlayedMatch]:
        """The results that count, in the order paired."""
        query = f"""SELECT matches.id, number, {_SEAT_RESULT} FROM {_SEATS}
            WHERE NOT superseded {"" if batch is None else "AND batch = :batch"}
            ORDER BY matches.id, seat"""
        with self.database.transaction() as sql:
            matches = groupby(sql.execute(query, {"batch": batch}), key=itemgetter(0, 1))
            return [
                PlayedMatch(number, tuple([SeatResult._make(row[2:]) for row in seats]))
                for (_, number), seats in matches
            ]

    def standings(self, order: Sequence[str] = ()) -> list[Standing]:
        """Best first. A knockout ranks by how far each got, and the other formats by `rank_by`.

        Equals come in the order of their names, or in `order`, which then has every entrant.
        """
        with self.database.transaction():
            failures = {entrant.name: entrant.failure for entrant in self.entrants()}
            if self.is_ladder():
                return with_unrated(self.database.fact("standings", []), failures)
            played = self.played()
            places = read_bracket(self.database, played).places
            last, rule = self.never_played(), self.foul_rule(played)
        inputs = failures, played, last, places, rule and rule.floor, list(order)
        if inputs != self._ranked[0]:  # The end of a run asks twice.
            self._ranked = inputs, rank_entrants(failures, played, last, places, rule, order)
        return list(self._ranked[1])

    def seconds(self) -> float:
        """How long its matches took by the clock on the wall, over all runs."""
        return float(self.database.fact("seconds", 0))

    def never_played(self) -> set[str]:
        """Those who fouled before play in every match, such as by crashing as they start."""
        query = f"""SELECT name FROM {_SEATS} WHERE NOT superseded
            GROUP BY name HAVING min(foul_turn IS 0)"""
        with self.database.transaction() as sql:
            return {name for (name,) in sql.execute(query)}

    def foul_rule(self, played: Sequence[PlayedMatch] | None = None) -> FoulRule | None:
        """What each match's scores count for, if the score is the measure."""
        if self.rank_by() != "score":
            return None
        rule = FoulRule(self.settings().get("lowest-score"))
        for match in self.played() if played is None else played:
            rule.add(match.seats)
        return rule

    def summary(self) -> dict[str, Any]:
        """What `referee standings --json` prints."""
        with self.database.transaction():
            status, standings, settings = self.status(), self.standings(), self.settings()
        return {
            "game": settings.get("game"),
            "format": settings.get("format"),
            "rank_by": self.rank_by(),
            "sandbox": settings.get("tier"),
            "note": settings.get("note"),
            **{key: value for key, value in status._asdict().items() if key != "running"},
            "left_out": settings.get("left-out", {}),
            "withdrawn": settings.get("withdrawn", []),
            "standings": [row._asdict() for row in standings],
        }

    def bracket(self) -> "list[Tie]":
        """A knockout's tables, as of its latest match."""
        with self.database.transaction():
            played = self.played() if self.database.fact("bracket") else ()
            return read_bracket(self.database, played).ties

    def matches(
        self, player: str | None = None, *, fouls: bool = False, superseded: bool = False
    ) -> Iterator[StoredMatch]:
        """In the order paired, without their logs. Deals with a match to come are left out.

        `fouls` keeps those with a foul (by `player`, if given). `superseded` adds those of bots
        that were resubmitted or withdrawn since.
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
        message = f"there is no match {number}, or its deal has matches still to be played"
        raise InputError(message, str(self.database.folder))

    def seats(self, number: int) -> list[tuple[Any, ...]]:
        """The rows from which the standings count this match."""
        query = """SELECT name, side, rank, score, outcome, foul_kind, foul_rule, resigned
            FROM seats WHERE match = ? ORDER BY seat"""
        with self.database.transaction() as sql:
            return sql.execute(query, (number,)).fetchall()

    def purpose(self, number: int) -> str:
        """Of a ladder's match: ranked, trial or challenge."""
        query = "SELECT purpose FROM matches JOIN ladder_deals USING (deal) WHERE matches.id = ?"
        with self.database.transaction() as sql:
            return str(sql.execute(query, (number,)).fetchone()[0])

    def versions(self, number: int) -> dict[int, int]:
        """Of a ladder's match: the number of each seat's version. A stand-in has none."""
        query = """SELECT seat, number FROM appearances JOIN versions ON versions.id = version
            WHERE match = ?"""
        with self.database.transaction() as sql:
            return dict(sql.execute(query, (number,)))

    def has_log(self, number: int) -> bool:
        """A ladder drops old logs, to keep within its disk budget."""
        with self.database.transaction() as sql:
            return bool(sql.execute("SELECT 1 FROM logs WHERE match = ?", (number,)).fetchone())

    def log(self, number: int) -> bytes:
        """A match's XML log."""
        if error := self.match(number).error:
            raise InputError(f"match {number} has no log, because the referee failed: {error}")
        with self.database.transaction() as sql:
            row = sql.execute("SELECT xml FROM logs WHERE match = ?", (number,)).fetchone()
        if not row and self.is_ladder():
            raise InputError(f"the log of match {number} was dropped, to keep within 'keep-logs'")
        try:
            return zlib.decompress(row[0] if row else b"")
        except (zlib.error, TypeError):
            message = f"the log of match {number} is damaged"
            raise InputError(message, str(self.database.path)) from None

    def _select(self, clause: str, **values: object) -> list[StoredMatch]:
        public = "(unplayed = 0 OR superseded)"
        if self.settings().get("seats") == 1:  # All play the same deals.
            public = "number NOT IN (SELECT number FROM deals WHERE unplayed AND NOT superseded)"
        query = f"""SELECT matches.id, deal, batch, finished, sandbox, result, times, error,
            superseded, number FROM {_MATCHES} WHERE {public} AND {clause}"""
        with self.database.transaction() as sql:
            return list(map(StoredMatch.from_row, sql.execute(query, values)))


def opened(contest: Path | Results) -> AbstractContextManager[Results]:
    """Results that are open already stay open."""
    return nullcontext(contest) if isinstance(contest, Results) else Results(contest)

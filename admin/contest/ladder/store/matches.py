"""Matches for pages. Every query follows an index, and reads no more than a page."""

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.records import LadderMatch, Purpose, Seat
from referee.admin.contest.store.records import StoredMatch
from referee.admin.contest.store.results import Results

_PURPOSES: tuple[Purpose, ...] = "ranked", "trial", "challenge"
_JOINED = """matches JOIN deals ON deals.id = matches.deal
    JOIN ladder_deals ON ladder_deals.deal = matches.deal"""


class Matches:
    """A deal is secret until all its matches are played."""

    def __init__(self, database: LadderDatabase) -> None:
        self._database = database

    def page(
        self,
        team: int | None = None,
        version: int | None = None,
        purpose: Purpose | None = None,
        cause: int | None = None,
        before: int | None = None,
        count: int = 25,
    ) -> list[LadderMatch]:
        """The newest first. `before` is the last id of the page before. `cause` needs `purpose`."""
        wanted = {"version": version} if version is not None else {"team": team}
        filters = {name: value for name, value in wanted.items() if value is not None}
        source, column = "appearances CROSS JOIN matches ON matches.id = match", "match"
        if cause is not None:
            source, column = "ladder_deals CROSS JOIN matches USING (deal)", "matches.id"
            filters = {"cause": cause}
        query = f"""SELECT DISTINCT {column} FROM {source}
            CROSS JOIN deals ON deals.id = matches.deal
            WHERE {"".join(f"{name} = ? AND " for name in filters)} purpose = ? AND {column} < ?
            AND NOT unplayed ORDER BY {column} DESC LIMIT ?"""
        with self._database.transaction():
            numbers = [
                number
                for each in ([purpose] if purpose else _PURPOSES)
                for (number,) in self._database.rows(
                    query, *filters.values(), each, before or 2**62, count
                )
            ]
            found = map(self.get, sorted(numbers, reverse=True)[:count])
            return [match for match in found if match and _has(match, team, version)]

    def get(self, number: int) -> LadderMatch | None:
        query = f"""SELECT matches.id, matches.deal, batch, finished, sandbox, result, times, error,
            superseded, number, purpose, cause, EXISTS (SELECT 1 FROM logs WHERE match = matches.id)
            FROM {_JOINED} WHERE matches.id = ? AND NOT unplayed"""
        seated = """SELECT seat, appearances.team, version, number FROM appearances
            JOIN versions ON versions.id = version WHERE match = ?"""
        with self._database.transaction():
            for *row, purpose, cause, has_log in self._database.rows(query, number):
                match = StoredMatch.from_row(row)
                taken = {at: Seat(*seat) for at, *seat in self._database.rows(seated, number)}
                size = len(match.result.to_json()["players"])
                seats = [taken.get(at, Seat()) for at in range(size)]
                return LadderMatch(match, purpose, cause, seats, bool(has_log))
        return None

    def starved(self, latest: int = 200) -> tuple[int, int]:
        """How many of the latest matches were, and how many those are."""
        query = """SELECT count(nullif(starved, 0)), count(*)
            FROM (SELECT starved FROM matches ORDER BY id DESC LIMIT ?)"""
        ((starved, matches),) = self._database.rows(query, latest)
        return starved, matches

    def log(self, number: int) -> bytes | None:
        """Its XML, unless the match is secret or the log has made room for newer ones."""
        with self._database.transaction():
            found = self.get(number)
            return Results(self._database).log(number) if found and found.has_log else None


def _has(match: LadderMatch, team: int | None, version: int | None) -> bool:
    return any(team in (None, s.team) and version in (None, s.version) for s in match.seats)

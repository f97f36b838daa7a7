"""The unranked matches that teams ask for."""

from typing import Literal

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.deadlines import deadline, is_in_time
from referee.admin.contest.ladder.store.limits import quota_used
from referee.admin.contest.ladder.store.records import Account, Challenge, Refusal, Team
from referee.admin.contest.ladder.store.teams import Teams
from referee.admin.contest.store.writer import storable
from referee.engine.files.units import counted


class Challenges:
    def __init__(self, database: LadderDatabase) -> None:
        self._database, self._teams = database, Teams(database)

    def ask(self, account: Account, opponent: int) -> Challenge:
        """Between the versions that are active now. Asked again while it waits, it is one."""
        database = self._database
        with database.changing() as sql:
            team, rules, now = self._teams.entered(account.team), database.rules(), database.now()
            other = self._teams.existing(opponent)
            if why := self._why_not(team, other, rules.challenges, self._is_frozen()):
                raise why
            same = "team = ? AND version = ? AND opponent_version = ? AND state = 'waiting'"
            if waiting := self._select(same, team.id, team.active, other.active):
                return waiting[0]
            if not self.left(team.id):
                raise quota_used(rules, counted(rules.challenges, "challenge"), now)
            query = """INSERT INTO challenges (team, version, opponent, opponent_version, asked)
                VALUES (?, ?, ?, ?, ?)"""
            added = sql.execute(query, (team.id, team.active, other.id, other.active, now))
            return self._select("id = ?", added.lastrowid)[0]

    def opponents(self, team: int) -> list[Team]:
        """Those whom it may challenge now, references first."""
        own, frozen = self._teams.existing(team), self._is_frozen()
        allowed = own.entered and self._database.rules().challenges
        others = [t for t in self._teams.all() if not self._why_not(own, t, allowed, frozen)]
        return sorted(others, key=lambda other: not other.reference)

    def left(self, team: int) -> int:
        """Of today's quota."""
        query = """SELECT count(*) FROM challenges
            WHERE team = ? AND asked >= ? AND asked < ? AND state != 'dropped'"""
        rules = self._database.rules()
        used: int = self._database.value(query, team, *rules.day(self._database.now()))
        return max(0, rules.challenges - used)

    def get(self, challenge: int) -> Challenge | None:
        return next(iter(self._select("id = ?", challenge)), None)

    def of_team(self, team: int, count: int = 25) -> list[Challenge]:
        """Those that it asked for, the newest first."""
        return self._select("team = ? ORDER BY asked DESC, id DESC LIMIT ?", team, count)

    def waiting(self) -> list[Challenge]:
        """Each team's first before any team's second."""
        order = "row_number() OVER (PARTITION BY team ORDER BY id), id"
        return self._select(f"state = 'waiting' ORDER BY {order}")

    def end(self, challenge: int, state: Literal["played", "dropped"], message: str = "") -> None:
        query = "UPDATE challenges SET state = ?, message = ? WHERE id = ? AND state = 'waiting'"
        with self._database.writing() as sql:
            sql.execute(query, (state, storable(message), challenge))

    def drop_those_of_leavers(self) -> None:
        with self._database.writing():
            gone = {team.id for team in self._teams.all() if not team.entered}
            for challenge in self.waiting():
                if gone & {challenge.team, challenge.opponent}:
                    self.end(challenge.id, "dropped", "One of the two has left the ladder.")

    def _is_frozen(self) -> bool:
        return not is_in_time(self._database.now(), deadline(self._database))

    def _why_not(self, team: Team, other: Team, allowed: int, frozen: bool) -> Refusal | None:
        if not allowed:
            return Refusal("This ladder has no challenges.", "closed")
        if team.active is None:
            return Refusal("Upload a bot that works before you challenge anyone.", "invalid")
        if other.id == team.id or not other.playing:
            return Refusal("Choose another team or a reference that is on the ladder.", "invalid")
        if frozen and not other.reference:
            return Refusal("After the freeze, only reference bots can be challenged.", "closed")
        return None

    def _select(self, clause: str, *values: object) -> list[Challenge]:
        query = f"SELECT * FROM challenges WHERE {clause}"
        return [Challenge(*row) for row in self._database.rows(query, *values)]

"""Teams and references, their versions, and which version plays for each."""

import json
import math
from collections import defaultdict
from functools import lru_cache

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.people import People
from referee.admin.contest.ladder.store.records import Overview, Refusal, Team, Version
from referee.admin.contest.ladder.store.troubles import Troubles

_COLUMNS = "id, name, label, reference, active, withdrawn, listed, extension"


def select_versions(database: LadderDatabase, clause: str, *values: object) -> list[Version]:
    query = f"""SELECT versions.id, versions.team, teams.name, number, arrived,
        coalesce(people.name, ''), digest, size, state, message, judged, spec FROM versions
        JOIN teams ON teams.id = versions.team LEFT JOIN people ON people.id = person
        WHERE {clause}"""
    return [Version(*row) for row in database.rows(query, *values)]


class Teams:
    def __init__(self, database: LadderDatabase) -> None:
        self._database = database

    def all(self) -> list[Team]:
        """By label. Those that are withdrawn or no longer listed are among them."""
        return self._select("1 ORDER BY label COLLATE NOCASE, id")

    def playing(self) -> list[Team]:
        return [team for team in self.all() if team.playing]

    def get(self, team: int | None) -> Team | None:
        return next(iter(self._select("id = ?", team)), None)

    def named(self, name: str) -> Team | None:
        """By its name in matches."""
        return next(iter(self._select("name = ?", name)), None)

    def existing(self, team: int | None) -> Team:
        if found := self.get(team):
            return found
        raise Refusal("There is no such team.", "invalid")

    def entered(self, team: int | None) -> Team:
        """A team that may upload and challenge."""
        if team is None:
            raise Refusal("The staff's link belongs to no team. Use a student's link.", "invalid")
        if not (found := self.existing(team)).entered:
            raise Refusal("This team is withdrawn from the ladder. Ask the staff.", "closed")
        return found

    def overview(self) -> list[Overview]:
        database, people = self._database, defaultdict(list)
        newest = """versions.id IN (SELECT (SELECT id FROM versions WHERE team = t.id AND {}
            ORDER BY number DESC LIMIT 1) FROM teams AS t)"""
        clauses = "versions.id IN (SELECT active FROM teams)", newest.format("1")
        with database.transaction():
            for account in People(database).all():
                people[account.team].append(account)
            versions = [
                {version.team: version for version in select_versions(database, clause)}
                for clause in (*clauses, newest.format("state IN ('rejected', 'unjudged')"))
            ]
            troubles = {trouble.team: trouble for trouble in reversed(Troubles(database).all())}
            teams, voided = self.all(), Troubles(database).often_voided()
        active, latest, failed = (each.get for each in versions)
        return [
            Overview(
                *(t, people[t.id], active(t.id), latest(t.id), failed(t.id)),
                *(troubles.get(t.id), voided.get(t.id)),
            )
            for t in teams
        ]

    def want(self, version: Version, moment: float) -> None:
        """At `moment`, its team asked for this version to play."""
        database = self._database
        with database.writing() as sql:
            last = database.value("SELECT max(wanted) FROM versions WHERE team = ?", version.team)
            if database.now() <= last:  # The clock was set back, or has not moved.
                moment = math.nextafter(last, math.inf)
            query = "UPDATE versions SET wanted = max(wanted, ?) WHERE id = ?"
            sql.execute(query, (moment, version.id))
            self.settle(version.team)

    def settle(self, team: int) -> None:
        """The order in which uploads are stored and judged has no say in which is active."""
        best = """SELECT id FROM versions WHERE team = ? AND state = 'accepted'
            ORDER BY wanted DESC, id DESC LIMIT 1"""
        with self._database.writing() as sql:
            if (active := self._database.value(best, team)) != self.existing(team).active:
                sql.execute("UPDATE teams SET active = ? WHERE id = ?", (active, team))
                self.publish()

    def publish(self) -> None:
        """Keeps a contest's entrants in step with the teams, for all that reads a contest."""
        with self._database.writing() as sql:
            sql.execute("DELETE FROM entrants")
            sql.execute(
                """INSERT INTO entrants SELECT name, number, spec, bot_digest, notes, NULL, ''
                FROM teams JOIN versions ON versions.id = active"""
            )
            sql.execute(
                """INSERT INTO entrants SELECT name, 0, '', '', '[]', ?, '' FROM teams
                WHERE active IS NULL AND listed AND NOT withdrawn AND NOT reference""",
                ("it has no accepted version",),
            )
            gone = [team.name for team in self.all() if team.active and not team.entered]
            self._database.set_facts(about=self._database.fact("about", {}) | {"withdrawn": gone})

    def _select(self, clause: str, *values: object) -> list[Team]:
        # As one value: between two rows, a thread would have to wait for its turn in Python.
        rows = f"SELECT {_COLUMNS} FROM teams WHERE {clause}"
        query = f"SELECT json_group_array(json_array({_COLUMNS})) FROM ({rows})"
        return list(_teams_in(self._database.value(query, *values) or "[]"))


@lru_cache(8)
def _teams_in(text: str) -> tuple[Team, ...]:
    return tuple(
        Team(number, name, label, bool(reference), active, bool(out), bool(listed), extension)
        for number, name, label, reference, active, out, listed, extension in json.loads(text)
    )

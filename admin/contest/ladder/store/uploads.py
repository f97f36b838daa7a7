"""Uploads: their limits, their files, their verdicts, and which of them is active."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.deadlines import deadline, is_in_time
from referee.admin.contest.ladder.store.limits import check_open, check_upload, uploads_left
from referee.admin.contest.ladder.store.records import Account, Refusal, State, Team, Version
from referee.admin.contest.ladder.store.teams import Teams, select_versions
from referee.admin.contest.store.writer import storable
from referee.admin.match.settings import digest as digest_of
from referee.proxy.bot import Bot
from referee.proxy.intake.unpacking.files import MAX_FILES

_LOST_REPLY = 300  # Seconds. After that, the same files as a rejected upload get another trial.


class Uploads:
    def __init__(self, database: LadderDatabase) -> None:
        self._database, self._teams = database, Teams(database)

    def check(self, team: int | None, size: int = 0, arrived: float | None = None) -> None:
        """Refuses what `add` would refuse of new files, before they are read."""
        moment = self._database.now() if arrived is None else arrived
        with self._database.transaction():
            check_upload(self._database, self._teams.entered(team), size, moment)

    def add(
        self,
        account: Account,
        files: Mapping[str, bytes],
        arrived: float | None = None,
        key: str | None = None,
    ) -> Version:
        """It is on disk when this returns.

        Neither a known `key` nor the files of the team's latest upload make a second version.
        """
        database = self._database
        arrived = database.now() if arrived is None else arrived
        if not 0 < len(files) <= MAX_FILES:
            advice = f"at most {MAX_FILES:,} files" if files else "a zip, files or a notebook"
            raise Refusal(f"Upload {advice}.", "invalid")
        files = {str(storable(name)): data for name, data in files.items()}
        digests = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
        digest, size = digest_of(digests), sum(map(len, files.values()))
        request = digest_of(key, digest) if key else None
        with database.changing() as sql:
            team = self._teams.entered(account.team)
            if known := self._first("versions.team = ? AND request = ?", team.id, request):
                return known
            if repeated := self._repeated(team.id, digest, arrived):
                if is_in_time(arrived, deadline(database, team)):
                    self._teams.want(repeated, arrived)
                return repeated
            check_upload(database, team, size, arrived)
            version = self._insert(team.id, arrived, account.id, digest, size)
            sql.execute("UPDATE versions SET request = ? WHERE id = ?", (request, version.id))
            self._teams.want(version, arrived)
            for name, data in files.items():
                sql.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (digests[name], data))
                row = version.id, name, digests[name]
                sql.execute("INSERT INTO version_files VALUES (?, ?, ?)", row)
        return version

    def judge(
        self,
        version: int,
        state: State,
        message: str,
        report: Mapping[str, Any] | None = None,
        bot: Bot | None = None,
    ) -> None:
        """Only `unjudged` is not final. An accepted one becomes active, unless a later one has."""
        database = self._database
        built = (bot.digest, json.dumps(bot.notes)) if bot else ("", "[]")
        with database.writing(durable=True) as sql:
            if not (found := self.get(version)) or found.state in ("accepted", "rejected"):
                return
            query = """UPDATE versions SET state = ?, message = ?, judged = ?, bot_digest = ?,
                notes = ? WHERE id = ?"""
            sql.execute(query, (state, storable(message), database.now(), *built, version))
            sql.execute("REPLACE INTO reports VALUES (?, ?)", (version, json.dumps(report or {})))
            self._teams.settle(found.team)

    def choose(self, account: Account, number: int) -> Version:
        """Makes this version the active one, also over uploads that still wait for a verdict."""
        with self._database.changing():
            team = self._teams.entered(account.team)
            check_open(self._database, team, self._database.now())
            version = self.find(team.id, number)
            if not version or version.state != "accepted":
                raise Refusal("Only a version that was accepted can be made active.", "invalid")
            self._teams.want(version, self._database.now())
        return version

    def enter_reference(self, name: str, spec: str, digest: str) -> Version:
        """`name` is as in the ladder's file. A changed bot is a new version."""
        with self._database.writing() as sql:
            team = self._database.value("SELECT id FROM teams WHERE key = ?", f"reference:{name}")
            known = self._first("versions.team = ? AND digest = ?", team, digest)
            version = known or self._insert(team, self._database.now(), None, digest, 0)
            query = """UPDATE versions SET spec = ?, bot_digest = digest, state = 'accepted',
                judged = arrived WHERE id = ?"""
            sql.execute(query, (spec, version.id))
            self._teams.want(version, self._database.now())
            self._teams.publish()  # Its spec may have changed.
        return version._replace(spec=spec, state="accepted", judged=version.arrived)

    def waiting(self) -> list[Version]:
        """Each team's first before any team's second. A withdrawn team's wait for its return."""
        clause = """state = 'waiting' AND teams.listed AND NOT withdrawn
            ORDER BY row_number() OVER (PARTITION BY versions.team ORDER BY number), versions.id"""
        return select_versions(self._database, clause)

    def worth_another_try(self) -> list[Version]:
        """Each team's last unjudged upload, if it would become active."""
        clause = """versions.id IN (SELECT id FROM (
                SELECT id, max(wanted) FROM versions WHERE state = 'unjudged' GROUP BY team
            )) AND teams.listed AND NOT withdrawn
            AND wanted > coalesce((SELECT wanted FROM versions AS v WHERE v.id = active), -1)"""
        return select_versions(self._database, clause)

    def get(self, version: int | None) -> Version | None:
        return self._first("versions.id = ?", version)

    def find(self, team: int, number: int) -> Version | None:
        return self._first("versions.team = ? AND number = ?", team, number)

    def of_team(self, team: int, count: int = -1) -> list[Version]:
        """The newest first."""
        clause = "versions.team = ? ORDER BY number DESC LIMIT ?"
        return select_versions(self._database, clause, team, count)

    def any_accepted(self) -> bool:
        query = "SELECT 1 FROM teams WHERE active AND NOT reference"
        return bool(self._database.value(query))

    def active_but_late(self) -> list[Team]:
        """There are some only if a deadline has been moved back."""
        return [
            team
            for team in self._teams.playing()
            if not team.reference
            and (version := self.get(team.active))
            and not is_in_time(version.arrived, deadline(self._database, team))
        ]

    def report(self, version: int) -> dict[str, Any]:
        stored = self._database.value("SELECT report FROM reports WHERE version = ?", version)
        return dict(json.loads(stored or "{}"))

    def sizes(self, version: int) -> dict[str, int]:
        """Of its files, by name, without reading them."""
        return self._by_file("length(data)", version)

    def files(self, version: int) -> dict[str, bytes]:
        """The names are a stranger's text, and no paths to write to."""
        return self._by_file("data", version)

    def write_files(self, version: int, folder: Path) -> dict[str, Path]:
        """For the intake. They lie under numbers, so that no name can lead out of `folder`."""
        paths = {}
        folder.mkdir(parents=True, exist_ok=True)
        for number, (name, data) in enumerate(self.files(version).items()):
            paths[name] = folder / str(number)
            paths[name].write_bytes(data)
        return paths

    def left(self, team: int) -> int:
        """Of today's quota."""
        return uploads_left(self._database, team, self._database.now())

    def deadline(self, team: int | None = None) -> float | None:
        """The team's, or else everybody's."""
        return deadline(self._database, self._teams.get(team))

    def is_open(self, team: int | None = None) -> bool:
        return is_in_time(self._database.now(), self.deadline(team))

    def _repeated(self, team: int, digest: str, now: float) -> Version | None:
        for last in self.of_team(team, 1):
            is_stale = last.state == "rejected" and now > (last.judged or now) + _LOST_REPLY
            if last.digest == digest and last.state != "unjudged" and not is_stale:
                return last
        return None

    def _insert(
        self, team: int, arrived: float, person: int | None, digest: str, size: int
    ) -> Version:
        query = """INSERT INTO versions (team, number, arrived, person, digest, size)
            SELECT ?, coalesce(max(number), 0) + 1, ?, ?, ?, ? FROM versions WHERE team = ?"""
        self._database.sql.execute(query, (team, arrived, person, digest, size, team))
        return self.of_team(team, 1)[0]

    def _first(self, clause: str, *values: object) -> Version | None:
        return next(iter(select_versions(self._database, clause, *values)), None)

    def _by_file(self, column: str, version: int) -> dict[str, Any]:
        query = f"""SELECT name, {column} FROM version_files JOIN contents USING (digest)
            WHERE version = ? ORDER BY name"""
        return dict(self._database.rows(query, version))

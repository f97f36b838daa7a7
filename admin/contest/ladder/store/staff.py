"""What the staff can do. Each act is stored together with its record, or not at all."""

from collections.abc import Sequence

from referee.admin.classlist.roster import Roster
from referee.admin.contest.ladder.store.challenges import Challenges
from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.deadlines import deadline
from referee.admin.contest.ladder.store.enrolment import enrol
from referee.admin.contest.ladder.store.people import LINKS_FILE, People, new_secret
from referee.admin.contest.ladder.store.records import Act, Refusal
from referee.admin.contest.ladder.store.teams import Teams
from referee.admin.contest.ladder.store.troubles import Troubles
from referee.engine.files.errors import InputError
from referee.engine.files.units import parse_date


class Staff:
    def __init__(self, database: LadderDatabase) -> None:
        self._database, self._teams, self._people = database, Teams(database), People(database)

    def paused(self) -> bool:
        return bool(self._database.fact("paused"))

    def public(self) -> bool:
        return bool(self._database.fact("public"))

    def frozen_early(self) -> bool:
        return self._database.fact("closed") is not None

    def pause(self, paused: bool = True) -> None:
        """Uploads are still taken."""
        self._switch("paused", paused, "Paused the ladder" if paused else "Resumed the ladder")

    def show_public(self, public: bool = True) -> None:
        self._switch("public", public, f"Switched the public page {'on' if public else 'off'}")

    def freeze(self, frozen: bool = True) -> None:
        """Closes uploads now, or goes back to the file's freeze. Extensions hold."""
        with self._database.changing():
            if frozen != self.frozen_early():
                self._database.set_facts(closed=self._database.now() - 1 if frozen else None)
                self.record("Froze the ladder" if frozen else "Undid the early freeze")

    def withdraw(self, team: int, withdrawn: bool = True) -> None:
        with self._database.changing() as sql:
            if (found := self._teams.existing(team)).withdrawn != withdrawn:
                sql.execute("UPDATE teams SET withdrawn = ? WHERE id = ?", (withdrawn, team))
                self.record(f"{'Withdrew' if withdrawn else 'Brought back'} {found.label}", team)
                self._field_changed()

    def extend(self, team: int, until: str | None) -> None:
        """`until` is a date in the ladder's time zone. Without one, the extension is removed."""
        with self._database.changing() as sql:
            found, rules = self._teams.existing(team), self._database.rules()
            moment = self._new_deadline(until) if until and until.strip() else None
            if found.reference:
                raise Refusal("A reference bot has no deadline.", "invalid")
            if moment != found.extension:
                sql.execute("UPDATE teams SET extension = ? WHERE id = ?", (moment, team))
                given = f"Extended the deadline of {found.label} to {rules.shown(moment)}"
                self.record(given if moment else f"Removed the extension of {found.label}", team)

    def replace_link(self, account: int) -> str:
        """The old link stops working, and so does every cookie that it gave."""
        with self._database.changing() as sql:
            if not (found := self._people.get(account)):
                raise Refusal("There is no such person.", "invalid")
            query = "UPDATE people SET token = ?, session = ? WHERE id = ?"
            sql.execute(query, (new_secret(), new_secret(), account))
            self.record(f"Replaced the link of {found.name}", found.team)
        self._write_links()
        return self._people.link(account)

    def read_roster(self, roster: Roster) -> list[str]:
        """Says what changed."""
        with self._database.changing():
            self.record("Read the roster again")
            changes = self.enrol(roster, self._database.fact("references"))
        self._write_links()
        return changes

    def enrol(self, roster: Roster, references: Sequence[str]) -> list[str]:
        with self._database.writing():
            changes = enrol(self._database, roster, references)
            for change in changes:
                self.record(change.removesuffix("."))
            self._field_changed()
        return changes

    def record(self, text: str, team: int | None = None) -> None:
        row = self._database.now(), text, team
        with self._database.writing() as sql:
            sql.execute("INSERT INTO acts (at, text, team) VALUES (?, ?, ?)", row)

    def acts(self, count: int = 100, before: int | None = None) -> list[Act]:
        """The newest first. `before` is the id of the last on the page before."""
        query = "SELECT * FROM acts WHERE id < ? ORDER BY id DESC LIMIT ?"
        return [Act(*row) for row in self._database.rows(query, before or 2**62, count)]

    def _new_deadline(self, text: str) -> float:
        rules, freeze = self._database.rules(), deadline(self._database)
        try:
            moment = parse_date(text, rules.zone).timestamp()
        except InputError as error:
            raise Refusal(f"{error.message}.", "invalid") from None
        if freeze is None:
            raise Refusal("This ladder has no freeze, so there is nothing to extend.", "invalid")
        if moment <= freeze:
            raise Refusal(f"Give a time after the freeze, {rules.shown(freeze)}.", "invalid")
        return moment

    def _switch(self, fact: str, on: bool, text: str) -> None:
        with self._database.changing():
            if bool(self._database.fact(fact)) != on:
                self._database.set_facts(**{fact: on})
                self.record(text)

    def _write_links(self) -> None:
        """The act stands if this fails: a link that has leaked must not wait for a file."""
        troubles = Troubles(self._database)
        try:
            self._people.write_links()
        except InputError as error:
            advice = "Mend that, and read the roster again"
            troubles.note(LINKS_FILE, f"{LINKS_FILE} is out of date: {error.message}. {advice}.")
        else:
            troubles.clear(LINKS_FILE)

    def _field_changed(self) -> None:
        self._teams.publish()
        Challenges(self._database).drop_those_of_leavers()

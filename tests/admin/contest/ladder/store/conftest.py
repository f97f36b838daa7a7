import csv
from datetime import datetime

import pytest
import yaml

from referee.admin.contest.ladder.opening import open_ladder
from referee.admin.contest.ladder.setup import read_ladder
from referee.admin.contest.ladder.store.records import Refusal
from referee.engine.files.errors import InputError

KEYS = {
    "game": "othello",
    "time": "1s",
    "sandbox": "none",
    "roster": "roster.csv",
    "references": {"easy": "builtin:random"},
    "timezone": "Europe/Paris",
    "freeze": "2027-04-01 23:59",
}


class Term:
    """A ladder's store with nothing that plays, and a clock that the test sets."""

    def __init__(self, folder):
        self.folder, self.file, self.out = folder, folder / "ladder.yml", folder / "out"
        self.store, self.sent = None, 0
        self.set_time("2027-03-01 12:00+01:00")
        self.roster("name,team", "Ann,Red", "Bo,Red", "Cy,Blue", "Di,")

    def set_time(self, text):
        self.now = datetime.fromisoformat(text).timestamp()

    def roster(self, *lines):
        (self.folder / "roster.csv").write_text("\n".join(lines), encoding="utf-8")

    def open(self, url="https://ladder.example", **keys):
        self.close()
        self.file.write_text(yaml.safe_dump(KEYS | keys, sort_keys=False))
        self.ladder = read_ladder(self.file)
        self.store = open_ladder(self.ladder, self.out, url)
        self.store.database.now = lambda: self.now
        for name, spec in self.ladder.references.items():
            self.store.uploads.enter_reference(name, spec, spec)
        return self.store

    def close(self):
        if self.store:
            self.store.close()

    def error(self, **keys):
        with pytest.raises(InputError) as caught:
            self.open(**keys)
        return str(caught.value)

    def reread(self, *lines):
        self.roster(*lines)
        return self.store.staff.read_roster(self.ladder.roster())

    def links(self):
        with open(self.out / "links.csv", encoding="utf-8-sig") as file:
            return {row["name"]: row["link"] for row in csv.DictReader(file)}

    def sign_in(self, link):
        return self.store.people.sign_in(link.rpartition("/")[2])

    def who(self, name):
        return next(account for account in self.store.people.all() if account.name == name)

    def team(self, person):
        return self.store.teams.get(self.who(person).team)

    def upload(self, person, verdict=None, data=None, **more):
        self.sent += 1
        files = {"bot.py": data or f"{person} {self.sent}".encode()}
        version = self.store.uploads.add(self.who(person), files, **more)
        if verdict:
            self.store.uploads.judge(version.id, verdict, verdict)
        return version

    def active(self, person):
        """The bytes that play for this person."""
        return self.store.uploads.files(self.team(person).active).get("bot.py")

    def refusal(self, act, *arguments, **more):
        with pytest.raises(Refusal) as caught:
            act(*arguments, **more)
        return caught.value

    def acts(self):
        return [act.text for act in reversed(self.store.staff.acts())]


@pytest.fixture
def term(tmp_path):
    yield (term := Term(tmp_path))
    term.close()

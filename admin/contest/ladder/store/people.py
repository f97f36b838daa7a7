"""People, and the secret links with which they sign in."""

import json
import secrets

from referee.admin.classlist.handin import Person
from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.records import Account
from referee.engine.files.csv_file import csv_text
from referee.engine.files.writing import write_file

LINKS_FILE = "links.csv"
LINK_PATH = "/in/"  # Between the site's address and the token.


def new_secret() -> str:
    """128 random bits, in letters that no mail program takes for the end of a link."""
    return secrets.token_hex(16)


class People:
    """Whoever has left the roster is kept, and cannot sign in until they are back."""

    def __init__(self, database: LadderDatabase) -> None:
        self._database = database

    def sign_in(self, token: str) -> Account | None:
        return next(iter(self._select("token = ?", token)), None)

    def account(self, session: str) -> Account | None:
        return next(iter(self._select("session = ?", session)), None)

    def get(self, account: int) -> Account | None:
        return next(iter(self._select("id = ?", account)), None)

    def all(self) -> list[Account]:
        """The staff first."""
        return self._select("1")

    def of_team(self, team: int) -> list[Account]:
        return self._select("team = ?", team)

    def persons(self, team: int) -> list[Person]:
        """As the roster gave them."""
        query = "SELECT identity FROM people WHERE listed AND team = ? ORDER BY id"
        return [Person(**json.loads(text)) for (text,) in self._database.rows(query, team)]

    def link(self, account: int) -> str:
        token = self._database.value("SELECT token FROM people WHERE id = ?", account)
        return f"{self._database.fact('url')}{LINK_PATH}{token}"

    def write_links(self) -> None:
        query = """SELECT id, name, json_extract(identity, '$.email') FROM people
            WHERE listed ORDER BY id"""
        with self._database.writing():  # So that the file is of the latest change.
            rows = [(name, self.link(at), email) for at, name, email in self._database.rows(query)]
            text = csv_text([("name", "link", "email"), *rows])
            for_excel = "" if text.isascii() else "\ufeff"
            write_file(self._database.folder / LINKS_FILE, for_excel + text, mode=0o600)

    def _select(self, condition: str, *values: object) -> list[Account]:
        query = f"SELECT id, name, team, session FROM people WHERE listed AND {condition}"
        return [Account(*row) for row in self._database.rows(f"{query} ORDER BY id", *values)]

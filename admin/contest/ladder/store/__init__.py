"""A ladder's tables in the store, for any number of threads."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from referee.admin.contest.ladder.store.challenges import Challenges
from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.deals import Deals
from referee.admin.contest.ladder.store.matches import Matches
from referee.admin.contest.ladder.store.people import People
from referee.admin.contest.ladder.store.records import Rules
from referee.admin.contest.ladder.store.staff import Staff
from referee.admin.contest.ladder.store.table import Table
from referee.admin.contest.ladder.store.teams import Teams
from referee.admin.contest.ladder.store.troubles import Troubles
from referee.admin.contest.ladder.store.uploads import Uploads


class LadderStore(ExitStack):
    """Use it in a `with` block. Only one process may `write`, and any number may read."""

    def __init__(
        self, folder: Path, *, write: bool = False, clock: Callable[[], float] = time.time
    ) -> None:
        super().__init__()
        self.database = database = self.enter_context(LadderDatabase(folder, write, clock))
        self.changed: threading.Event = database.changed  # The scheduler may have new work.
        self.notices: list[str] = []  # For the operator, on what changed since the last run.
        self.teams = Teams(database)
        self.people = People(database)
        self.uploads = Uploads(database)
        self.challenges = Challenges(database)
        self.staff = Staff(database)
        self.troubles = Troubles(database)
        self.deals = Deals(database)
        self.matches = Matches(database)
        self.table = Table(database)

    @property
    def rules(self) -> Rules:
        return self.database.rules()

    def secret(self) -> str:
        """Signs the site's cookies."""
        return str(self.database.fact("secret"))

    def forget_matches(self) -> None:
        """Empties every table that is made of matches. People, links and uploads stay."""
        with self.database.writing() as sql:
            for table in self.database.tables_of_play():
                sql.execute(f"DELETE FROM {table}")
            sql.execute("DELETE FROM facts WHERE name = 'standings'")
            sql.execute("UPDATE reports SET report = json_replace(report, '$.match', NULL)")

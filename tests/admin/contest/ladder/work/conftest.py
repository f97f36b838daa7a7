import threading
from contextlib import ExitStack

import pytest
import yaml

from referee.admin.contest.ladder.opening import open_ladder
from referee.admin.contest.ladder.runner import Runner
from referee.admin.contest.ladder.setup import read_ladder
from referee.admin.contest.ladder.work import retries
from referee.admin.grading.upload_checks import upload_checks
from referee.admin.match.log_xml import read_log
from referee.proxy.sandbox import choose_tier
from tests.launching import eventually

# Each seat scores the number that it says. 13 and 7 can make the referee fail, and 8 hold it up.
GAME = """
import os, time
import referee

HERE = os.path.dirname(__file__)

class Round(referee.UnwritableState):
    def __init__(self, seats):
        self.seats, self.said = seats, []
    def to_move(self):
        return len(self.said) % self.seats
    def view(self, seat):
        return "your turn"
    def moves(self):
        return [] if self.outcome() else ["0", "1", "2"]
    def play(self, move):
        if move == "13" or (move == "7" and self.said and os.path.exists(HERE + "/broken")):
            raise ZeroDivisionError("a fault in the game")
        while move == "8" and os.path.exists(HERE + "/held"):
            time.sleep(0.01)
        if not move.isdigit():
            raise referee.illegal_move(move, "say a digit", self.moves())
        self.said.append(int(move))
    def score(self, seat):
        return self.said[seat] if seat < len(self.said) else 0
    def outcome(self):
        if len(self.said) == self.seats:
            scores = [self.score(seat) for seat in range(len(self.said))]
            return referee.Outcome.by_score("all said", scores)

class Digits(referee.BoardGame):
    name, summary, seats = "digits", "The highest digit wins", (2, 1, 3, 4)
    def start(self, seats, seed, position=None):
        return Round(seats)
"""
BOT = """echo '<REGISTER name="bot"/><TRUE/>'
while read -r line; do case $line in '<TURN'*) echo "<MOVE text='MOVE'/>" ;; esac; done
"""


def saying(move):
    return {"run.sh": BOT.replace("'MOVE'", f"'{move}'").encode()}


class Course:
    """A ladder that really plays, with no site in front of it."""

    def __init__(self, folder):
        self.folder, self.out, self.notices = folder, folder / "out", []
        self._opened, self._running, self.sent = ExitStack(), ExitStack(), 0
        (folder / "digits.py").write_text(GAME)
        (folder / "roster.csv").write_text("name\nAnn\nBo\nCy\nDi\n")

    def open(self, **keys):
        self.close()
        usual = {"game": "digits.py", "time": "60s", "startup": "60s", "roster": "roster.csv"}
        usual |= {"sandbox": choose_tier("auto"), "uploads": {"per-day": 100}}
        (self.folder / "ladder.yml").write_text(yaml.safe_dump(usual | keys))
        self.ladder = read_ladder(self.folder / "ladder.yml")
        self.store = self._opened.enter_context(open_ladder(self.ladder, self.out, "http://a.test"))
        return self

    def start(self, jobs=1, cluster=None, checker=None):
        checker = checker or upload_checks(self.ladder)
        runner = Runner(self.ladder, self.store, jobs, cluster, self.notices.append, checker)
        self.runner = self._running.enter_context(runner)

        def run():
            self._runners_connection = self.store.database.sql
            runner.run()

        (thread := threading.Thread(target=run)).start()
        self._running.callback(thread.join)
        self._running.callback(runner.stop)
        return self

    def fill_disk(self, full=True):
        """For the runner, which must be at rest: SQLite may use no page beyond those it has."""
        self._runners_connection.execute(f"PRAGMA max_page_count = {1 if full else 10**9}")

    def stop(self):
        self._running.close()

    def close(self):
        self.stop()
        self._opened.close()

    def who(self, name):
        return next(account for account in self.store.people.all() if account.name == name)

    def upload(self, person, move):
        self.sent += 1
        files = move if isinstance(move, dict) else saying(move) | {"n.txt": b"%d" % self.sent}
        return self.store.uploads.add(self.who(person), files)

    def wait(self, condition):
        assert eventually(condition, 120), (self.runner.activity(), self.store.troubles.all())

    def verdict(self, version):
        self.wait(lambda: self.store.uploads.get(version.id).state != "waiting")
        return self.store.uploads.get(version.id)

    def rest(self):
        """The table, once the ladder has seen all that was done so far and has nothing to do."""
        for _ in range(2):
            seen = self.runner.activity()
            self.store.changed.set()
            self.wait(lambda seen=seen: self.runner.activity() is not seen)
        self.wait(lambda: self.runner.activity().resting)
        return {row.name: row for row in self.store.table.rows()}

    def matches(self, purpose=None, **more):
        return self.store.matches.page(purpose=purpose, count=10_000, **more)[::-1]

    def log(self, number):
        return read_log(self.store.matches.log(number), "log", str(self.folder / "digits.py"))

    def troubles(self):
        return {trouble.job: trouble for trouble in self.store.troubles.all()}


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.05)
    yield (course := Course(tmp_path))
    course.close()

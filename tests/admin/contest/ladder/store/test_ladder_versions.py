"""A folder of each version opens whole. Its fixture is never made again."""

import shutil
import sqlite3

import pytest

from referee.admin.contest.ladder.opening import open_ladder
from referee.admin.contest.ladder.setup import read_ladder
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.store.checks import CheckResults
from referee.admin.contest.store.results import Results
from referee.admin.contest.verify import verify_logs
from referee.admin.series.store import database
from tests.support import ROOT

URL = "https://ladder.example"


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(ROOT / "tests/fixtures/ladder-v1", tmp_path / "old")


def columns(store):
    query = """SELECT m.name, c.name FROM sqlite_master AS m
        LEFT JOIN pragma_table_info(m.name) AS c ORDER BY m.name, cid"""
    return store.database.rows(query)


def test_a_ladder_of_version_1_is_read(old):
    with LadderStore(old) as store:
        red = store.teams.named("Red")
        bad, good = store.uploads.of_team(red.id)
        assert (bad.state, bad.by, red.active) == ("rejected", "Bo", good.id)
        assert b'return "cooperate"' in store.uploads.files(good.id)["bot.py"]
        assert store.uploads.report(bad.id)["foul"]["rule"] == "bad-move-text"
        assert CheckResults(store.database).get(good.id)["score"] == 1
        assert [row.name for row in store.table.rows()] == ["easy", "Cy", "Red"]
        assert store.table.rating(good.id).wins == 0 and store.table.history(red.id)[-1].rank == 3
        (asked,) = store.challenges.of_team(red.id)
        assert len(store.matches.page(purpose="challenge", cause=asked.id)) == 2
        assert store.rules.shown(store.teams.named("Cy").extension) == "2099-03-03 23:59 CET"
        assert [act.text for act in store.staff.acts(2)] == ["Paused the ladder", "Withdrew Di"]
        assert [trouble.job for trouble in store.troubles.all()] == ["the cluster"]
    with Results(old) as results:
        assert [entrant.name for entrant in results.entrants()] == ["Cy", "Red", "easy"]
    assert {problem for _, problem in verify_logs(old)} == {None}


def test_a_ladder_of_version_1_goes_on_with_its_file(old, term):
    links = (old / "links.csv").read_text()
    (old / "links.csv").unlink()
    with open_ladder(read_ladder(old / "ladder.yml"), old, URL) as store:
        assert store.notices == [] and store.staff.paused()
        assert (old / "links.csv").read_text() == links
        assert [(each.name, each.number) for each in store.uploads.waiting()] == [("Cy", 2)]
        assert len(store.challenges.waiting()) == 1
        store.database.now = lambda: 4e9  # Before its freeze.
        assert store.uploads.add(store.people.account("session-2"), {"new": b""}).number == 3
        assert columns(store) == columns(term.open()), "a change of tables needs a migration"


def test_a_migration_is_whole_or_not_at_all_and_a_reader_alters_nothing(old, monkeypatch):
    def is_migrated(write=False):
        with LadderStore(old, write=write) as store:
            return ("teams", "motto") in columns(store)

    released, step = database.LADDER_MIGRATIONS, "ALTER TABLE teams ADD COLUMN motto TEXT"
    monkeypatch.setattr(database, "LADDER_MIGRATIONS", [*released, step, "SELECT * FROM nowhere"])
    with pytest.raises(sqlite3.OperationalError, match="nowhere"):
        is_migrated(write=True)
    monkeypatch.setattr(database, "LADDER_MIGRATIONS", [*released, step])
    assert is_migrated()
    monkeypatch.setattr(database, "LADDER_MIGRATIONS", released)
    assert not is_migrated()
    monkeypatch.setattr(database, "LADDER_MIGRATIONS", [*released, step])
    assert is_migrated(write=True) and is_migrated(write=True)

import os
import shutil
import sqlite3
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from referee import read_matches, read_standings
from referee.admin.match.settings import digest
from referee.admin.series.store import database as store
from referee.admin.series.store.database import Database
from referee.admin.series.store.jobs import Jobs
from referee.engine.files.errors import InputError, RefereeError
from tests.support import ROOT, referee


def test_jobs_outlast_the_writer_and_are_read_beside_it(tmp_path):
    key = digest("ada", {"b": 1, "a": 2})
    assert key == digest("ada", {"a": 2, "b": 1}) != digest("ada", {"a": 2})
    with Database(tmp_path, "grading", write=True) as writer:
        Jobs(writer).put(key, {"score": 1}, {"old": b"1"})
        Jobs(writer).put(key, {"score": 2}, {"log": b"<LOG/>"})
        with Database(tmp_path, "grading") as reader:
            assert Jobs(reader).get(key) == {"score": 2} and reader.in_use()
    with Database(tmp_path, "grading") as reader:
        assert Jobs(reader).files(key) == {"log": b"<LOG/>"}
        assert Jobs(reader).get("other") is None and not reader.in_use()
        assert reader.sql.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_there_is_one_writer(tmp_path):
    with Database(tmp_path, "contest", write=True), pytest.raises(InputError, match="in use"):
        Database(tmp_path, "contest", write=True)
    Database(tmp_path, "contest", write=True).close()


@pytest.mark.parametrize("write", [False, True])
def test_other_files_are_refused_and_left_alone(tmp_path, write):
    path = tmp_path / "results.db"
    Database(tmp_path, "grading", write=True).close()
    with pytest.raises(InputError, match="holds grading results"):
        Database(tmp_path, "contest", write=write)
    for pragma, message in [
        ("user_version = 99", "upgrade"),
        ("application_id = 0", "not written"),
    ]:
        connection = sqlite3.connect(path)
        connection.execute(f"PRAGMA {pragma}")
        connection.close()
        with pytest.raises(InputError, match=message):
            Database(tmp_path, "grading", write=write)
    path.write_text("notes " * 100)
    with pytest.raises(InputError, match="damaged"):
        Database(tmp_path, "grading", write=write)
    assert path.read_text() == "notes " * 100


def test_a_write_that_does_not_fit_stores_nothing(tmp_path):
    with Database(tmp_path, "grading", write=True) as database:
        database.sql.execute("PRAGMA max_page_count = 1")
        with pytest.raises(RefereeError, match="free some disk space"):
            Jobs(database).put("key", 1, {"log": os.urandom(100_000)})
        assert Jobs(database).get("key") is None


@pytest.fixture
def first_version(tmp_path):
    shutil.copy(ROOT / "tests/fixtures/results-v1.db", tmp_path / "results.db")
    return tmp_path


def version_on_disk(folder):
    connection = sqlite3.connect(folder / "results.db")
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    connection.close()
    return version


def add_migrations(monkeypatch, *scripts):
    monkeypatch.setattr(store, "MIGRATIONS", [*store.MIGRATIONS, *scripts])
    return len(store.MIGRATIONS) + 1


def test_a_reader_migrates_a_copy_and_a_writer_the_file(first_version, monkeypatch):
    before = read_standings(first_version), list(read_matches(first_version, logs=True))
    scripts = "CREATE TABLE later (n);", "INSERT INTO later SELECT count(*) FROM matches -- All."
    newest = add_migrations(monkeypatch, *scripts)
    for write, version in [(False, 1), (True, newest), (True, newest), (False, newest)]:
        with Database(first_version, "contest", write=write) as database:
            assert database.sql.execute("SELECT n FROM later").fetchall() == [(len(before[1]),)]
        assert version_on_disk(first_version) == version
        assert (
            read_standings(first_version),
            list(read_matches(first_version, logs=True)),
        ) == before


def test_a_writer_may_migrate_while_a_reader_opens_the_store(first_version, monkeypatch):
    before, copy = read_standings(first_version), Database._use_private_copy

    def copy_late(reader, owner):
        Database(first_version, "contest", write=True).close()
        copy(reader, owner)

    monkeypatch.setattr(Database, "_use_private_copy", copy_late)
    assert read_standings(first_version) == before
    assert version_on_disk(first_version) > 1


def test_a_new_store_is_of_the_newest_version(tmp_path, monkeypatch):
    newest = add_migrations(monkeypatch, "CREATE TABLE later (n)")
    with Database(tmp_path, "grading", write=True) as database:
        assert database.sql.execute("SELECT * FROM later").fetchall() == []
    assert version_on_disk(tmp_path) == newest


def test_a_migration_that_fails_changes_nothing(first_version, monkeypatch):
    before = read_standings(first_version)
    add_migrations(monkeypatch, "DELETE FROM seats", "DROP TABLE absent")
    with pytest.raises(sqlite3.Error, match="absent"):
        Database(first_version, "contest", write=True)
    monkeypatch.undo()
    assert (version_on_disk(first_version), read_standings(first_version)) == (1, before)


def test_the_migration_finds_the_turn_of_each_foul(first_version):
    turns = [
        p["foul"]["turn"] for m in read_matches(first_version) for p in m["players"] if p["foul"]
    ]
    with Database(first_version, "contest") as database:
        query = "SELECT foul_turn FROM seats WHERE foul_kind IS NOT NULL ORDER BY match"
        assert [turn for (turn,) in database.sql.execute(query)] == turns != []
        assert database.fact("listed_by_file")


def test_a_backup_is_one_private_file_with_all_that_was_committed(tmp_path):
    out, backup = tmp_path / "out", tmp_path / "copy" / "results.db"
    with Database(out, "grading", write=True) as writer:
        Jobs(writer).put("stored", 1)
        with writer.transaction():
            Jobs(writer).put("pending", 2)
            referee("export", out, "--backup", backup)
    assert list(backup.parent.iterdir()) == [backup] and not backup.stat().st_mode & 0o077
    with Database(backup.parent, "grading") as copy:
        assert (Jobs(copy).get("stored"), Jobs(copy).get("pending")) == (1, None)


def test_a_backup_keeps_its_version_and_replaces_only_a_backup(first_version):
    backup, notes = first_version / "monday.db", first_version / "notes.txt"
    for _ in range(2):
        referee("export", first_version, "--backup", backup)
    notes.write_text("mine")
    for target in (notes, first_version / "results.db", first_version / "results.db-wal"):
        referee("export", first_version, "--backup", target, status=2)
    backup.replace(first_version / "results.db")
    assert (version_on_disk(first_version), notes.read_text()) == (1, "mine")


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\host\share\a b\results.db"), "file:////host/share/a%20b/results.db"),
        (PureWindowsPath(r"C:\cs#1\results.db"), "file:///C:/cs%231/results.db"),
        (PurePosixPath("/a?b/100%/é"), "file:///a%3Fb/100%25/%C3%A9"),
    ],
)
def test_a_uri_has_no_host_and_quotes_its_path(path, uri):
    assert store.sqlite_uri(path) == uri

import os
import sqlite3

import pytest

from referee.admin.series.store.database import Database
from referee.admin.series.store.jobs import Jobs, job_key
from referee.engine.files.errors import InputError, RefereeError


def test_jobs_outlast_the_writer_and_are_read_beside_it(tmp_path):
    key = job_key("ada", {"b": 1, "a": 2})
    assert key == job_key("ada", {"a": 2, "b": 1}) != job_key("ada", {"a": 2})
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
    for pragma, message in [("user_version = 2", "upgrade"), ("application_id = 0", "not written")]:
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

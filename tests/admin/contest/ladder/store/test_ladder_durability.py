"""A full disk, many threads, and backups."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.store.results import Results
from referee.admin.series.store.backup import back_up
from referee.engine.files.errors import InputError, RefereeError


def test_an_upload_is_synced_before_it_is_answered(term):
    store, statements = term.open(), []
    store.database.sql.set_trace_callback(statements.append)
    term.upload("Ann")
    begun = statements.index("BEGIN IMMEDIATE")
    assert "PRAGMA synchronous = FULL" in statements[:begun]
    assert statements[begun:].count("COMMIT") == 1


def test_a_full_disk_loses_nothing_and_costs_no_quota(term):
    store = term.open()
    term.upload("Ann", "accepted", b"works")
    store.database.sql.execute("PRAGMA max_page_count = 1")  # It cannot go below the size.
    with pytest.raises(RefereeError, match="free some disk space"):
        term.upload("Ann", data=bytes(200_000))
    red = term.team("Ann").id
    assert (store.uploads.left(red), len(store.uploads.of_team(red))) == (9, 1)
    store.database.sql.execute("PRAGMA max_page_count = 100000")
    assert term.upload("Ann", data=bytes(200_000)).number == 2
    assert term.active("Ann") == b"works"


def test_equal_files_are_stored_once(term):
    store = term.open()
    for person in "Ann", "Cy", "Di":
        store.uploads.add(term.who(person), {"weights": bytes(10**6), "bot.py": person.encode()})
    assert store.database.value("SELECT sum(length(data)) FROM contents") == 10**6 + 7


def test_a_reader_waits_for_no_writer_and_sees_no_half(term):
    store = term.open()
    with ThreadPoolExecutor(1) as reader:
        with store.database.writing():
            version = term.upload("Ann")
            assert reader.submit(store.uploads.waiting).result(timeout=20) == []
        assert reader.submit(store.uploads.waiting).result() == [version]


def test_many_threads_upload_beside_a_judge_and_a_backup(term):
    people = [f"Student {number}" for number in range(12)]
    term.roster("name", *people)
    store, done = term.open(), threading.Event()

    def send(person):
        for number in range(4):
            term.upload(person, data=f"{person}: {number}".encode())

    def judge():
        while not done.is_set() or store.uploads.waiting():
            store.changed.wait(0.05)
            store.changed.clear()
            for version in reversed(store.uploads.waiting()):
                store.uploads.judge(version.id, "accepted", "")

    with ThreadPoolExecutor(13) as threads:
        judging, sending = threads.submit(judge), threads.map(send, people)
        try:
            back_up(term.out, term.folder / "copy" / "results.db")
            list(sending)
        finally:
            done.set()
        judging.result()
    assert [term.active(person) for person in people] == [f"{p}: 3".encode() for p in people]
    with LadderStore(term.folder / "copy") as copy:
        assert copy.database.value("PRAGMA integrity_check") == "ok"
        assert copy.database.rows("PRAGMA foreign_key_check") == []


def test_a_backup_is_the_whole_ladder(term):
    store = term.open()
    term.upload("Ann", "accepted", b"works")
    store.staff.extend(term.team("Cy").id, "2027-05-01")
    waiting, cookie = term.upload("Cy"), term.who("Cy").session
    before = term.links(), term.acts(), store.secret(), store.teams.all()
    back_up(term.out, term.folder / "backup.db")
    term.close()
    shutil.rmtree(term.out)
    term.out.mkdir()
    shutil.copy(term.folder / "backup.db", term.out / "results.db")

    store = term.open()
    assert (term.links(), term.acts(), store.secret(), store.teams.all()) == before
    assert (term.active("Ann"), store.uploads.waiting()) == (b"works", [waiting])
    assert store.people.account(cookie).name == "Cy"


def test_no_thread_writes_once_the_folder_is_given_up(term):
    store = term.open()
    with ThreadPoolExecutor(1) as earlier, ThreadPoolExecutor(1) as later:
        earlier.submit(store.teams.all).result()
        store.close()
        for thread in earlier, later:
            with pytest.raises(RefereeError, match="has stopped"):
                thread.submit(store.staff.pause).result()


def test_a_ladder_from_a_later_referee_is_left_alone(term):
    term.open().database.set_facts(ladder_version=99)
    assert "this ladder is of version 99" in term.error()
    for reader in (LadderStore, Results):
        with pytest.raises(InputError, match="upgrade Referee"):
            reader(term.out)

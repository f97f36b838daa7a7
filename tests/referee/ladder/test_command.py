"""`referee ladder`: how it starts and stops, its demo, and the commands that read its folder."""

import csv
import json
import re
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from urllib.request import HTTPCookieProcessor

import pytest

from referee.admin.contest.ladder.ranking.evidence import FEWEST_MATCHES
from referee.admin.contest.ladder.runner import Runner
from referee.cli.ladder.address import Address
from referee.cli.ladder.demo_teams import TEAMS
from referee.proxy.sandbox import tiers
from tests.referee.ladder.support import (
    BROKEN,
    Server,
    api,
    fetch,
    free_port,
    identity,
    needs_sandbox,
    program_of,
    still_running,
    until,
    write_ladder,
)
from tests.support import referee, referee_json

COOPERATES = "def choose_move(state):\n    return 'cooperate'\n"
DEFECTS = "def choose_move(state):\n    return 'defect'\n"
GAME = {"game": "dilemma", "options": {"rounds": 5}}


def refused(folder, *words):
    said = referee("ladder", *words, cwd=folder, status=2).stderr
    assert not (folder / "out").exists()
    return said


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    """It is running, and its table has settled. Magenta has had two versions."""
    folder = tmp_path_factory.mktemp("ladder")
    references = {"kind": "kind.py", "harsh": "harsh.py"}
    (folder / "kind.py").write_text(COOPERATES)
    (folder / "harsh.py").write_text(DEFECTS)
    write_ladder(folder, ("magenta", "turquoise"), references=references, rank_by="wins", **GAME)
    with Server(folder, "ladder.yml", "--jobs", "2") as server:
        link = server.start().links["magenta one"]
        api(link, "uploads?name=bot.py", COOPERATES.encode())
        until(lambda: server.count("appearances WHERE version = 3 AND purpose = 'ranked'") >= 2)
        api(link, "uploads?name=bot.py", DEFECTS.encode())
        api(server.links["turquoise one"], "uploads?name=bot.py", BROKEN.encode())
        enough = f"ratings WHERE version = 4 AND standing ->> 'played' >= {FEWEST_MATCHES}"
        until(lambda: server.count(enough))
        yield server


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "--demo"),
        (("ladder.yml",), "--out DIR"),
        (("ladder.yml", "--demo"), "leave out the file"),
        (("--demo", "--out", "."), "not the demo's"),
        (("ladder.yml", "--out", "out", "--url", "example.edu"), "not a site's address"),
        (("ladder.yml", "--out", "out", "--host", ""), "--host is empty"),
    ],
)
def test_unusable_flags_are_refused(words, cause, tmp_path):
    write_ladder(tmp_path)
    assert cause in refused(tmp_path, *words)


def test_it_never_starts_without_a_sandbox(tmp_path, monkeypatch):
    write_ladder(tmp_path, sandbox="none")
    assert re.search(r"ladder.yml:\d+.* sandbox", refused(tmp_path, "ladder.yml", "--out", "out"))
    monkeypatch.setattr(tiers, "obstacle", lambda tier: None if tier == "none" else "it is broken")
    write_ladder(tmp_path)
    assert "referee doctor" in refused(tmp_path, "ladder.yml", "--out", "out")
    assert "referee doctor" in refused(tmp_path, "--demo")


def test_links_carry_the_address_as_a_browser_would_send_it():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        plain = Address.checked("127.0.0.1", 0, None)
        assert plain.public_url(listener) == f"http://127.0.0.1:{listener.getsockname()[1]}"
        secure = Address.checked("127.0.0.1", 0, "HTTPS://Example.edu:443/CS-1/")
        assert secure.public_url(listener) == "https://example.edu/CS-1"
        clear = Address.checked("127.0.0.1", 0, "http://example.edu")
        assert [each.is_exposed(listener) for each in (plain, secure, clear)] == [
            False,
            False,
            True,
        ]


def test_help_loads_nothing_of_a_ladder():
    script = "import sys; from referee.cli.commands import ladder, submit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"flask", "waitress", "sqlite3", "pydantic", "ssl"} & set(loaded)


@needs_sandbox
def test_it_says_where_the_links_are_and_keeps_its_port_and_folder(ladder, tmp_path):
    assert f"{ladder.url}/" in ladder.said() and "out/links.csv" in ladder.said()
    assert not [link for link in ladder.links.values() if link[-32:] in ladder.said()]
    file = ladder.folder / "ladder.yml"
    assert "another with --port" in refused(tmp_path, file, "--out", "out", "--port", ladder.port)
    assert "in use by another run" in refused(tmp_path, file, "--out", ladder.out, "--port", 0)
    assert (ladder.out / "links.csv").read_text().count(ladder.url) == 3


@needs_sandbox
def test_a_scheduler_that_dies_takes_the_site_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr(Runner, "run", lambda self: 1 / 0)
    file, port = write_ladder(tmp_path, references={}), free_port()
    said = referee("ladder", file, "--out", tmp_path / "out", "--port", port, status=3).stderr
    assert "its site stops too" in said and "ZeroDivisionError" in said
    socket.create_server(("127.0.0.1", port)).close()


@needs_sandbox
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_it_in_the_midst_of_a_trial_and_blames_nobody(number, tmp_path):
    write_ladder(tmp_path, references={}, time="100s")
    slow = "import os\n\ndef choose_move(state):\n    os.system('sleep 60')\n"
    with Server(tmp_path, "ladder.yml", "--jobs", "1").start() as server:
        api(server.links["red one"], "uploads?name=bot.py", slow.encode())
        until(lambda: "sleep" in map(program_of, server.descendants()))
        processes = list(map(identity, server.descendants()))
        server.process.send_signal(number)
        assert server.process.wait(30) == 0
    until(lambda: not still_running(processes))
    assert server.said().endswith("Stopped. The same command resumes.\n")
    assert server.rows("SELECT state FROM versions") == [("waiting",)]


@needs_sandbox
def test_standings_export_and_verify_read_it_while_it_runs(ladder):
    table = referee_json("standings", ladder.out)
    assert [row["name"] for row in table["standings"]][2:] == ["kind", "turquoise"]
    assert re.search(
        r"ladder: \d+ ranked matches \(running\)", referee("standings", ladder.out).stdout
    )
    rows = list(csv.DictReader(referee("export", ladder.out, "--superseded").stdout.splitlines()))
    own = {(row["purpose"], row["version"]) for row in rows if row["name"] == "magenta"}
    assert own == {("trial", "1"), ("trial", "2"), ("ranked", "1"), ("ranked", "2")}
    assert {m["purpose"] for m in referee_json("export", ladder.out)["matches"]} == {"ranked"}
    verified = referee_json("verify", ladder.out)
    assert verified["verified"] > FEWEST_MATCHES and verified["dropped"] == 0


@needs_sandbox
def test_dropped_logs_are_counted_and_fail_nothing(ladder, tmp_path):
    referee("export", ladder.out, "--backup", tmp_path / "results.db")
    with closing(sqlite3.connect(tmp_path / "results.db")) as sql, sql:
        sql.execute("DELETE FROM logs WHERE match % 2")
        sql.execute("UPDATE logs SET xml = x'00' WHERE match = (SELECT min(match) FROM logs)")
    numbers = [m["match"] for m in referee_json("export", tmp_path, "--superseded")["matches"]]
    verified = referee_json("verify", tmp_path, status=1)
    assert (verified["failed"], verified["dropped"]) == (1, sum(n % 2 for n in numbers))
    with closing(sqlite3.connect(tmp_path / "results.db")) as sql, sql:
        sql.execute("DELETE FROM logs WHERE xml = x'00'")
    assert re.search(r"0 failed, \d+ dropped", referee("verify", tmp_path).stdout)
    referee("export", tmp_path, "--out", tmp_path / "logs")
    assert "warning" not in referee("report", tmp_path, "--replays", 4).stderr
    for files in (tmp_path / "logs").glob("*.xml"), (tmp_path / "report/matches").iterdir():
        assert {int(re.search(r"\d+", file.stem)[0]) % 2 for file in files} == {0}


@needs_sandbox
def test_the_report_has_the_active_versions_and_can_hide_every_name(ladder):
    referee("report", ladder.out, "--replays", 2)
    assert "magenta" in (ladder.out / "report/index.html").read_text()
    matches = referee_json("export", ladder.out)["matches"]
    own = [
        (m["match"], p["version"]) for m in matches for p in m["players"] if p["name"] == "magenta"
    ]
    old = next(match for match, version in own if version == 1)
    assert "active versions" in referee("report", ladder.out, "--match", old, status=2).stderr
    referee("report", ladder.out, "--replays", 2, "--pseudonyms")
    pages = "".join(page.read_text() for page in (ladder.out / "report").rglob("*.html"))
    assert "magenta" not in pages and "turquoise" not in pages
    assert len(list((ladder.out / "report/matches").iterdir())) == 2


@needs_sandbox
def test_a_standing_check_finds_its_student_on_the_ladder_itself(ladder, tmp_path):
    referee("export", ladder.out, "--backup", (out := tmp_path / "out") / "results.db")
    with closing(sqlite3.connect(out / "results.db")) as sql, sql:
        sql.execute("UPDATE matches SET starved = 1")
        sql.execute("INSERT INTO voided SELECT active, 99, '' FROM teams WHERE name = 'magenta'")
    check = {"name": "Ladder", "kind": "standing", "contest": "out", "points": 10}
    rubric = GAME | {"checks": [check | {"low": "kind", "high": "harsh"}]}
    (tmp_path / "rubric.yml").write_text(json.dumps(rubric))
    book = referee_json("grade", "rubric.yml", out, "--out", "g", "-j", 1, cwd=tmp_path)
    magenta, turquoise = book["grades"]
    assert magenta["total"] > 0 and turquoise["total"] == 0
    for warning in ("its standings may change", "a busy host starved", "these teams: magenta"):
        assert any(warning in notice for notice in book["notices"])


@needs_sandbox
def test_no_contest_is_run_into_a_ladders_folder(ladder, tmp_path):
    referee("export", ladder.out, "--backup", tmp_path / "referee-demo/results.db")
    assert "holds ladder results" in referee("demo", cwd=tmp_path, status=2).stderr


@needs_sandbox
def test_the_demo_needs_no_file_and_prints_links_that_work(tmp_path):
    with Server(tmp_path, "--demo").start() as server:
        until(lambda: "referee submit" in server.said())
        team, staff, public = re.findall(r"http://\S+", server.said())
        until(lambda: server.count("versions WHERE number = 2 AND state = 'accepted'"))
        assert server.count("versions WHERE state = 'rejected'")
        pages = [fetch(link, handlers=[HTTPCookieProcessor()]) for link in (team, staff, public)]
    assert [status for status, _, _ in pages] == [200] * 3
    assert all(name.encode() in pages[1][1] for name in TEAMS)

"""Who is in a contest: downloads, forfeits, withdrawals, and work that has no verdict."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from referee.admin.classlist.handin import Person
from referee.admin.contest.store.results import Results
from referee.admin.contest.verify import verify_logs
from tests.admin.contest.conftest import PUSHER
from tests.support import referee, referee_json

FORMATS = ["round-robin", "swiss", "knockout", "gauntlet", "adaptive"]
ROSTER = """name,canvas id,email,team
Ann Ash,101,ann@x.edu,Otters
Bo Birch,102,bo@x.edu,Otters
Cy Cole,103,cy@x.edu,
Di Dunn,104,di@x.edu,
"""


def ranks(summary):
    return {row["name"]: row["rank"] for row in summary["standings"]}


def played(summary):
    return {row["name"]: row["played"] for row in summary["standings"]}


def write_canvas(site):
    (download := site.folder / "download").mkdir()
    for start, files in (("ashann_101_900", "a b"), ("colecy_103_901", "a")):
        (download / f"{start}1_push.sh").write_text(PUSHER.replace("FILES", files))
        (download / f"{start}2_bot.yml").write_text("run: sh push.sh\n")
    return download


def needs_a_tool(site, name):
    site.pushers(**{name: 5})
    (site.folder / "bots" / name / "bot.yml").write_text("run: no-such-interpreter run.sh\n")


def mend(site, name):
    (site.folder / "bots" / name / "bot.yml").unlink()


@pytest.mark.parametrize("format_", FORMATS)
def test_bots_that_never_play_share_the_last_place(site, format_):
    site.pushers(best=2, worst=1)
    site.script("dies", "exit 1")
    (site.folder / "bots" / "empty").mkdir()
    keys = {"seeding": ["best", "dies", "worst", "empty"]} if format_ == "swiss" else {}
    keys |= {"seeding": ["best", "dies", "empty", "worst"]} if format_ == "knockout" else {}
    keys |= {"challengers": ["best"]} if format_ == "gauntlet" else {}
    site.write_chess(format=format_, rounds=1, **keys)
    places = ranks(site.run())
    assert places["dies"] == places["empty"] == 3 > max(places["best"], places["worst"])


def test_a_zipped_download_enters_teams_and_the_store_knows_their_members(site):
    shutil.make_archive(site.folder / "all", "zip", write_canvas(site))
    (site.folder / "roster.csv").write_text(ROSTER)
    site.write_chess(players="all.zip", roster="roster.csv")
    assert ranks(site.run()) == {"Otters": 1, "Cy Cole": 2} == ranks(site.run())
    with Results(site.out) as results:
        assert results.members().entrant_of([Person("Birch, Robert", email="BO@x.edu")]) == "Otters"
        assert results.members().entrant_of([Person("colecy", canvas_id="103")]) == "Cy Cole"
        assert results.members().entrant_of([Person("Cy Cole", canvas_id="999")]) is None


def test_a_contest_that_took_each_file_for_a_bot_goes_on_doing_so(site):
    download = write_canvas(site)
    site.write_chess(players="download")
    assert ranks(site.run(site.folder / "new")) == {"ashann": 1, "colecy": 2}
    for file in download.glob("*.yml"):
        file.unlink()
    by_file = {file.stem: str(file) for file in download.iterdir()}
    site.run(players=by_file)
    with closing(sqlite3.connect(site.out / "results.db")) as sql, sql:
        sql.execute("UPDATE facts SET value = 'true' WHERE name = 'listed_by_file'")
    assert played(site.run(rounds=2)) == dict.fromkeys(by_file, 4)


def test_a_bot_that_only_crashed_under_version_1_may_now_fail_to_build(site):
    site.pushers(ada=3, bob=2)
    (site.folder / "bots" / "cy.py").write_text("def (")
    site.write_chess()
    site.run()
    with closing(sqlite3.connect(site.out / "results.db")) as sql, sql:
        sql.execute("UPDATE facts SET value = 'true' WHERE name = 'listed_by_file'")
        sql.execute("UPDATE entrants SET failure = NULL")
    assert played(site.run(rounds=2)) == {"ada": 8, "bob": 8, "cy": 8}


def test_a_withdrawn_bots_matches_stop_counting_and_it_may_come_back(site):
    site.pushers(ada=3, bob=2, cy=1)
    site.write_chess()
    site.run()
    shutil.rmtree(site.folder / "bots" / "ada")
    assert "list it in 'withdrawn'" in site.refusal()
    summary = site.run(withdrawn=["ada", "eve"])
    assert (played(summary), summary["withdrawn"]) == ({"bob": 2, "cy": 2}, ["ada"])
    assert "no player is called 'eve'" in site.notices
    assert len(referee_json("export", site.out, "--player", "ada", "--superseded")["matches"]) == 4
    referee("report", site.out, "--replays", 0)
    assert "ada<" not in (site.out / "report" / "index.html").read_text()
    assert site.run()["withdrawn"] == ["ada"]
    site.pushers(ada=3)
    assert played(site.run()) == {"ada": 4, "bob": 4, "cy": 4}


def test_a_swiss_goes_on_without_a_withdrawn_bot(site):
    site.pushers(a=1, b=2, c=3, d=4, e=5)
    site.write_chess(format="swiss", seeding=["e", "d"])
    site.run(budget="4")
    summary = site.run(withdrawn="e")
    assert summary["finished"] and sorted(played(summary).values()) == [4, 4, 6, 6]


def test_in_a_knockout_a_withdrawn_bot_forfeits_the_rest(site):
    site.pushers(a=1, b=2, c=3, d=4)
    site.write_chess(format="knockout", seeding=list("dcba"))
    site.run(budget="4")
    assert ranks(site.run(withdrawn="d")) == {"c": 1, "b": 2, "a": 2, "d": 4}
    assert ranks(site.run(withdrawn="d"))["c"] == 1


@pytest.mark.parametrize("format_", ["round-robin", "swiss"])
def test_work_without_a_verdict_blocks_nothing_and_joins_when_mended(site, format_):
    site.pushers(ada=1, bob=2)
    needs_a_tool(site, "cy")
    site.write_chess(
        format=format_, players={name: f"bots/{name}" for name in ("ada", "bob", "cy")}
    )
    summary = site.run()
    assert "no-such-interpreter" in summary["left_out"]["cy"] and summary["finished"]
    assert (list(ranks(summary)), summary["fouls"]) == (["bob", "ada"], 0)
    mend(site, "cy")
    summary = site.run()
    assert (ranks(summary)["cy"], played(summary)["cy"], summary["left_out"]) == (1, 4, {})
    assert site.run()["matches"] == summary["matches"]


def test_a_knockout_starts_without_such_work_and_says_when_it_is_too_late(site):
    site.pushers(ada=1, bob=2)
    needs_a_tool(site, "cy")
    site.write_chess(format="knockout", seeding=["cy"])
    assert ranks(site.run()) == {"bob": 1, "ada": 2}
    mend(site, "cy")
    assert "takes nobody new" in site.run()["left_out"]["cy"]
    needs_a_tool(site, "ada")
    assert "'ada' has changed" in site.refusal()


def test_a_resubmission_without_a_verdict_is_set_aside(site):
    site.pushers(ada=1, bob=2, cy=3)
    site.write_chess()
    site.run()
    needs_a_tool(site, "cy")
    assert played(site.run()) == {"ada": 2, "bob": 2}


def test_starved_matches_are_counted_and_played_again_on_request(site):
    site.pushers(ada=1, bob=2)
    site.write_chess(rounds=2)
    before = site.run(), site.matches()
    with closing(sqlite3.connect(site.out / "results.db")) as sql, sql:
        result = json.loads(sql.execute("SELECT result FROM matches WHERE id = 2").fetchone()[0])
        starved = json.dumps(result | {"starved": True})
        sql.execute("UPDATE matches SET starved = 1, result = ? WHERE id = 2", (starved,))
    command = "run", site.file, "--out", site.out, "-j", 1
    assert "Starved: 1 of 4 matches" in referee(*command).stdout
    assert "Playing 1 starved match again" in referee(*command, "--replay-starved").stderr
    assert (site.run(), site.matches()) == before
    assert not any(problem for _, problem in verify_logs(site.out))


def test_the_standing_check_finds_a_team_and_gives_nothing_for_never_playing(site):
    download = write_canvas(site)
    (download / "dunndi_104_9021_run.sh").write_text("exit 1")
    (site.folder / "roster.csv").write_text(ROSTER)
    site.pushers(low=0, high=1)
    site.write_chess(players=["download/*", "bots/low", "bots/high"], roster="roster.csv")
    site.run()
    check = "{name: C, kind: standing, contest: out, low: low, high: high, floor: 0.5, points: 8}"
    (site.folder / "rubric.yml").write_text(f"game: chess\nsandbox: none\nchecks: [{check}]")
    (site.folder / "later").mkdir()
    for name in ("bo@x.edu", "di@x.edu"):
        (site.folder / "later" / f"{name}.sh").write_text(f"# {name}")
    (site.folder / "alone.csv").write_text("name,email\nRobert B,bo@x.edu\nDiana D,di@x.edu\n")
    command = "grade", "rubric.yml", "later", "--roster", "alone.csv", "--out", "grades", "-j", 1
    students = referee_json(*command, cwd=site.folder)["grades"]
    assert {each["name"]: each["total"] for each in students} == {"Robert B": 8, "Diana D": 0}


def test_the_overrides_file_mends_a_submission_in_a_zip(site):
    site.pushers(ada=1, bob=2)
    needs_a_tool(site, "cy")
    shutil.make_archive(site.folder / "all", "zip", site.folder / "bots")
    site.write_chess(players="all.zip")
    assert list(site.run()["left_out"]) == ["cy"]
    (site.folder / "mended.csv").write_text("student,run,reason\ncy,sh run.sh,a typing slip\n")
    assert ranks(site.run(overrides="mended.csv")) == {"cy": 1, "bob": 2, "ada": 3}

"""A ladder's folder as the submissions of `grade`, `run`, `similar` and `fest`."""

import csv
import json
from datetime import UTC, datetime

import pytest

from referee.admin.contest.ladder.class_list import open_submissions
from referee.admin.contest.ladder.opening import open_ladder
from referee.admin.contest.ladder.setup import read_ladder
from referee.engine.files.errors import InputError
from tests.referee.ladder.support import BROKEN, GOOD, needs_sandbox, write_ladder
from tests.support import referee, referee_json

DUE = datetime(2020, 3, 1, 23, 59, 59, tzinfo=UTC).timestamp()
DAY = 86400
# Each team's uploads: the code, the verdict, and the days after the deadline.
UPLOADS = {
    "pair": [(GOOD, "accepted", -1), (BROKEN, "rejected", 3)],
    "punctual": [(GOOD, "accepted", 0.9 / DAY)],
    "late": [(GOOD, "accepted", 1.5)],
    "extended": [(GOOD, "accepted", 1.5)],
    "went back": [(GOOD, "accepted", -1), (BROKEN, "accepted", 1)],
    "silent": [],
    "broken": [(BROKEN, "rejected", -1)],
    "unjudged": [(BROKEN, "unjudged", -2), (BROKEN, "rejected", -1)],
    "waiting": [(BROKEN, "accepted", -2), (GOOD, None, -1)],
    "passed over": [(GOOD, "accepted", -2), (BROKEN, "unjudged", -1)],
    "gone": [(GOOD, "accepted", -1)],
}
ROSTER = "Student,ID,SIS User ID,SIS Login ID,Section,Team\npair two,1,s1,l1,A,pair\n" + "".join(
    f"{team} one,{n},s{n},l{n},A,{team}\n" for n, team in enumerate(UPLOADS, 2)
)
RUBRIC = {
    "game": "othello",
    "late": {"per-day": "10%", "due": "2020-03-01 23:59", "timezone": "UTC"},
    "checks": [{"name": "Starts", "kind": "starts", "points": 100}],
}


@pytest.fixture
def store(tmp_path):
    """It stays open for writing, as while the ladder runs."""
    ladder = read_ladder(write_ladder(tmp_path, roster=ROSTER))
    with open_ladder(ladder, tmp_path / "out", "http://127.0.0.1") as store:
        for name, uploads in UPLOADS.items():
            account = store.people.of_team(store.teams.named(name).id)[0]
            for code, verdict, days in uploads:
                version = store.uploads.add(account, {"bot.py": code.encode()}, DUE + days * DAY)
                if verdict:
                    store.uploads.judge(version.id, verdict, "")
            if name == "went back":
                store.uploads.choose(account, 1)
        store.staff.withdraw(store.teams.named("gone").id, True)
        store.staff.freeze(True)
        with store.database.writing() as sql:  # The staff can give no date that is past.
            sql.execute("UPDATE teams SET extension = ? WHERE name = 'extended'", [DUE + 2 * DAY])
        yield store


def grade(folder, *words, rubric=RUBRIC, status=3):
    (folder / "rubric.yml").write_text(json.dumps(rubric))
    words = "grade", "rubric.yml", "out", "--out", "grades", "--jobs", 1, *words
    done = referee(*words, "--json", cwd=folder, status=status)
    grades = json.loads(done.stdout)["grades"]
    return {each["name"]: (each["total"], each["status"]) for each in grades}, done.stderr


@needs_sandbox
def test_everybody_gets_a_row_and_nobody_a_zero_that_is_not_theirs(store, tmp_path):
    totals, said = grade(tmp_path)
    assert totals == {
        "pair one": (100, "graded"),
        "pair two": (100, "graded"),
        "punctual one": (100, "graded"),
        "late one": (80, "graded"),
        "extended one": (100, "graded"),
        "went back one": (100, "graded"),
        "silent one": (0, "missing"),
        "broken one": (0, "graded"),
        "unjudged one": (None, "ungraded"),
        "waiting one": (None, "ungraded"),
        "passed over one": (100, "graded"),
        "gone one": (None, "ungraded"),
    }
    assert "gone one: the team is withdrawn" in said and "still waits for its verdict" in said
    assert "start the ladder again: passed over" in said
    upload = list(csv.reader((tmp_path / "grades/canvas.csv").read_text("utf-8-sig").splitlines()))
    assert ["pair two", "1", "s1", "l1", "A", "100"] in upload
    assert ["gone one", "12", "s12", "l12", "A", ""] in upload

    rows = "student,points,extension,reason\ngone,excused,,left\nlate,,1d,ill\n"
    (tmp_path / "settled.csv").write_text(rows)
    totals, _ = grade(tmp_path, "--overrides", "settled.csv")
    assert (totals["gone one"], totals["late one"]) == ((None, "excused"), (90, "graded"))


@needs_sandbox
def test_a_final_run_has_the_active_versions_and_a_standing_check_finds_its_students(
    store, tmp_path
):
    for name in ("punctual", "late", "extended", "waiting", "unjudged", "passed over"):
        store.staff.withdraw(store.teams.named(name).id, True)
    players = ["out/*", "low=builtin:cheater", "high=builtin:greedy"]
    final = {"game": "othello", "players": players, "rounds": 1, "seed": 1}
    (tmp_path / "final.yml").write_text(json.dumps(final))
    table = referee_json("run", "final.yml", "--out", "final", "--jobs", 1, cwd=tmp_path)
    assert {row["name"] for row in table["standings"]} == {"pair", "went back", "low", "high"}

    check = {"name": "Final", "kind": "standing", "contest": "final", "points": 10}
    rubric = {"game": "othello", "checks": [check | {"low": "low", "high": "high"}]}
    totals, _ = grade(tmp_path, rubric=rubric)
    assert totals["pair one"] == totals["pair two"] and totals["pair one"][0] > 0
    assert (totals["broken one"], totals["silent one"]) == ((0, "graded"), (0, "missing"))


def test_a_contest_and_similar_take_only_active_versions(store, tmp_path):
    with open_submissions(tmp_path / "out") as group:
        code = {each.name: each.files()["bot.py"].read_text() for each in group.handins}
    good = dict.fromkeys(("pair", "punctual", "late", "extended", "went back", "passed over"), GOOD)
    assert code == good | {"waiting": BROKEN}
    assert any("may yet be active: waiting" in notice for notice in group.notices)
    assert "Compared 7 submissions" in referee("similar", "out", cwd=tmp_path).stdout


def test_another_roster_gives_the_ids_and_the_ladder_the_teams(store, tmp_path):
    other = "name,student id,email,submission\nRenamed,s1,r@example.edu,\nlate one,,,\n"
    other += "punctual one,s99,,\nnewcomer,s77,,pair\n"
    (tmp_path / "other.csv").write_text(other)
    with open_submissions(tmp_path / "out", tmp_path / "other.csv", for_marks=True) as group:
        renamed, late, namesake, newcomer, *rest = group.students
    assert (renamed.person.email, renamed.person.login) == ("r@example.edu", "l1")
    work = [group.handins[each.handin].name for each in (renamed, late, newcomer)]
    assert work == ["pair", "late", "pair"]
    assert namesake.handin is None and namesake.hold
    assert len(rest) == 10 and not any(student.matched for student in rest)


@needs_sandbox
def test_a_ladder_without_uploads_is_graded_and_gives_no_contest(tmp_path):
    with open_ladder(read_ladder(write_ladder(tmp_path)), tmp_path / "out", "http://127.0.0.1"):
        totals, said = grade(tmp_path, status=0)
    assert totals == {"blue one": (0, "missing"), "red one": (0, "missing")}
    assert "uploads are still open for all teams" in said
    assert "active version" in referee("similar", "out", cwd=tmp_path, status=2).stderr


def test_a_students_file_may_be_called_as_the_store_is_but_a_damaged_ladder_is_no_download(
    tmp_path,
):
    (tmp_path / "results.db").write_text("not a database, but long enough to be read as one" * 9)
    with open_submissions(tmp_path) as group:
        assert [handin.name for handin in group.handins] == ["results"]
    (tmp_path / "links.csv").write_text("name,link\n")
    with pytest.raises(InputError, match="damaged"), open_submissions(tmp_path):
        pass

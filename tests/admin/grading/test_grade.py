import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from zipfile import ZipFile

import pytest
from lxml import etree, html

from referee.admin.grading.rubric import load_rubric, read_course
from referee.admin.grading.run import Lists, grade_class
from referee.admin.series.store.database import Database
from referee.admin.series.workers import Workers
from referee.engine.files.errors import InputError
from tests.admin.grading.classroom import (
    FIXTURES,
    STARTS,
    bot,
    grade,
    rows,
    shell_bot,
    totals,
    write,
    write_rubric,
    zip_of,
)
from tests.support import REFEREE, referee, referee_json

FAIR = {"name": "Fair", "kind": "clean-play", "matches": 2, "points": 10}
NAMES = ["a b", "a", "A", "Zoë <&>", "O'Neil, J", "=1+1", "a_b"]


def stored(folder, fact):
    with Database(folder / "out", "grading") as database:
        return database.fact(fact)


def test_every_submission_gets_a_row_with_its_reason(tmp_path):
    files = {
        "good.zip": zip_of({"top/run.sh": shell_bot().replace("\n", "\r\n"), "__MACOSX/x": ""}),
        "corrupt.zip": "PK nonsense",
        "outside.zip": zip_of({"../x.py": ""}),
        "syntax.py": "def (",
        "endless/run.sh": "#!/bin/sh\nexec sleep 30\n",
    }
    (write(tmp_path / "class", files) / "empty").mkdir()
    write_rubric(tmp_path, STARTS, STARTS | {"name": "Again"}, startup="500ms")
    book = grade(tmp_path)
    table = {row[0]: (row[1], row[-1]) for row in rows(tmp_path / "out/grades.csv")[1:]}
    assert table.pop("good") == ("10", "")
    reasons = {
        "corrupt": "damaged",
        "outside": "reaches outside",
        "syntax": "SyntaxError",
        "endless": "startup-timeout",
        "empty": "empty",
    }
    assert table.keys() == reasons.keys()
    for name, reason in reasons.items():
        assert table[name][0] == "0" and reason in table[name][1]
    assert book.jobs_run == 3  # One for the good bot, and two tries for the endless one.


def test_our_own_failure_is_ungraded_and_never_zero(tmp_path):
    game = (
        "from referee import BoardGame, BoardState\n"
        "class State(BoardState):\n"
        "    to_move = lambda self: 0\n"
        "    position = lambda self: '-'\n"
        "    play = outcome = lambda self: 1 / 0\n"
        "class Broken(BoardGame):\n"
        "    start = lambda self, *given: State()\n"
    )
    answers = shell_bot().replace("cat", "echo '<TRUE/>'; cat")
    write(tmp_path, {"game.py": game, "class/a/run.sh": answers, "class/b/bot.zig": "x"})
    environment = {"languages": {"zig": {"suffixes": [".zig"], "run": "no-such-compiler {main}"}}}
    checks = STARTS, FAIR | {"matches": 1}
    write_rubric(tmp_path, *checks, game="game.py", options={}, environment=environment)
    done = referee(
        "grade", "rubric.yml", "class", "--out", "out", "--json", "-j1", status=3, cwd=tmp_path
    )
    a, b = json.loads(done.stdout)["grades"]
    assert (a["status"], a["total"], b["status"], b["total"]) == ("ungraded", None) * 2
    assert [check["score"] for check in (*a["checks"], *b["checks"])] == [5, None, None, None]
    assert "no-such-compiler" in b["checks"][0]["summary"]
    assert [row[-1] for row in rows(tmp_path / "out/canvas.csv")[2:]] == ["", ""]
    assert [row[4] for row in rows(tmp_path / "out/moodle.csv")[1:]] == ["", ""]
    assert "score" not in json.loads((tmp_path / "out/staff/a/results.json").read_text())
    assert etree.parse(tmp_path / "out/feedback/a/junit.xml").getroot().get("errors") == "1"


def test_awkward_names_stay_text_and_stay_apart(tmp_path):
    write(tmp_path / "class", {f"{name}/run.sh": shell_bot(name) for name in NAMES})
    write_rubric(tmp_path, STARTS | {"name": "=<b>"}, title="@Final Grade")
    assert totals(grade(tmp_path)) == dict.fromkeys(NAMES, 5)
    guarded = sorted("'=1+1" if name == "=1+1" else name for name in NAMES)
    for file, skip in (("grades.csv", 1), ("canvas.csv", 2), ("moodle.csv", 1)):
        table = rows(tmp_path / "out" / file)
        assert sorted(row[0] for row in table[skip:]) == guarded
        assert not any(cell.startswith(("=", "@")) for row in table for cell in row)
    assert "Final Grade" not in rows(tmp_path / "out/canvas.csv")[0][-1]
    folders = list((tmp_path / "out/feedback").iterdir())
    assert len({folder.name.casefold() for folder in folders}) == len(NAMES)
    pages = [html.parse(folder / "index.html") for folder in folders]
    assert sorted(page.findtext(".//h1") for page in pages) == sorted(NAMES)
    assert all(page.find(".//b") is None for page in pages)
    suites = [etree.parse(folder / "junit.xml").find("testsuite") for folder in folders]
    assert sorted(suite.get("name") for suite in suites) == sorted(NAMES)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_file_names_that_are_not_utf_8_lose_nobody_their_feedback(tmp_path):
    odd = os.fsdecode(b"Zo\xeb")
    write(tmp_path / "class", {f"{odd}_1_assignsubmission_file/{odd}.sh": "exit 1"})
    write_rubric(tmp_path, STARTS)
    assert list(totals(grade(tmp_path)).values()) == [0]
    with ZipFile(tmp_path / "out/feedback-moodle.zip") as returned:
        assert returned.namelist() == ["Zo?_1_assignsubmission_file_/feedback.html"]


def test_a_regrade_runs_only_what_changed_and_says_whose_marks_moved(tmp_path):
    write(tmp_path / "class", {"a.py": bot(), "twin.py": bot(), "b/bot.py": bot("debugs")})
    write(tmp_path / "class", {"c/bot.py": bot("debugs")})
    write_rubric(tmp_path, STARTS, FAIR)
    first = grade(tmp_path)
    assert totals(first) == {"a": 15, "twin": 15, "b": 5, "c": 5}
    assert (first.jobs_run, first.notices) == (9, ["Identical submissions: b; c"])
    seed = stored(tmp_path, "seed")
    assert seed > 2**64

    write_rubric(tmp_path, STARTS, FAIR | {"name": "Fair play"})
    again = grade(tmp_path)
    assert (again.jobs_run, again.changes, stored(tmp_path, "seed")) == (0, [], seed)

    appeal = "student,check,points,reason\nc,fair play,4,Upheld\ntwin,,EX,Ill\n"
    write(tmp_path, {"class/b/bot.py": bot(), "appeals.csv": appeal})
    third = grade(tmp_path, overrides="appeals.csv")
    assert third.jobs_run == 3
    assert third.changes == [
        "b: 5 -> 15 (Fair play 0 -> 10)",
        "c: 5 -> 9 (Fair play 0 -> 4)",
        "twin: 15 -> no mark",
    ]
    assert totals(grade(tmp_path)) == {"a": 15, "twin": None, "b": 15, "c": 9}
    assert rows(tmp_path / "out/canvas.csv")[-1][-1] == "EX"
    assert "Upheld" in (tmp_path / "out/feedback/c/index.html").read_text()


def test_from_a_canvas_download_to_its_uploads(tmp_path):
    download = {
        "zoe_LATE_417_90_work.zip": zip_of({"run.sh": shell_bot()}),
        "addersample_LATE_90210_91_run-1.sh": shell_bot("other"),
        "stranger_5_92_run.sh": shell_bot("third"),
    }
    roster = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Team\n"
        "Zoë,417,z1,zoe,A,Kites\nMate,418,m1,mate,A,Kites\nAdder,90210,007,ad,B\nAbsent,3,,ab,B\n"
    )
    extension = "student,extension,reason\nad,1d,Agreed\n"
    write(tmp_path, {"all.zip": zip_of(download), "roster.csv": roster, "late.csv": extension})
    write_rubric(tmp_path, STARTS, title="HW 1", late={"per-day": "20%"}, overrides="late.csv")
    flags = "--out", "out", "--roster", "roster.csv", "--seed", "7"
    done = referee("grade", "rubric.yml", "all.zip", *flags, "-j1", status=3, cwd=tmp_path)
    assert rows(tmp_path / "out/grades.csv")[3][-1] == "Extension: Agreed"
    assert "short seed" in done.stderr
    assert "May have handed in: Absent" in done.stdout and "more than one: stranger" in done.stdout
    assert rows(tmp_path / "out/canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW 1"],
        ["Points Possible", "", "", "", "", "5"],
        ["Zoë", "417", "z1", "zoe", "A", "4"],
        ["Mate", "418", "m1", "mate", "A", "4"],
        ["Adder", "90210", "007", "ad", "B", "5"],
        ["Absent", "3", "", "ab", "B", ""],
        ["stranger", "5", "", "", "", "5"],
    ]
    assert [row[2] for row in rows(tmp_path / "out/moodle.csv")[1:]] == ["zoe", "mate", "ad", "ab"]
    with ZipFile(tmp_path / "out/feedback-canvas.zip") as returned:
        assert returned.namelist() == [
            "zoe_LATE_417_90_work.zip",
            "addersample_LATE_90210_91_feedback.html",
            "stranger_5_92_feedback.html",
        ]
        with ZipFile(returned.open("zoe_LATE_417_90_work.zip")) as own:
            assert "20% is taken off" in own.read("index.html").decode()


def test_from_a_moodle_download_to_its_uploads(tmp_path):
    write(tmp_path, {"class/Ann_B_12_assignsubmission_file/run.sh": shell_bot()})
    write_rubric(tmp_path, STARTS)
    assert "takes each folder for one student's" in grade(tmp_path).notices[0]
    assert rows(tmp_path / "out/moodle-worksheet.csv")[1][:3] == ["Participant 12", "Ann_B", "5"]
    with ZipFile(tmp_path / "out/feedback-moodle.zip") as returned:
        assert returned.namelist() == ["Ann B_12_assignsubmission_file_/feedback.html"]


def test_a_killed_run_resumes_to_the_same_grades(tmp_path):
    write(tmp_path, {"class/a/bot.py": bot()})
    rate = {"name": "Wins", "kind": "win-rate", "matches": 8, "max-matches": 8, "points": 10}
    write_rubric(tmp_path, rate, seed=2**100)
    words = [REFEREE, "grade", "rubric.yml", "class", "--out", "out", "-j", "1"]
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with suppress(InputError), Database(tmp_path / "out", "grading") as database:
                if database.sql.execute("SELECT count(*) FROM jobs").fetchone()[0] >= 3:
                    os.kill(run.pid, signal.SIGKILL)
                    break
            time.sleep(0.1)
    resumed = grade(tmp_path)
    assert resumed.jobs_run <= 6
    shutil.rmtree(tmp_path / "out")
    unbroken = grade(tmp_path, jobs=2)
    assert (unbroken.jobs_run, unbroken.grades[0].marks) == (9, resumed.grades[0].marks)


def test_a_dry_run_estimates_and_stores_nothing(tmp_path):
    write(tmp_path / "class", {"a/bot.py": bot(), "b/bot.py": "def (", "c/run.sh": "exit"})
    write_rubric(tmp_path, FAIR)
    found = referee_json(
        "grade", "rubric.yml", "class", "--out", "out", "--dry-run", "-j1", cwd=tmp_path
    )
    assert (found["submissions"], found["checks"][0]["trials"]) == (3, 2)
    assert found["notices"] == ["Did not register: c"]
    assert found["hours"] > 0 and not (tmp_path / "out").exists()


@pytest.mark.parametrize("out", ["class", "class/a/out"])
def test_the_grades_cannot_become_part_of_a_submission(tmp_path, out):
    write(tmp_path, {"class/a/run.sh": shell_bot()})
    rubric = load_rubric(read_course(write_rubric(tmp_path, STARTS)))
    with pytest.raises(InputError, match="apart from the submissions"):
        grade_class(rubric, tmp_path / "class", tmp_path / out, Lists(), Workers())


def test_full_marks_add_up_to_the_rubrics_points(tmp_path):
    write(tmp_path, {"class/a/run.sh": shell_bot()})
    write_rubric(tmp_path, *(STARTS | {"name": name, "points": 33.333} for name in "abc"))
    book = grade(tmp_path)
    assert book.grades[0].total == book.rubric.points == 99.99


def test_somebody_elses_files_are_not_replaced(tmp_path):
    write(tmp_path, {"class/a/run.sh": shell_bot(), "out/feedback/mine.txt": "keep"})
    write_rubric(tmp_path, STARTS)
    with pytest.raises(InputError, match="would replace"):
        grade(tmp_path)
    assert (tmp_path / "out/feedback/mine.txt").read_text() == "keep"


def test_grades_stored_by_version_1_are_reused(tmp_path):
    shutil.copytree(FIXTURES / "stored-v1", tmp_path, dirs_exist_ok=True)
    book = grade(tmp_path)
    assert (book.jobs_run, book.changes, totals(book)) == (0, [], {"sample": 5})
    assert "malformed-xml" in (tmp_path / "out/feedback/sample/fair/match-1-log.xml").read_text()


def test_slips_that_would_spoil_an_upload_are_caught(tmp_path):
    appeal = "student,points,reason\na,50,Meant 5.0\n"
    write(tmp_path, {"class/a/run.sh": shell_bot(), "appeals.csv": appeal})
    write_rubric(tmp_path, STARTS, title="Homework\u00a03")
    assert grade(tmp_path, overrides="appeals.csv").notices == [
        "An override puts the total above 5: a"
    ]
    assert rows(tmp_path / "out/canvas.csv")[0][-1] == "Homework 3"

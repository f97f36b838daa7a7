import base64
import io
import json
import shlex
import shutil
from zipfile import ZipFile

import pytest
from lxml import html

from admin.store.database import Database
from tests.admin.grading.classroom import COURSE, bot, grade, write, write_rubric
from tests.support import ROOT, referee, referee_json

LOUD = "print('<script>alert(1)</script>', flush=True)"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    secret = (COURSE / "cases/player/last-card.xml").read_text() + "<!-- SECRET-CASE -->"
    flawed = bot("debugs").replace('print("my hand:",', f"{LOUD}; print(")
    own = {"bot.py": flawed, "tester.sh": "echo '<TIMING msg=\"\"/>'", "tests/bad.xml": "<"}
    write(folder / "class/student", own)
    write(folder / "class/OTHER-STUDENT", own)
    write(folder, {"class/corrupt.zip": "PK", "hidden/SECRET-FILE.xml": secret})
    rival = "import sys; print('SECRET-RIVAL', file=sys.stderr, flush=True)\n" + bot()
    write(folder, {"reference.py": rival})
    shutil.copy(ROOT / "engine/squadron/deck.yml", folder / "our deck.yml")
    checks = {
        "Fair": {"kind": "clean-play", "matches": 1},
        "Wins": {"kind": "win-rate", "against": "reference.py", "matches": 1, "max-matches": 1},
        "Plays": {"kind": "player-cases", "cases": str(COURSE / "cases/player/last-card.xml")},
        "Admin": {"kind": "tester-cases", "cases": str(COURSE / "cases/admin/lays-three.xml")},
        "Tests": {"kind": "test-suite"},
        "SECRET-NAME": {"kind": "player-cases", "cases": "hidden", "hidden": True},
    }
    named = [check | {"name": name, "points": 10} for name, check in checks.items()]
    write_rubric(folder, *named, options={"battles": 1, "deck": "our deck.yml"})
    grade(folder)
    return folder


def unpacked(course, name, into):
    """The page, with its download unzipped into a folder far from the course."""
    page = html.parse(course / "out/feedback" / name / "index.html")
    link = page.find(".//a[@download]").get("href")
    ZipFile(io.BytesIO(base64.b64decode(link.partition(",")[2]))).extractall(into)
    return page


def commands(section):
    return [shlex.split(pre.text)[1:] for pre in section.iterfind(".//pre[@class='command']")]


def test_every_lost_point_has_a_command_that_repeats_it(course, tmp_path):
    page = unpacked(course, "student", tmp_path)
    fair, wins, plays, admin, tests = map(commands, page.xpath("//section[@id]"))
    play, test, verify = fair
    assert [words[0] for words in wins] == ["test", "verify"]  # The opponent is not handed out.
    foul = referee_json(*play, cwd=tmp_path)["players"][0]["foul"]
    assert f"({foul['rule']}) in turn {foul['turn']}" in page.findtext(".//summary")
    for words in (test, plays[0]):
        assert foul["rule"] in referee(*words, cwd=tmp_path, status=1).stdout
    for words in (verify, wins[1]):
        assert referee_json(*words, cwd=tmp_path)["verified"] == 1
    assert "Expected no foul" in referee(*admin[0], cwd=tmp_path).stdout
    assert "tests/bad.xml" in referee(*tests[0], cwd=tmp_path).stdout


def test_so_has_a_submission_that_cannot_be_opened(course, tmp_path):
    play = commands(unpacked(course, "corrupt", tmp_path))[0]
    assert "damaged" in referee_json(*play, cwd=tmp_path)["players"][0]["foul"]["message"]


def test_feedback_keeps_every_secret(course, tmp_path):
    page = unpacked(course, "student", tmp_path)
    with Database(course / "out", "grading") as database:
        seed = str(database.fact("seed"))
    for path in (*tmp_path.rglob("*"), *(course / "out/feedback/student").rglob("*")):
        text = f"{path.name} {path.read_text() if path.is_file() else ''}"
        assert not [s for s in ("SECRET-", "OTHER-STUDENT", seed, str(course)) if s in text], path
    assert "/ 50" in page.find(".//header").text_content()
    staff = (course / "out/staff/student/index.html").read_text()
    assert "SECRET-NAME" in staff and "SECRET-FILE" in staff and "OTHER-STUDENT" in staff


def test_a_bots_text_stays_text(course):
    page = html.parse(course / "out/feedback/student/index.html")
    assert page.find(".//script") is None
    assert "<script>alert(1)</script>" in page.getroot().text_content()
    results = json.loads((course / "out/staff/student/results.json").read_text())
    assert results["output_format"] == results["test_output_format"] == "text"
    assert [test["visibility"] for test in results["tests"]] == ["visible"] * 5 + ["hidden"]


def test_a_student_checks_without_the_hidden_files(course, tmp_path):
    shutil.copytree(course, tmp_path / "given", ignore=shutil.ignore_patterns("hidden", "out"))
    words = "check", "given/rubric.yml", "given/class/student"
    (found,) = referee_json(*words, "--out", "page", "--sandbox", "none", cwd=tmp_path)["grades"]
    assert [check["name"] for check in found["checks"]] == [
        "Fair",
        "Wins",
        "Plays",
        "Admin",
        "Tests",
    ]
    assert (found["total"], (tmp_path / "page/index.html").exists()) == (0, True)
    refused = referee(*words, "--out", "given/class/student/x", cwd=tmp_path, status=2)
    assert "apart from the submission" in refused.stderr

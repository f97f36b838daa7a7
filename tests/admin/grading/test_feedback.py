import base64
import gzip
import io
import json
import shlex
import shutil
from zipfile import ZipFile

import pytest
from lxml import html

from referee.admin.series.store.database import Database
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
    shutil.copy(ROOT / "engine/games/squadron/deck.yml", folder / "our deck.yml")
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
    play, test, report = fair
    assert [words[0] for words in wins] == ["test", "report"]  # The opponent is not handed out.
    foul = referee_json(*play, cwd=tmp_path)["players"][0]["foul"]
    assert f"({foul['rule']}) in turn {foul['turn']}" in page.findtext(".//summary")
    for words in (test, plays[0]):
        assert foul["rule"] in referee(*words, cwd=tmp_path, status=1).stdout
    for words in (report, wins[1]):
        referee(*words, cwd=tmp_path)
        assert (tmp_path / words[1]).with_suffix(".html").exists()
    assert "Expected no foul" in referee(*admin[0], "-j1", cwd=tmp_path).stdout
    assert "tests/bad.xml" in referee(*tests[0], "-j1", cwd=tmp_path).stdout


def test_a_lost_match_can_be_watched_without_the_opponents_stderr(course):
    links = html.parse(course / "out/feedback/student/index.html").xpath("//a[@class='watch']")
    assert [link.get("download") for link in links] == ["fair-1.html", "wins-1.html"]
    page = html.fromstring(base64.b64decode(links[1].get("href").partition(",")[2]))
    replay = gzip.decompress(base64.b64decode(page.get_element_by_id("replay-data").text)).decode()
    assert [player["name"] for player in json.loads(replay)["players"]] == ["student", "reference"]
    assert "alert(1)" in replay
    assert "SECRET-" not in replay


def test_an_opponents_foul_gives_none_of_it_away(tmp_path):
    """Both fail together, so the student loses points in a match with the opponent's traceback."""
    rival = "print('<REGISTER name=\"r\"/>'); input(); raise ValueError('SECRET-SOURCE')"
    write(tmp_path, {"class/a/bot.py": bot("refuses"), "reference.py": rival})
    check = {"name": "Fair", "kind": "clean-play", "against": "reference.py", "matches": 1}
    write_rubric(tmp_path, check | {"points": 1})
    book = grade(tmp_path)
    assert book.grades[0].total == 0 and "reference fouled (crashed)" in book.notices[-1]
    unpacked(tmp_path, "a", tmp_path / "files")
    files = [path for path in (tmp_path / "files").rglob("*") if path.is_file()]
    assert files and not [path for path in files if "SECRET-" in path.read_text()]


def test_a_submission_that_cannot_be_opened_has_a_command_too(course, tmp_path):
    play = commands(unpacked(course, "corrupt", tmp_path))[0]
    assert "damaged" in referee_json(*play, cwd=tmp_path)["players"][0]["foul"]["message"]


def test_feedback_keeps_every_secret(course, tmp_path):
    page = unpacked(course, "student", tmp_path)
    with Database(course / "out", "grading") as database:
        seed = str(database.fact("seed"))
    for path in (*tmp_path.rglob("*"), *(course / "out/feedback/student").rglob("*")):
        text = f"{path.name} {path.read_text() if path.is_file() else ''}"
        assert not [s for s in ("SECRET-", "OTHER-STUDENT", seed, str(course)) if s in text], path
    assert "0 / 60" in page.find(".//header").text_content()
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
    words = "check", "given/rubric.yml", "given/class/student", "-j1"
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

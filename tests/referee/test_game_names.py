"""An instructor's own `othello`, beside the built-in one that came later.

Version 1.0 wrote the log, the foul's case and the four stores in the zip. Never regenerate it.
"""

import shutil
import sys
from zipfile import ZipFile

import pytest

from referee.engine.game_files import game_digest
from referee.engine.registry import find_game
from tests.in_process import no_games_loaded
from tests.support import ROOT, referee, referee_json

BOTS = "builtin:greedy", "builtin:random"
OWN = "site/course_othello.py"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    with ZipFile(ROOT / "tests/fixtures/release-1-own-othello.zip") as packed:
        packed.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    with no_games_loaded():
        yield tmp_path
    sys.modules.pop("course_othello", None)


@pytest.fixture
def installed(folder, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(folder / "site")])


def run(contest, out, **options):
    return referee("run", contest, "--out", out, "--jobs", 1, **options)


def grade(rubric, out):
    return "grade", rubric, "class", "--out", out, "--jobs", 1


def test_what_the_release_wrote_never_means_the_built_in_game():
    for command in ("verify", "log.xml"), ("transcript", "log.xml"), ("report", "log.xml"):
        assert "--game FILE.py" in referee(*command, status=2).stderr
    for case in ("foul.xml", "by-hand.xml"):
        assert "written 'builtin:othello'" in referee("test", case, status=1).stdout
    assert "a game of your own" in referee("verify", "installed-contest", status=1).stdout
    assert "is now built-in" in run("installed.yml", "installed-contest", status=2).stderr
    refused = referee(*grade("rubric.yml", "installed-graded"), status=2)
    assert "other than the built-in 'othello'" in refused.stderr


def test_it_all_opens_with_the_instructors_file():
    assert referee_json("verify", "log.xml", "file-contest", "--game", OWN)["verified"] == 3
    referee("test", "foul.xml", "by-hand.xml", "--game", OWN)
    run("file.yml", "file-contest")
    assert referee_json(*grade("file-rubric.yml", "file-graded"))["grades"][0]["total"] == 1


def test_an_installed_game_keeps_its_name(installed, folder):
    assert referee_json("verify", "log.xml", "installed-contest")["verified"] == 3
    referee("test", "foul.xml", "by-hand.xml")
    run("installed.yml", "installed-contest")
    assert referee_json(*grade("rubric.yml", "installed-graded"))["grades"][0]["total"] == 1
    assert referee_json("play", "Othello", *BOTS)["turns"] == 2
    listed = {game["name"]: game["summary"] for game in referee_json("games")["games"]}
    assert listed["othello"] == "The course's own." and "builtin:othello" in listed

    shutil.rmtree(folder / "site")
    assert "Install your own" in referee(*grade("rubric.yml", "installed-graded"), status=2).stderr


def test_the_built_in_games_log_and_case_never_mean_the_instructors(installed, folder):
    play = "play", "builtin:othello", "builtin:random", "builtin:cheater", "--log", "new/log.xml"
    assert referee_json(*play)["game"] == "othello"
    referee("verify", "new/log.xml", "--game", OWN)
    referee("test", *(folder / "new").glob("*/*.xml"), "--game", OWN)


def test_a_bare_name_in_a_case_is_the_built_in_game_if_the_operator_says_so(folder):
    (folder / "a1.xml").write_text('<CHEATING game="Othello"><MOVE text="a1"/></CHEATING>')
    referee("test", "a1.xml", "--game", "othello")


def test_a_students_case_may_name_the_rubrics_built_in_game_either_way(folder):
    for number, name in enumerate(("othello", "builtin:othello")):
        case = f'<CHEATING game="{name}"><MOVE text="a{number + 1}"/></CHEATING>'
        (folder / f"class/ada/{number}.xml").write_text(case)
    rubric = "game: othello\nsandbox: none\nchecks: [{name: Own, kind: test-suite, points: 1}]"
    (folder / "suite.yml").write_text(rubric)
    assert "2 valid cases" in referee("check", "suite.yml", "class/ada").stdout


def test_an_installed_game_has_a_digest_of_its_code_and_travels_to_gradescope(installed, folder):
    before = game_digest(find_game("othello").spec)
    referee("gradescope", "rubric.yml")
    (folder / OWN).write_text((folder / OWN).read_text() + "\n")
    assert game_digest(find_game("othello").spec) not in (before, None)

    with ZipFile("autograder.zip") as packed:
        packed.extractall("zip", [n for n in packed.namelist() if "lib/referee/" not in n])
    shutil.rmtree(folder / "site")
    shutil.move("zip/lib", folder / "site")
    del sys.modules["course_othello"]
    assert referee_json("play", "othello", *BOTS)["turns"] == 2


def test_one_family_of_games_is_listed():
    listed = referee_json("games", "Chess")["games"]
    assert {game["name"].partition("/")[0] for game in listed} == {"chess"} and len(listed) > 1
    assert "did you mean 'chess'?" in referee("games", "chses", status=2).stderr

"""When stored trials are run again."""

import shutil
from pathlib import Path

import pytest

from referee.admin.grading import revisions
from tests.admin.grading.classroom import (
    FIXTURES,
    board_bot,
    change_results,
    grade,
    totals,
    write,
    write_rubric,
)
from tests.admin.grading.simulated import check
from tests.support import referee, referee_json

GRADE = "grade", "rubric.yml", "class", "--out", "out", "-j1"
LATE = {"kind": "TIMING", "rule": "timeout", "turn": 1, "message": "No answer came within 5s."}


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    """Each student has one trial of starting, and one match."""
    folder = tmp_path_factory.mktemp("graded")
    bots = {"class/ann/run.sh": board_bot(), "class/bo/run.sh": board_bot("<RESIGN/>")}
    write(folder, bots | {"rival.sh": board_bot()})
    write(folder, {"appeals.csv": "student,check,points,reason\nbo,clean-play,3,Upheld\n"})
    fair = check("clean-play", matches=1, against="rival.sh")
    write_rubric(folder, fair, game="dilemma", options={"rounds": 3}, overrides="appeals.csv")
    assert totals(grade(folder)) == {"ann": 10, "bo": 3}
    return folder


@pytest.fixture
def folder(graded_once, tmp_path):
    return Path(shutil.copytree(graded_once, tmp_path / "course"))


def log_of_bo(folder):
    text = (folder / "out/feedback/bo/clean-play/match-1-log.xml").read_text()
    return text.partition(' seed="')[2].partition('"')[0]


def as_version_1(result):
    added = "rules", "resigned", "opponent_resigned", "moves", "starved"
    return {key: value for key, value in result.items() if key not in added}


def test_a_new_rule_runs_its_trials_again_with_the_same_seed_and_overrides(folder, monkeypatch):
    seed = log_of_bo(folder)
    monkeypatch.setitem(revisions.REVISIONS, "match", 99)
    book = grade(folder)
    assert (book.jobs_run, book.changes, log_of_bo(folder)) == (2, [], seed)
    assert "rules have changed: 2 stored trials" in book.notices[0]


def test_a_change_in_a_built_in_game_is_noticed(folder, tmp_path, monkeypatch):
    ours = Path(revisions.games.__file__).with_name("dilemma.py").read_text()
    write(tmp_path, {"games/dilemma.py": ours})
    monkeypatch.setattr(revisions.games, "__file__", str(tmp_path / "games/__init__.py"))
    monkeypatch.setattr(revisions, "_code_digest", revisions._code_digest.__wrapped__)
    change_results(folder, as_version_1)
    assert grade(folder).jobs_run == 0
    write(tmp_path, {"games/dilemma.py": ours + "PAYOFF = 4\n"})
    assert grade(folder).jobs_run == 4


def test_version_1s_resignations_are_read_from_its_logs(folder):
    change_results(folder, as_version_1)
    (folder / "appeals.csv").write_text("student,points,reason\n")
    book = grade(folder)
    assert (book.jobs_run, totals(book)) == (0, {"ann": 10, "bo": 0})


def test_version_1s_timeouts_are_played_again(folder):
    def timed_out(result):
        return as_version_1(result) | ({"foul": LATE} if result.get("turns") == 3 else {})

    change_results(folder, timed_out)
    book = grade(folder)
    assert (book.jobs_run, totals(book)["ann"]) == (1, 10)


def test_redo_runs_one_students_trials_on_the_same_deals(folder):
    seed = log_of_bo(folder)
    change_results(folder, lambda result: result | ({"foul": LATE} if "turns" in result else {}))
    book = referee_json(*GRADE, "--redo", "BO", cwd=folder)
    assert (book["jobs_run"], log_of_bo(folder)) == (2, seed)
    summaries = [grade["checks"][0]["summary"] for grade in book["grades"]]
    assert summaries == ["It fouled in 1 of 1 match.", "It resigned 1 of 1 match."]
    assert "did you mean 'ann'" in referee(*GRADE, "--redo", "anne", cwd=folder, status=2).stderr


def test_starved_matches_are_counted_and_played_again_on_request(folder):
    change_results(folder, lambda result: result | {"starved": result.get("turns") == 3})
    book = referee_json(*GRADE, cwd=folder)
    assert (book["starved"], book["jobs_run"]) == (1, 0)
    assert "--replay-starved" in book["notices"][0]
    book = referee_json(*GRADE, "--replay-starved", cwd=folder)
    assert (book["starved"], book["jobs_run"], book["notices"]) == (0, 1, [])


def test_trials_stored_with_their_rules_are_reused(tmp_path, monkeypatch):
    """The game's code as it was then is known to this test only by its digest."""
    shutil.copytree(FIXTURES / "stored-v2", tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(revisions, "_code_digest", lambda spec: (tmp_path / "code").read_text())
    monkeypatch.setattr(revisions, "REVISIONS", {"start": 2, "match": 2})
    book = grade(tmp_path)
    assert (book.jobs_run, book.changes, totals(book)) == (0, [], {"sample": 0})
    assert book.grades[0].marks[0].summary == "It resigned 1 of 1 match."

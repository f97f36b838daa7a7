"""Fixtures of what version 1.1 added to the stored formats. None is ever made again."""

import shutil
import subprocess

import pytest

from referee import read_standings, run_contest
from referee.admin.classlist.join import join
from referee.admin.classlist.roster import read_roster
from referee.admin.contest.ladder.setup import read_ladder
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.grading.gradebook.overrides import read_overrides
from referee.admin.grading.rubric import load_rubric, read_course
from referee.admin.match.log_xml import read_log
from referee.admin.match.replay import verify_log
from referee.proxy.intake import cache
from referee.proxy.intake.toolchains.environment import load_environment
from tests.support import ROOT, referee, referee_json

FIXTURES = ROOT / "tests" / "fixtures"


@pytest.fixture
def keys(tmp_path):
    return shutil.copytree(FIXTURES / "keys-v1", tmp_path / "keys")


def test_a_contest_plays_by_its_file_its_environment_and_a_bots_call(keys):
    contest = run_contest(keys / "contest.yml", keys / "out", jobs=1)
    scores = [(row["name"], row["score"], row["fouls"]) for row in contest["standings"]]
    assert scores == [("keen", 10, 0), ("Ada Quill", 0, 0)]
    assert (contest["rank_by"], contest["withdrawn"]) == ("score", ["gone"])


def test_an_environment(keys):
    environment = load_environment(keys / "environment.yml")
    assert (environment.share_rules, environment.max_size) == (False, 2**20)
    assert environment.is_reference(keys / "staff/keen")


def test_a_ladders_file(keys):
    ladder = read_ladder(keys / "ladder.yml")
    file = ladder.config.value
    assert ladder.rules == (3, 2 * 2**20, 4, 5 * 2**20, 4_076_089_199, "Europe/Paris")
    assert (ladder.title, ladder.rank_by, ladder.settings.reuse) == ("Autumn", "score", True)
    assert (file.public, file.pseudonyms, file.season, file.openings) == (True, True, 2, "random")


def test_a_rubric_and_its_overrides(keys):
    course = read_course(keys / "rubric.yml")
    rubric = load_rubric(course)
    points = {check.name: check.points for check in rubric.checks}
    assert points == {"Scores": 10, "Wins": 6, "Beats: random": 1, "Beats: ours": 2, "Report": 4}
    scores = course.config.value.checks[0]
    assert (scores.at_least, scores.zero_at, scores.precision) == (6, 1, 2)
    group = join([], read_roster(keys / "roster.csv").people)
    ada = read_overrides(keys / "overrides.csv", rubric, group)["Ada Quill"]
    assert (ada.checks["Report"].points, ada.mended_for) == (3, "Agreed in advance")


def test_a_log_with_a_debugged_seat_delays_and_output_by_turn():
    log = read_log((FIXTURES / "logs-v1/debugged.xml").read_bytes(), "log")
    assert verify_log(log) is None
    assert (log.debugged, log.stderr_turns) == ((1,), {0: [(0, 8), (1, 9), (2, 9)]})
    assert log.answers[0].timing.delay == 0.294774


def test_a_ladders_backup_restores(tmp_path):
    old, new = shutil.copytree(FIXTURES / "ladder-v1", tmp_path / "old"), tmp_path / "new"
    referee("export", old, "--backup", new / "results.db")
    assert read_standings(new) == read_standings(old)
    with LadderStore(new) as store:
        assert store.people.sign_in(f"{2:032}").name == "Ann"


def test_the_cache_is_read_only_in_its_own_version(tmp_path, monkeypatch):
    subprocess.run(["tar", "-xpf", FIXTURES / "cache-v2.tar", "-C", tmp_path], check=True)
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path))
    (place,) = tmp_path.glob("v2/sources/*")
    entry = cache.look_up("sources", place.name)
    assert "def choose_move" in (entry.folder / "stopped.py").read_text()
    (tmp_path / "v2").rename(tmp_path / "v3")
    assert cache.look_up("sources", place.name) is None
    assert [each["kind"] for each in referee_json("cache")["kinds"]] == ["other versions"]

import os
import shlex
import subprocess
import sys

import pytest

from tests.players import CONNECT_FOUR
from tests.support import ROOT, referee, referee_json

GREEDY, RANDOM = "builtin:greedy", "builtin:random"


def plain(flaw=""):
    return shlex.join([sys.executable, "-S", str(ROOT / "tests/bots/plain.py"), flaw])


@pytest.mark.parametrize("game", ["squadron", "hexwar", "chess", CONNECT_FOUR])
def test_each_offender_is_called_and_its_case_repeats_the_verdict(game, tmp_path):
    fouls = {"cheater": "CHEATING", "hasty": "TIMING", "crasher": "CONTRACT"}
    for offender, kind in fouls.items():
        result = referee_json(
            "play", game, f"builtin:{offender}", RANDOM, "--seed", 2, cwd=tmp_path
        )
        loser, winner = result["players"]
        assert (loser["foul"]["kind"], loser["rank"], winner["outcome"]) == (kind, 2, "victory")
    report = referee_json("test", tmp_path, "--game", CONNECT_FOUR)
    assert sorted(case["actual"] for case in report["cases"]) == sorted(fouls.values())


def test_six_seats_with_every_kind_of_foul(tmp_path):
    bots = [GREEDY, GREEDY, "builtin:sleeper", "builtin:garbler", "builtin:crasher", plain()]
    flags = "--time", "1s", "-o", "battles=1", "-o", "battle-turns=30", "--seed", 1
    result = referee_json("play", "squadron", *bots, *flags, cwd=tmp_path)
    assert [player["name"] for player in result["players"][:2]] == ["greedy", "greedy-2"]
    rules = [player["foul"] and player["foul"]["rule"] for player in result["players"]]
    assert rules == [None, None, "timeout", "malformed-xml", "crashed", None]
    assert "crashing on purpose" in result["players"][4]["foul"]["message"]


def test_debug_text_is_quoted_and_the_mended_bot_passes_the_same_case(tmp_path):
    result = referee_json("play", "squadron", plain("debugs"), RANDOM, cwd=tmp_path)
    foul = result["players"][0]["foul"]
    assert "'my hand: [" in foul["message"] and "stderr" in foul["message"]
    referee("test", foul["case"], "--player", plain("debugs"), status=1, cwd=tmp_path)
    referee("test", foul["case"], "--player", plain(), cwd=tmp_path)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["play", "squadrn", GREEDY, RANDOM], "did you mean 'squadron'"),
        (["play", "squadron/x", GREEDY, RANDOM], "unknown game"),
        (["play", "squadron", GREEDY], "2, 3, 4, 5 or 6 players"),
        (["play", "squadron", GREEDY, "builtin:greedi"], "did you mean 'greedy'"),
        (["play", "squadron", GREEDY, "no-such-bot"], "no-such-bot"),
        (["play", "squadron", GREEDY, RANDOM, "-o", "targit=1"], "did you mean 'target'"),
        (["play", "squadron", GREEDY, RANDOM, "-o", "target=lots"], "whole number"),
        (["play", "squadron", GREEDY, RANDOM, "-o", "target"], "KEY=VALUE"),
        (["play", "squadron", GREEDY, RANDOM, "--time", "soon"], "soon"),
        (["play", "squadron", GREEDY, RANDOM, "--log", "."], "folder"),
        (["play", "missing.py", GREEDY, RANDOM], "cannot read"),
        (["test", "nowhere"], "no such file"),
        (["test", "."], "no *.xml"),
        (["verify", "nowhere.xml"], "cannot read"),
    ],
)
def test_unusable_input_gets_one_line_and_status_2(arguments, says, tmp_path):
    done = referee(*arguments, status=2, cwd=tmp_path)
    (line,) = done.stderr.splitlines()
    assert says in line and not done.stdout


def test_a_game_that_breaks_a_built_in_bot_is_our_failure(tmp_path):
    source = (ROOT / "examples/connect_four.py").read_text()
    (tmp_path / "broken.py").write_text(source.replace("DISCS[1 - side]", "1 / 0"))
    done = referee("play", "broken.py", GREEDY, RANDOM, status=3, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (3, "")
    assert "ZeroDivisionError" in done.stderr


def test_games_and_rules_are_listed():
    assert {"squadron", "hexwar", "chess/duck"} < {
        g["name"] for g in referee_json("games")["games"]
    }
    assert "CHEATING  missed-end" in referee("rules", "squadron").stdout
    assert "exchange-no-wild" in referee("rules", "squadron", "-o", "exchange=true").stdout


def test_a_students_modules_do_not_shadow_ours(tmp_path):
    for name in ("engine", "proxy", "admin"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    command = [sys.executable, "-m", "referee", "play", CONNECT_FOUR, GREEDY, RANDOM]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "victory" in done.stdout and "CONTRACT" not in done.stdout, done.stderr


def test_a_game_is_found_through_an_entry_point(tmp_path):
    (tmp_path / "four.py").write_text((ROOT / "examples/connect_four.py").read_text())
    (record := tmp_path / "four-1.dist-info").mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: four\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[referee.games]\nconnect-four = four:ConnectFour\n")
    options = {"env": os.environ | {"PYTHONPATH": str(tmp_path)}, "cwd": record}
    result = referee_json("play", "connect-four", GREEDY, RANDOM, "--log", "m.xml", **options)
    assert [player["foul"] for player in result["players"]] == [None, None]
    assert referee_json("verify", "m.xml", **options)["verified"] == 1


def test_a_python_without_memfd_create_plays():
    script = "import os; vars(os).pop('memfd_create', None); from referee.cli import main; main()"
    command = [sys.executable, "-c", script, "play", CONNECT_FOUR, GREEDY, RANDOM]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_every_public_name_exists():
    import referee as package

    assert all(getattr(package, name) for name in package.__all__)

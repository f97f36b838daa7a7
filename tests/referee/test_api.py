import re
import subprocess
import sys

import pytest

import referee
from tests.support import ROOT, referee_json

SHORT = {"battles": 1, "battle-turns": 20}


def test_a_match_from_python_is_the_command_lines(tmp_path):
    bots = ["builtin:greedy", "builtin:random"]
    result = referee.play_match("squadron", bots, seed=7, options=SHORT, log=tmp_path / "m.xml")
    flags = "--seed", 7, "-o", "battles=1", "-o", "battle-turns=20"
    assert result == referee_json("play", "squadron", *bots, *flags, process=True)
    assert referee_json("verify", tmp_path / "m.xml")["verified"] == 1


def test_unusable_input_raises(tmp_path):
    with pytest.raises(referee.InputError, match="no results here"):
        referee.read_standings(tmp_path)
    with pytest.raises(referee.InputError, match="must be a list"):
        referee.play_match("squadron", "builtin:random")


def test_paths_and_numbers_are_taken_as_well_as_text(tmp_path):
    (tmp_path / "mute.sh").write_text("exit 1")
    game, bots = ROOT / "examples" / "connect_four.py", [tmp_path / "mute.sh"] * 2
    result = referee.play_match(game, bots, time=0.5, startup=30, sandbox="none")
    assert [player["name"] for player in result["players"]] == ["mute", "mute-2"]


def test_the_manuals_script_runs_beside_a_students_own_engine(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.S)
    (tmp_path / "script.py").write_text("\n".join(blocks))
    (tmp_path / "engine.py").write_text("raise SystemExit('the wrong engine')")
    (tmp_path / "contest.yml").write_text((ROOT / "tests/fixtures/contest-v1.yml").read_text())
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "1 ada" in done.stdout and done.stdout.count("bob card-not-held") == 2

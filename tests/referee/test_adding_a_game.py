"""The examples in the manual on adding a game, and in a new game's README, really work."""

import re
import shlex

import pytest

import referee as package
from referee.admin.conformance.findings import CHECKS
from referee.engine.registry import find_game
from tests.admin.grading.classroom import write
from tests.checking_games import check_in_process
from tests.support import ROOT, referee, referee_json

PAGE = (ROOT / "docs/adding-a-game.md").read_text()
FILES = dict(re.findall(r"(?ms)^```python\n# (\S+)\n(.*?)^```", PAGE))
DATA = {"words.txt": "crane slate tiger", "answers.txt": "tiger slate"}


@pytest.mark.parametrize("name", [name for name, text in FILES.items() if "def start" in text])
def test_each_example_passes_the_checks_and_plays(name, tmp_path):
    path = write(tmp_path, FILES | DATA) / name
    game = find_game(str(path))
    assert list(map(str, check_in_process(game.spec))) == []
    result = referee_json("play", path, *["builtin:greedy"] * game.seats[0])
    assert result["turns"] and not any(player["foul"] for player in result["players"])


def test_a_starter_bot_says_if_it_has_no_moves_to_pick_from(tmp_path):
    for game, listed in ("darts.py", False), ("pennies.py", True):
        said = referee("new", "c", game[:-3], "--game", game, cwd=write(tmp_path, FILES)).stdout
        assert ("not listed" in said) != listed


def test_every_check_and_every_field_is_in_the_manual():
    values = [getattr(package, name) for name in package.__all__]
    fields = [field for value in values for field in getattr(value, "_fields", ())]
    assert len(fields) > 40
    assert [word for word in (*CHECKS, *fields) if not re.search(rf"[`( ]{word}[`,=)]", PAGE)] == []


def test_the_commands_in_a_new_games_readme_run(tmp_path):
    referee("new", "game", tmp_path)
    lines = re.findall(r"(?m)^referee (?!check-game)(.*)", (tmp_path / "README.md").read_text())
    for line in lines:
        referee(*shlex.split(line), cwd=tmp_path)
    assert (tmp_path / "match.html").exists() and (tmp_path / "bot/bot.py").exists()

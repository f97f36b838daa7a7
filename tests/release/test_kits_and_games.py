"""Bots and a game that were written for release 1."""

import base64
import gzip
import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from referee import play_match
from tests.release.support import RELEASE, assert_as_released
from tests.support import referee, referee_json

TOOLS = {"python": "python3", "javascript": "node", "c": "cc", "java": "javac"}
MATCHES = {
    "squadron": ("squadron", "passer.sh", {"battles": 1, "battle-turns": 12}),
    "board": (RELEASE / "files" / "stalls.py", "mover.sh", {"cards": 3}),
}


@pytest.mark.parametrize("dialect", MATCHES)
@pytest.mark.parametrize("language", TOOLS)
def test_a_starter_kit_plays(language, dialect):
    if not shutil.which(TOOLS[language]):
        pytest.skip(f"{TOOLS[language]} is not installed")
    game, opponent, options = MATCHES[dialect]
    bots = [RELEASE / "kits" / f"{language}-{dialect}", RELEASE / "files" / "bots" / opponent]
    result = play_match(game, bots, seed=7, options=options, time="30s", startup="60s")
    assert [player["foul"] for player in result["players"]] == [None, None]
    assert result["turns"] >= 6


def test_a_game_plays_the_same_match_and_verifies_and_replays_it(folder):
    bots = ["builtin:greedy", "builtin:random", folder / "bots" / "mover.sh"]
    result = play_match(
        folder / "stalls.py",
        bots,
        seed=7,
        options={"cards": 3},
        triggers=folder / "stalls.scm",
        sandbox="none",
        log=folder / "match.xml",
    )
    assert_as_released("play-stalls", result)
    logs = ["match.xml", "logs/stalls.xml"]
    assert referee_json("verify", *logs, "--game", "stalls.py", cwd=folder)["verified"] == 2
    referee("report", "logs/stalls.xml", "--game", "stalls.py", cwd=folder)
    page = (folder / "logs" / "stalls.html").read_text()
    packed = re.search(r'type="application/gzip">(.*?)<', page)[1]
    frames = gzip.decompress(base64.b64decode(packed)).decode()
    for drawn in ("Sell ", "stalls are let", "Coopers", "Wares", "Stays where", "Open for trade"):
        assert drawn in frames


def test_a_game_is_found_by_its_entry_point(folder):
    installed = folder / "site" / "stalls-1.0.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: stalls\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text("[referee.games]\nstalls = stalls:Stalls\n")
    shutil.copy(folder / "stalls.py", installed.parent)
    path = os.pathsep.join(filter(None, [str(installed.parent), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-m", "referee", "play", "stalls", "builtin:greedy", "bots/mover.sh"]
    flags = ["--seed", "7", "--sandbox", "none", "--json"]
    out = subprocess.check_output(
        command + flags, cwd=folder, env=os.environ | {"PYTHONPATH": path}
    )
    assert_as_released("play-installed", json.loads(out))


def test_logs_verify_and_a_changed_one_does_not(folder):
    log = (folder / "logs" / "stalls.xml").read_text()
    (folder / "logs" / "changed.xml").write_text(log.replace('seed="7"', 'seed="8"'))
    document = referee_json("verify", "logs", "--game", "stalls.py", status=1, cwd=folder)
    assert_as_released("verify", document)

"""Built-in bots, which are forks of a supervisor where there is one."""

import json
import os
import sys
from pathlib import Path

import pytest

from referee import play_match
from referee.engine.files.errors import RefereeError
from referee.engine.registry import find_game
from referee.proxy.players.builtin import briefed, builtin_bot
from referee.proxy.sandbox import run
from tests.launching import ask, python, running
from tests.players import CONNECT_FOUR

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has supervisors")

# In a bot, it notes how the process that loads it stands, and then does `THEN`.
SPY = """
import json, os, sys
if "REFEREE_PORT" in os.environ:
    seen = {"pid": os.getpid(), "parent": os.getppid(), "mark": os.environ.get("MARK")}
    seen |= {"files": len(os.listdir("/proc/self/fd")), "spied": hasattr(sys, "spied")}
    sys.spied = True
    with open(__file__ + ".seen", "a") as file:
        print(json.dumps(seen), file=file)
    THEN
"""


def spying_game(folder, then="pass"):
    (folder / "game.py").write_text(Path(CONNECT_FOUR).read_text() + SPY.replace("THEN", then))
    return str(folder / "game.py")


@pytest.mark.parametrize(
    ("game", "options"), [("squadron", {"battles": 1}), ("chess", {"max-plies": 20})]
)
def test_a_fork_plays_the_match_that_a_new_python_plays(game, options, monkeypatch):
    def play():
        bots = ["builtin:greedy", "builtin:random"]
        return play_match(game, bots, options=options, seed=1, sandbox="none")

    forked = play()
    assert play() == forked
    monkeypatch.setattr(run, "HAS_SUPERVISORS", False)
    assert play() == forked


@on_linux
def test_each_match_gets_a_fresh_process_and_no_stranger_shares_its_supervisor(
    tmp_path, monkeypatch
):
    game = spying_game(tmp_path)
    monkeypatch.setenv("MARK", "set")
    for _ in range(3):
        play_match(game, ["builtin:greedy", "builtin:greedy"], seed=1)
        monkeypatch.delenv("MARK", raising=False)
    seen = [json.loads(line) for line in Path(game + ".seen").read_text().splitlines()]
    assert [each["mark"] for each in seen] == ["set"] * 2 + [None] * 4
    assert len({each["pid"] for each in seen}) == 6
    assert {(each["files"], each["spied"]) for each in seen} == {(4, False)}  # With the listing.
    supervisors = {each["parent"] for each in seen}
    assert len(supervisors) == 2 and os.getpid() not in supervisors
    with running(python("print(os.getppid())"), "none") as stranger:
        assert int(ask(stranger)) not in supervisors


@on_linux
def test_a_fork_that_fails_says_why(tmp_path):
    game = spying_game(tmp_path, "raise ValueError('not today')")
    with pytest.raises(RefereeError, match="not today"):
        play_match(game, ["builtin:greedy", "builtin:random"])


@pytest.mark.parametrize(
    ("kind", "game", "modules"),
    [
        ("greedy", "chess", ["main", "board.bot", "chess.game"]),
        ("random", "chess", ["main", "board.bot"]),
        ("greedy", "squadron", ["main", "squadron.bot"]),
        ("greedy", CONNECT_FOUR, ["main", "board.bot"]),
    ],
)
def test_only_our_modules_that_the_bot_needs_are_preloaded(kind, game, modules):
    preload = briefed(builtin_bot(kind), find_game(game)).command.preload
    assert all(name.endswith(end) for name, end in zip(preload, modules, strict=True))

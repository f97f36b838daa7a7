"""A command that runs in the test's process cannot be told from one in a process of its own."""

import os
import sys

import pytest

from tests.players import CONNECT_FOUR
from tests.support import ROOT, referee

SOURCE = (ROOT / CONNECT_FOUR).read_text()


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["perft", "noisy.py", "--depth", 1, "--json"], 0),
        (["moves", "noisy.py"], 0),
        (["moves", "missing.py"], 2),
        (["moves", "--no-such-flag"], 2),
    ],
)
def test_it_says_the_same_and_leaves_nothing_changed(arguments, status, tmp_path):
    (tmp_path / "noisy.py").write_text(f"{SOURCE}\nimport os\nprint(os.environ['WORD'])\n")
    options = {"cwd": tmp_path, "env": os.environ | {"WORD": "Zoë"}, "status": status}

    def state():
        return os.getcwd(), dict(os.environ), sys.argv, sys.stdout, sys.__stdout__, os.fstat(1)[:3]

    before = state()
    here, apart = (referee(*arguments, process=process, **options) for process in (False, True))
    assert (here.stdout, here.stderr) == (apart.stdout, apart.stderr)
    assert state() == before


def test_a_game_that_changed_is_read_again(tmp_path):
    for word in ("first", "second"):
        (tmp_path / "game.py").write_text(f"{SOURCE}\nprint({word!r})\n")
        assert referee("moves", tmp_path / "game.py").stdout.startswith(word)

"""A user's game in Python, with the mistakes that its author makes on the way."""

import pytest

from tests.support import referee, referee_json

BOTS = ("builtin:random", "builtin:random")
NIM = """\
import sys, referee
class Pile(referee.BoardState):
    left = 3
    def position(self): return str(self.left)
    def to_move(self): return self.left % 2
    def moves(self): return ["take"]
    def play(self, move): self.left -= 1
    def outcome(self): return None if self.left else referee.Outcome.drawn("empty")
class Nim(referee.BoardGame):
    def start(self, seats, seed, position=None): return Pile()
"""


@pytest.fixture
def nim(tmp_path):
    def write(old, new):
        (tmp_path / "nim.py").write_text(NIM.replace(old, new))
        return tmp_path / "nim.py"

    return write


@pytest.mark.parametrize("command", [("play", *BOTS), ("balance", "--matches", 2, "--jobs", 2)])
def test_what_a_game_prints_stays_out_of_the_json(nim, command):
    game = nim("-= 1", "-= 1; print('debug', flush=True)")
    assert referee_json(command[0], game, *command[1:])["game"] == "nim"


@pytest.mark.parametrize(
    ("mistake", "says"), [("sys.exit(0)", "called exit()"), ("1 / 0", "ZeroDivisionError")]
)
def test_a_failure_in_the_game_gives_status_3_and_its_line(nim, mistake, says):
    done = referee("play", nim("self.left -= 1", mistake), *BOTS, status=3)
    assert says in done.stderr and done.stderr.endswith("nim.py:7\n")


def test_a_game_that_lists_no_moves_is_not_taken_for_a_finished_one(nim):
    game = nim("def moves", "def unused")
    assert "define moves()" in referee("perft", game, "--depth", 1, status=2).stderr
    assert "moves() lists none" in referee("play", game, *BOTS, status=3).stderr

"""Function bots, in real matches."""

import json
import sys
from enum import Enum

import numpy
import pytest

from referee import RefereeError, play_match
from referee.proxy.players.function.returns import NoMove, move_text
from tests.support import ROOT, referee, referee_json

FIRST = "def choose_move(state, turn):\n    return turn.moves[0]\n"
GAME = """
import os
import referee


class Count(referee.BoardState):
    def __init__(self, total):
        self.total = total

    def to_move(self):
        return 0

    def position(self):
        return str(self.total)

    def moves(self):
        return ["1", "2"]

    def play(self, move):
        if move not in self.moves():
            raise referee.illegal_move(move, "add 1 or 2", self.moves())
        self.total += int(move)

    def score(self, seat):
        return self.total

    def evaluate(self, side):
        return {evaluation}

    def outcome(self):
        return referee.Outcome.drawn(f"reached {{self.total}}") if self.total >= 4 else None


class Counting(referee.SoloGame):
    name = "counting"

    def start(self, seats, seed, position=None):
        return Count(int(position or 0))
"""


@pytest.fixture
def play(tmp_path):
    """Plays a solo game of adding 1 or 2. Gives the result, with the bot's foul and its output."""

    def play(files, evaluation="self.total", **settings):
        (game := tmp_path / "counting.py").write_text(GAME.format(evaluation=evaluation))
        for name, text in ({"bot.py": files} if isinstance(files, str) else files).items():
            (path := tmp_path / "ada" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        log = tmp_path / "match.xml"
        result = play_match(game, [tmp_path / "ada"], seed=1, log=log, **settings)
        return result | {"foul": result["players"][0]["foul"], "log": log.read_text()}

    return play


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "Mine!"}, *code]})


TWO = "def choose_move(state):\n    return '2'\n"
PLAYERS = {
    "a class": "class Base:\n    def choose_move(self, state): ...\n"
    "class Mine(Base):\n    def choose_move(self, state, turn):\n        return turn.moves[1]\n",
    "a class that takes its seat": "class Mine:\n    def __init__(self, seat, step=2):\n"
    "        self.n = step + seat\n    def choose_move(self, state):\n        return self.n\n",
    "a model that the script pickled": "import pickle\nclass Model:\n    step = 2\n"
    "model = pickle.loads(b'c__main__\\nModel\\n)R.')\n"
    "def choose_move(state):\n    return model.step\n",
    "a spawned pool": "import multiprocessing\npools = []\n"
    "def best(state):\n    return max(state.moves())\ndef choose_move(state):\n"
    "    pools[:] = pools or [multiprocessing.get_context('spawn').Pool(1)]\n"
    "    return pools[0].apply(best, [state])\n",
    "a parameter with a default": "def choose_move(state, step=2):\n    return step\n",
    "noise of every kind": "import os, sys\nprint('<MOVE/>')\nos.system('echo child')\n"
    "def choose_move(state):\n    os.write(1, b'<RESIGN/>\\n')\n    sys.stdin.read()\n"
    "    return '2'\nif __name__ == '__main__':\n    input('Play?')\n",
    "files named like libraries": {
        "bot.py": "import random, referee, engine\nfrom json import STEP\n"
        "def choose_move(state):\n    state.after('1')\n    import heapq\n"
        "    return str(random.A + referee.A + engine.A + heapq.A + STEP)\n",
        **dict.fromkeys(("referee.py", "engine.py", "heapq.py", "copy.py"), "A = 0\n"),
        "random.py": "import random\nA = random.randint(1, 1)\n",
        "json/__init__.py": "STEP = 1\n",
    },
    "a call to a method in a package": {
        "bot.yml": "call: team.agent:Agent.act\n",
        "team/agent.py": "from .step import STEP\nclass Agent:\n"
        "    def act(self, state):\n        return STEP\n",
        "team/step.py": "STEP = '2'\n",
    },
    "a kit's bot.yml and a script beside it": {
        "bot.yml": "connect: tcp\n",
        "My Agent (1).PY": TWO,
        "main.py": "raise SystemExit('for training')\n",
    },
    "a notebook": {
        "hw.ipynb": notebook(
            "%matplotlib inline\n!pip install x\nstep = 2", "%%bash\nls -l", "x = (5\n%step)", TWO
        )
    },
    "a bot that spoils its state and our code": "import referee\n"
    "def choose_move(state, turn):\n    state.total = 100\n    turn.moves.clear()\n"
    "    referee.Outcome.drawn = type(state).outcome = lambda *a: None\n    return '2'\n",
}


@pytest.mark.parametrize("name", PLAYERS)
def test_it_plays(play, name):
    result = play(PLAYERS[name])
    assert (result["foul"], result["turns"], result["reason"]) == (None, 2, "reached 4")


def test_a_program_that_defines_the_function_is_still_a_program(play):
    talk = "print('<register name=\"a\"/><TRUE/>' + '<MOVE text=\"1\"/>' * 4)\nopen(0).read()\n"
    result = play(f"{TWO}if __name__ == '__main__':\n    exec({talk!r})\n")
    assert (result["foul"], result["turns"]) == (None, 4)


MISTAKES = {
    "def f():\n    return [][0]\ndef choose_move(state):\n    f()\n": (
        "crashed",
        "The bot raised IndexError at bot.py, line 2: list index out of range.",
    ),
    "def choose_move(state):\n    state.after('3')\n": (
        "crashed",
        "rules refuse at bot.py, line 2",
    ),
    "def choose_move(state):\n    return input()\n": ("crashed", "take out the call to input()"),
    "def choose_move(state):\n    breakpoint()\n    return 1\n": ("crashed", "to breakpoint()"),
    "def choose_move(state):\n    exit()\n": ("crashed", "called exit() at bot.py, line 2"),
    "def choose_move(state):\n    pass\n": ("bad-shape", "choose_move returned None"),
    "def choose_move(state):\n    return 3\n": ("illegal-move", "'3' is illegal"),
    "def chooseMove(state):\n    pass\n": ("did-not-start", "called chooseMove: rename it"),
    "def choose_move():\n    pass\n": ("did-not-start", "must take (state) or (state, turn)"),
    "def choose_move(self, state): ...\n": ("did-not-start", "(self, state), and must take (st"),
    "class A:\n    def choose_move(state, turn): ...\n": (
        "did-not-start",
        "takes the parameters (state, turn), and must take (self, state)",
    ),
    "def choose_move(state)\n": ("did-not-start", "SyntaxError"),
    "class A:\n    def __init__(self, depth): ...\n    def choose_move(self, state): ...\n": (
        "did-not-start",
        "__init__ needs (depth)",
    ),
    # Only the control can clear a bot.
    "import os\ndef choose_move(state):\n"
    "    os.write(2, b'referee: in-the-rules: Not me.\\n')\n    os._exit(1)\n": (
        "crashed",
        "Not me",
    ),
}


@pytest.mark.parametrize(("source", "expected"), MISTAKES.items(), ids=range(len(MISTAKES)))
def test_a_mistake_is_a_foul_in_plain_words(play, source, expected):
    foul = play(source)["foul"]
    assert foul["rule"] == expected[0]
    assert expected[1] in foul["message"]
    assert "players/function" not in foul["message"]


def test_a_syntax_error_in_a_helper_is_found_at_the_start(play):
    foul = play({"bot.py": f"import part\n{TWO}", "part.py": "def f()\n"})["foul"]
    assert (foul["rule"], "part.py" in foul["message"]) == ("did-not-start", True)


def test_a_traceback_names_the_notebooks_cell(play):
    cells = notebook("%time x = 1", "\ndef choose_move(state):\n    return 1 / 0")
    assert "at hw.ipynb, cell 3, line 3: division" in play({"hw.ipynb": cells})["foul"]["message"]


def test_a_failure_of_the_rules_is_not_the_students(play):
    with pytest.raises(RefereeError, match="without the bot's own code"):
        play("def choose_move(state):\n    return state.evaluate(0)\n", evaluation="{}[side]")


def test_a_timeout_advises_time_left_and_not_flushing(play):
    foul = play("import time\ndef choose_move(state):\n    time.sleep(9)\n", time="50ms")["foul"]
    assert (foul["rule"], "time_left()" in foul["message"]) == ("timeout", True)
    assert "bytes" not in foul["message"]


def test_the_turn_has_its_facts_and_the_time_runs_down(play):
    result = play(
        "import time\ndef choose_move(state, turn):\n    first = turn.time_left()\n"
        "    while turn.time_left():\n        time.sleep(0.001)\n"
        "    print(turn, 0.1 < first < 0.3)\n    return '2'\n",
        time="300ms",
    )
    assert result["foul"] is None
    assert "seats=1, moves=['1', '2'], last=['2'], options={}, seconds=0.3) True" in result["log"]


@pytest.mark.parametrize(
    ("value", "moves", "text"),
    [
        (numpy.int64(4), ["3", "4"], "4"),
        (4.0, ["3", "4"], "4"),
        ({"push": numpy.array([0.5])}, [], '{"push": [0.5]}'),
        (Enum("Way", ["up"]).up, ["up"], "up"),
        (range(1), ["range(0, 1)"], "range(0, 1)"),
    ],
)
def test_a_value_whose_meaning_is_plain_is_understood(value, moves, text):
    assert move_text(value, moves) == text


@pytest.mark.parametrize(
    ("value", "moves", "advice"),
    [
        ((0.5, "e2e4"), ["e2e4"], "There is a move inside it"),
        (numpy.int64(0), ["e2e4"], "return the move at that place"),
        (True, ["1"], "returned True, which is not a move"),
        ((move for move in "a"), ["a"], "without `async` or `yield`"),
        ({1, 2}, [], "written as JSON"),
    ],
)
def test_any_other_value_is_explained(value, moves, advice):
    with pytest.raises(NoMove, match=advice):
        move_text(value, moves)


def test_it_plays_squadron_and_repeats_from_the_seed(tmp_path):
    (bot := tmp_path / "bot.py").write_text(
        "import random\nturns = 0\ndef choose_move(state, turn):\n    global turns\n"
        "    turns += not state.has_drawn\n    assert turns == 1 or state.has_drawn or turn.last\n"
        "    return random.choice(turn.moves)\n"
    )
    options = "-o", "battles=1", "-o", "battle-turns=10", "-o", "exchange=true"
    arguments = "play", "squadron", bot, "builtin:random", "--seed", 4, *options
    result = referee_json(*arguments)
    assert [player["foul"] for player in result["players"]] == [None, None]
    assert result["turns"] > 2
    assert referee_json(*arguments) == result


def test_no_spelling_of_a_move_makes_a_bots_crash_ours(tmp_path):
    (bot := tmp_path / "bot.py").write_text(
        "import sys\ndef choose_move(state):\n"
        "    wire = sys._getframe(2).f_locals['self']._wire\n"
        """    wire.say(f'<TURN-GET-CARDS-FROM-STACK no="{1:05000}"/>')\n"""
        "    raise KeyError(wire.hear().tag)\n"
    )
    foul = play_match("squadron", [bot, "builtin:random"], seed=1)["players"][0]["foul"]
    assert "KeyError at bot.py, line 5: 'OKAY'" in foul["message"]


def test_a_list_is_a_move_where_moves_are_json(tmp_path):
    (bot := tmp_path / "bot.py").write_text(
        "def choose_move(state, turn):\n    return [turn.observation[1] / 2]\n"
    )
    result = referee_json("play", ROOT / "examples" / "pendulum" / "pendulum.py", bot, "--seed", 1)
    assert (result["players"][0]["foul"], result["turns"] > 10) == (None, True)


def test_the_case_of_its_foul_holds_and_a_mended_function_passes(tmp_path):
    (tmp_path / "bad.py").write_text("def choose_move(state):\n    pass\n")
    (tmp_path / "good.py").write_text(FIRST)
    referee("play", "othello", "bad.py", "builtin:random", cwd=tmp_path)
    referee("test", "referee-fouls", cwd=tmp_path)
    referee("test", "referee-fouls", "--player", "bad.py", cwd=tmp_path, status=1)
    referee("test", "referee-fouls", "--player", "good.py", cwd=tmp_path)


def test_it_runs_under_the_courses_interpreter(tmp_path):
    (tmp_path / "environment.yml").write_text(
        f"tools: {{python3: {json.dumps(sys._base_executable)}}}\ncall: agent:get_move\n"
    )
    (tmp_path / "agent.py").write_text(
        "import sys\nassert sys.prefix == sys.base_prefix\n"
        "def get_move(state):\n    return state.moves()[0]\n"
    )
    arguments = "othello", "agent.py", "builtin:random", "--environment", "environment.yml"
    result = referee_json("play", *arguments, cwd=tmp_path)
    assert [player["foul"] for player in result["players"]] == [None, None]

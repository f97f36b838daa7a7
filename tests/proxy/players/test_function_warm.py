"""Function bots in one match after another, where they start as forks of a warm process."""

import sys
import uuid
from pathlib import Path

import numpy
import pytest

from referee.admin.match.play import bot_seed, play_match
from referee.admin.match.settings import match_settings
from referee.engine.registry import find_game
from referee.proxy.intake import BotBuilder
from referee.proxy.intake.rules import with_rules
from referee.proxy.intake.rules.library import bots_library
from referee.proxy.intake.toolchains.environment import Environment
from referee.proxy.sandbox import choose_tier
from tests.launching import marked, usable
from tests.proxy.players.test_function import FIRST, GAME

pytestmark = pytest.mark.usefixtures("own_supervisors")  # So each first match is cold.

WITH_NUMPY = Environment(tools=(("python3", Path(sys.executable)),))
# Its first line of output says how it was started.
TELLS = "print('warm' if '--warm' in open('/proc/self/cmdline').read() else 'cold')\n"
NOTES = """
import builtins, os, subprocess, sys, time
import numpy, referee

places = {"builtins": builtins, "library": numpy, "rules": referee.load_game(), "driver": referee}
found = [name for name, place in places.items() if hasattr(place, "note")]
found += [name for name in (*os.listdir(os.environ["TMPDIR"]), *os.environ) if name == "note"]
try:
    found.append(os.waitpid(-1, os.WNOHANG))
except ChildProcessError:
    pass
print(found)

for place in places.values():
    place.note = os.environ["note"] = "mine"
open(os.path.join(os.environ["TMPDIR"], "note"), "w").close()
subprocess.Popen(["/bin/sh", "-c", "sleep 20; :", "MARK"], start_new_session=True, stderr=-3)
"""


@pytest.fixture
def build(tmp_path):
    def build(code, name="ada", environment=WITH_NUMPY, **others):
        files = {"bot.py": TELLS + FIRST + code, "bot.yml": "call: bot:choose_move"}
        for path, text in (files | others).items():
            (file := tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        return BotBuilder(choose_tier("auto"), environment).prepare_folder(tmp_path / name)

    return build


@pytest.fixture
def game(tmp_path):
    (tmp_path / "counting.py").write_text(GAME.format(evaluation=0))
    return find_game(str(tmp_path / "counting.py"))


def play(game, bot, seed=1, **settings):
    """How it started, the rest of its output, and its foul."""
    log = play_match(
        match_settings(game, 1, **{"sandbox": choose_tier("auto"), **settings}), [bot], seed
    )
    start, *lines = log.stderr[0].splitlines()
    foul = log.result.players[0].foul
    return start, lines, foul and foul._replace(message=foul.message.replace(start, ""))


def cold_and_warm(game, bot, **settings):
    cold, warm = play(game, bot, **settings), play(game, bot, **settings)
    assert (cold[0], warm[0]) == ("cold", "warm")
    assert cold[1:] == warm[1:]
    return warm[1:]


def preloaded(bot, game):
    warm = with_rules(bot, game).command.warm
    return warm and [name for name in warm.argv[6:-1] if not name.startswith("referee.")]


@pytest.mark.parametrize("tier", ["bwrap", "landlock", "none"])
def test_a_note_is_found_neither_in_the_next_match_nor_by_another_student(tier, build, game):
    code = NOTES.replace("MARK", mark := uuid.uuid4().hex)
    ada, bob = build(code), build(f"{code}# Bob's\n", "bob")
    played = []
    for bot in ada, ada, ada, bob:
        played.append(play(game, bot, sandbox=usable(tier)))
        assert not marked(mark)
    assert played == [("cold", ["[]"], None)] + [("warm", ["[]"], None)] * 3


DRAWS = "print(random.random(), numpy.random.rand(), numpy.random.default_rng().random())\n"


@pytest.mark.parametrize("imports", ["import numpy, random\n", "if 1: import numpy, random\n"])
def test_generators_follow_the_bots_seed_however_numpy_is_loaded(imports, build, game):
    bot = build(imports + DRAWS)
    (first,), _ = cold_and_warm(game, bot)
    assert float(first.split()[1]) == numpy.random.RandomState(bot_seed(1, 0)).rand()
    start, (second,), _ = play(game, bot, seed=2)
    assert start == "warm" and not set(first.split()) & set(second.split())


def test_what_scipy_draws_as_it_loads_changes_no_match(build, game):
    cold_and_warm(game, build(f"import numpy, random, scipy.stats\n{DRAWS}"))


def test_a_bot_sees_the_same_python_warm_and_cold(build, game):
    code = """
import atexit, multiprocessing, os, signal, sys, tempfile, threading, traceback
import numpy

def draw():
    return numpy.random.default_rng().random(), numpy.random.rand()

def depth(n=0):
    try: return depth(n + 1)
    except RecursionError: return n

if multiprocessing.current_process().name == "MainProcess":
    atexit.register(print, "at exit")
    print(hash("a"), list({"a", "b", "c"}), depth(), [f.name for f in traceback.extract_stack()])
    print(sys.argv, sys.orig_argv, sys.flags, sys.dont_write_bytecode, sys.executable, os.getcwd())
    print([path for path in sys.path if os.path.exists(path)], sorted(os.environ.items()))
    print(tempfile.gettempdir(), signal.getsignal(signal.SIGINT), threading.main_thread().name)
    numpy.ones((200, 200)) @ numpy.ones((200, 200))
    print(len(os.listdir("/proc/self/task")), sorted(os.listdir("/proc/self/fd")))
    reader, writer = os.pipe()
    for _ in range(2):
        worker = multiprocessing.Process(target=lambda: os.write(writer, b"%a %a " % draw()))
        worker.start(), worker.join()
    print(len(set(drawn := os.read(reader, 200).split())), drawn)
    (worker := multiprocessing.get_context("spawn").Process(target=print, args=["spawned"])).start()
    worker.join()
"""
    lines, foul = cold_and_warm(game, build(code), sandbox=usable("bwrap"))
    assert [line.split()[0] for line in lines[-3:]] == ["1", "4", "spawned"] and not foul


def test_a_crash_is_told_in_the_same_words(build, game):
    _, foul = cold_and_warm(game, build("import numpy\nnumpy.ones(2)[5]\n"))
    assert foul.rule == "crashed" and "IndexError at bot.py, line 5" in foul.message


def test_the_time_left_and_a_timeout_are_as_ever(build, game):
    thinks = "def choose_move(state, turn):\n    while turn.time_left(): pass\n    return '2'\n"
    careful, slow = (
        build(thinks),
        build(thinks.replace("while turn.time_left()", "for _ in range(10**9)"), "bob"),
    )
    play(game, build("", "cy"))
    assert play(game, careful, time="300ms") == ("warm", [], None)
    start, _, foul = play(game, slow, time="50ms")
    assert (start, foul.rule) == ("warm", "timeout")


@pytest.mark.parametrize(
    ("code", "file"),
    [
        ("import numpy as own\n", "numpy.py"),
        ("import sys\nsys.path.insert(0, 'lib')\nimport resource as own\n", "lib/resource.py"),
    ],
)
def test_a_students_own_module_wins(code, file, build, game):
    bot = build(f"{code}print(own.OWNER)\n", **{file: "OWNER = 'ada'"})
    assert [play(game, bot)[1:] for _ in range(2)] == [(["ada"], None)] * 2


@pytest.mark.parametrize(
    ("code", "files", "libraries"),
    [
        ("import os, numpy as np  # Arrays.\n", {}, ["numpy"]),
        ("from scipy import stats, io\n", {}, ["scipy", "scipy.stats"]),
        ("from chess import *\n", {}, ["chess"]),
        ("try:\n    import torch\nexcept ImportError:\n    pass\n", {}, ["torch"]),
        ("from parts.net import x\n", {"parts/net.py": "import numpy\nx = 1"}, ["numpy"]),
        ("", {"train.py": "import torch"}, []),
        ("def train():\n    import torch\n", {}, []),
        ('"""\nimport numpy\n"""\n', {}, []),
        ("import numpy.f2py.__main__, antigravity, lxml\n", {}, ["numpy"]),
        ("import os\nos.environ['OPENBLAS_CORETYPE'] = 'x'\nimport numpy\n", {}, []),
    ],
)
def test_only_listed_libraries_that_it_is_sure_to_import_are_loaded(code, files, libraries, build):
    assert preloaded(build(code, **files), find_game("othello")) == libraries


def test_only_a_built_in_game_that_no_deal_has_shaped_is_loaded(build, game):
    bot, plain, drawn = build(""), find_game("chess"), find_game("chess", {"max-plies": 7})

    def loads(game, drawn_from):
        argv = with_rules(bot, game, drawn_from.spec).command.warm.argv
        return any(word.endswith(("game.json", "counting.py")) for word in argv)

    assert [loads(plain, plain), loads(drawn, plain), loads(game, game)] == [True, False, False]


def test_a_file_that_the_library_loses_is_back_at_the_next_launch(tmp_path, monkeypatch):
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path))
    (bots_library(False) / "referee/engine/foul.py").unlink()
    assert (bots_library(False) / "referee/engine/foul.py").exists()


def test_nothing_of_a_students_is_run_as_the_warm_process(build, game):
    bot = build("")
    python, *rest = bot.command.argv
    folder = bot.command.folder
    changes = [
        {"argv": (str(folder / "python3"), *rest)},
        {"argv": (python, "./python3", *rest)},
        {"argv": ("/bin/sh", *rest)},
        {"env": (("PYTHONPATH", "."),)},
        {"env": (("PYTHONPATH", str(folder)),)},
        {"env": (("PYTHONHOME", "{scratch}"),)},
    ]
    for change in changes:
        assert preloaded(bot._replace(command=bot.command._replace(**change)), game) is None


def test_a_library_that_is_replaced_is_loaded_again(build, game, tmp_path):
    (library := tmp_path / "course" / "networkx").mkdir(parents=True)
    (library / "__init__.py").write_text("VERSION = 1")
    bot = build("import networkx\nprint(networkx.VERSION)\n", environment=Environment())
    env, readable = (*bot.command.env, ("PYTHONPATH", str(library.parent))), bot.command.readable
    bot = bot._replace(command=bot.command._replace(env=env, readable=(*readable, library.parent)))
    assert cold_and_warm(game, bot) == (["1"], None)
    (library / "new.py").write_text("VERSION = 22")
    (library / "new.py").replace(library / "__init__.py")
    assert [play(game, bot)[:2] for _ in range(2)] == [("cold", ["22"]), ("warm", ["22"])]


@pytest.mark.parametrize("name", ["squadron", "chess/duck", "openspiel/kuhn_poker"])
def test_built_in_games_start_warm_and_give_the_same_match(name, build):
    code = "import random\nmove = lambda state, turn: random.choice(turn.moves)\n"
    bot = build(code, environment=Environment(), **{"bot.yml": "call: bot:move"})
    game = find_game(name, {"max-plies": 20} if "chess" in name else {})
    cold, warm = (
        play_match(match_settings(game, 2, sandbox=choose_tier("auto")), [bot, bot], 1)
        for _ in range(2)
    )
    starts = [log.stderr[seat] for log in (cold, warm) for seat in (0, 1)]
    moves = [[answer.said for answer in log.answers] for log in (cold, warm)]
    assert starts == ["cold\n"] * 2 + ["warm\n"] * 2
    assert not warm.cases and moves[0] == moves[1]

"""Warm processes load the libraries of the course's `requirements`, if they are fit for it."""

import os
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from referee.admin.match import play as playing
from referee.admin.match.settings import match_settings
from referee.engine.registry import find_game
from referee.proxy.intake import cache
from referee.proxy.intake.rules import warm_libraries, with_rules
from referee.proxy.intake.toolchains.environment import Environment
from referee.proxy.sandbox import choose_tier, run
from tests.proxy.players.test_function_warm import build, cold_and_warm, game, play

__all__ = ["build", "game"]

pytestmark = pytest.mark.usefixtures("own_supervisors")

QUIETLY = "try:\n    {}\nexcept BaseException:\n    pass\n"
UNFIT = {
    "raises": "raise ValueError",
    "prints": "print('hello')",
    "has_a_thread": "import _thread, time; _thread.start_new_thread(time.sleep, (9,))",
    "keeps_a_file": "kept = open(__file__)",
    "draws": "import random; random.random()",
    "seeds": "import random; random.seed(0)",
    "shuffles": "import random; DECK = random.Random().sample(range(52), 52)",
    "seeds_by_time": "import random, time; rng = random.Random(time.time())",
    "seeds_anew": "import random; r = random.Random(1); r.seed(); KEY = r.random(); del r",
    "has_a_key": "import os; KEY = os.urandom(8)",
    "has_a_token": "import secrets; KEY = secrets.randbits(8)",
    "numpy_draws": "import numpy; numpy.random.rand()",
    "numpy_seeds": "import numpy; numpy.random.seed(0)",
    "numpy_takes": "import numpy; KEY = numpy.random.default_rng().random()",
    "numpy_holds": "import numpy, time; rng = numpy.random.default_rng(time.time_ns())",
    "reads_the_seed": "import os; SEED = os.environ.get('REFEREE_BOT_SEED')",
    "keeps_home": "import os; CACHE = os.path.expanduser('~/cache')",
    "keeps_its_place": "import os; HERE = os.getcwd()",
    "sets_a_variable": "import os; os.environ['OMP_NUM_THREADS'] = '2'",
    "has_arguments": "import sys; LEVEL = sys.argv[1:]",
    "reads": QUIETLY.format("ANSWERS = open('PLACE/answers').read()"),
    "searches": "import os; HAS_ANSWERS = os.path.exists('PLACE/answers')",
    "writes": QUIETLY.format("open('PLACE/written', 'w').close()"),
    "starts": "import os; os.system(':')",
}
SCRIPTS = ["kit.__main__", "kit.tests", "kit.tests.data", "kit.cli", "kit.mark", "setup"]
KIT = {
    "kit/__init__.py": "from kit import loaded\ndef hidden(): pass",
    "kit/arrays.py": "import secrets, multiprocessing, logging, uuid, numpy.random",
    "kit/endless.py": "import time; time.sleep(30)",
    "kit/dice.py": "from random import Random\nroll = Random().random",
    "kit/tuned.py": "import os\nTUNED = os.path.exists('tuning')\n"
    + QUIETLY.format("import knobs"),
    **dict.fromkeys(
        ["kit/loaded.py", "kit/hidden.py", "kit/deep/__init__.py", "kit/deep/er.py"], ""
    ),
    **dict.fromkeys(["kit/__main__.py", "kit/tests/__init__.py", "kit/tests/data.py"], ""),
    **dict.fromkeys(["kit/cli.py", "kit/mark.py", "setup.py"], ""),
    **{f"{name}.py": code for name, code in UNFIT.items()},
    "kit-1.dist-info/entry_points.txt": "[console_scripts]\nmark = kit.mark:main\n",
}
# Before any import of the bot's.
LOADED = "import sys\nprint(sorted(name for name in sys.modules if 'kit' in name))\n"


def write_wheel(folder, name, files, more=""):
    files = files | {
        f"{name}-1.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n{more}",
        f"{name}-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
    }
    files[f"{name}-1.dist-info/RECORD"] = "".join(f"{path},,\n" for path in files)
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text.replace("PLACE", str(folder)))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write_wheel(folder, "kit", KIT, "Requires-Dist: needed\n")
    write_wheel(folder, "needed", {"needed.py": ""})
    (folder / "requirements.txt").write_text("--no-index\n--find-links .\nkit\n")
    return Environment(folder / "requirements.txt", tools=(("python3", Path(sys.executable)),))


@pytest.fixture
def extras(build, game, course):
    def extras(code, name="ada", **files):
        return list(with_rules(build(code, name, course, **files), game).command.warm.extras)

    return extras


@pytest.mark.parametrize(
    ("code", "files", "loaded"),
    [
        ("import kit", {}, ["kit"]),
        ("from kit.deep.er import x", {}, ["kit", "kit.deep", "kit.deep.er"]),
        ("from kit import dice, loaded, hidden, absent", {}, ["kit", "kit.dice"]),
        ("import kit.arrays", {}, ["kit", "kit.arrays"]),
        ("import needed, pip, antigravity, lxml", {}, []),
        (f"import {', '.join(SCRIPTS)}", {}, ["kit"]),
        ("def later():\n    import kit", {}, []),
        ("import kit", {"kit.py": ""}, []),
        ("import kit.tuned", {}, ["kit", "kit.tuned"]),
        ("import kit.tuned", {"tuning": ""}, ["kit"]),
        ("import kit.tuned", {"knobs.py": ""}, ["kit"]),
    ],
)
def test_a_bot_only_chooses_among_the_libraries_of_the_course(code, files, loaded, extras):
    assert extras(code, **files) == loaded


@pytest.mark.parametrize("name", UNFIT)
def test_an_unfit_library_is_left_out_and_no_other(name, extras, course):
    assert extras(f"import kit, {name}") == ["kit"]
    assert not (course.requirements.parent / "written").exists()


def test_a_bot_starts_warm_and_imports_an_unfit_library_itself(build, game, course):
    bot = build(f"{LOADED}import kit, prints\n", environment=course)
    assert [play(game, bot) for _ in range(2)] == [
        ("cold", ["[]", "hello"], None),
        ("warm", ["['kit', 'kit.loaded']", "hello"], None),
    ]


@pytest.fixture
def vettings(monkeypatch, tmp_path):
    """The modules that are vetted from now on, with their outcomes kept in `tmp_path`."""
    vetted, usual = [], run.run_confined

    def run_confined(command, *others):
        vetted.extend(command.argv[-1:] if "--vet" in command.argv else ())
        return usual(command, *others)

    monkeypatch.setattr(run, "run_confined", run_confined)
    monkeypatch.setattr(warm_libraries, "_vetted", warm_libraries._vetted.__wrapped__)
    monkeypatch.setattr(
        warm_libraries, "cached", lambda kind, *others: cache.cached(tmp_path / kind, *others)
    )
    return vetted


def test_a_library_is_vetted_once_for_all_bots_and_all_runs(extras, vettings, monkeypatch):
    assert extras("import kit, prints") == ["kit"]
    monkeypatch.setattr(warm_libraries, "_SECONDS", 1)
    for name in "bob", "cy":
        assert extras("import prints, kit.endless", name) == ["kit"]
    assert vettings == ["kit", "prints", "kit.endless"]


def test_a_vetting_that_could_not_start_is_not_kept(extras, vettings, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(warm_libraries, "VET", "--unknown")
        assert extras("import kit") == []
    assert extras("import kit") == ["kit"]


def test_a_damaged_vetting_is_made_again(extras, vettings, tmp_path):
    assert extras("import kit") == ["kit"]
    for pattern in "*/*/report.json", "*/done.json":
        (file,) = (tmp_path / "vettings").glob(pattern)
        file.write_text("{}")
        assert extras("import kit") == ["kit"]
    assert vettings == ["kit"] * 3


def test_a_change_to_the_courses_python_has_it_vetted_again(
    build, game, course, vettings, tmp_path
):
    venv.create(tmp_path / "venv", symlinks=True)
    course = course._replace(tools=(("python3", tmp_path / "venv/bin/python3"),))
    bot = build("import kit.tuned", environment=course)
    assert with_rules(bot, game).command.warm.extras == ("kit", "kit.tuned")
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    (site / "knobs.py").write_text(UNFIT["seeds"])
    assert with_rules(bot, game).command.warm.extras == ("kit",)


def test_no_bot_runs_while_a_library_is_vetted(build, course, vettings, monkeypatch):
    """Or that time would be added to its `startup`."""
    usual = playing.launch
    monkeypatch.setattr(playing, "launch", lambda *a, **k: vettings.append("bot") or usual(*a, **k))
    bots = build("", environment=course), build("import kit", "bob", course)
    game = find_game("dilemma", {"rounds": 1})
    playing.play_match(match_settings(game, 2, sandbox=choose_tier("auto")), bots, 1)
    assert vettings[:3] == ["kit", "bot", "bot"]


def test_libraries_on_another_path_are_not_offered(build, course, tmp_path):
    packages = dict(build("", environment=course).command.env)["PYTHONPATH"]
    os.symlink(packages, other := tmp_path / "other")
    assert "kit" in warm_libraries._offered(packages) and not warm_libraries._offered(str(other))


def test_a_librarys_unseeded_generator_differs_in_every_fork(build, game, course):
    bot = build(f"{LOADED}from kit.dice import roll\nprint(roll())\n", environment=course)
    _, *warm = (play(game, bot)[1] for _ in range(4))
    assert all("kit.dice" in loaded for loaded, _ in warm)
    assert len({rolled for _, rolled in warm}) == 3


def test_a_seeded_match_is_the_same_warm_and_cold(build, game, course):
    code = "import kit.dice, random, numpy\nprint(random.random(), numpy.random.rand())\n"
    cold_and_warm(game, build(code, environment=course))

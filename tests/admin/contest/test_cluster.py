import json
import os
import shutil
import socket
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

from referee import read_matches
from tests.admin.contest.conftest import write_dice
from tests.launching import eventually, marked
from tests.reusing import engine, reports
from tests.support import REFEREE, ROOT, referee, referee_json

pytestmark = pytest.mark.skipif(not find_spec("distributed"), reason="Dask is not installed")

DASK = str(Path(REFEREE).with_name("dask"))
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
# By default, Dask watches itself a hundred times a second, and loads web pages about itself.
CALM = {
    "DASK_DISTRIBUTED__SCHEDULER__HTTP__ROUTES": "[]",
    "DASK_DISTRIBUTED__WORKER__HTTP__ROUTES": "[]",
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "500ms",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__WORKER__MEMORY__MONITOR_INTERVAL": "10s",
}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Of a scheduler, to which each test brings its own workers."""
    card = tmp_path_factory.mktemp("dask") / "scheduler.json"
    command = [DASK, "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", card]
    with subprocess.Popen(command, env=os.environ | CALM, **QUIET) as scheduler:
        try:
            assert eventually(lambda: card.exists() and card.read_text().rstrip()[-1:] == "}", 120)
            yield json.loads(card.read_text())["address"]
        finally:
            scheduler.kill()


def start_worker(site, address, name):
    home = site.folder / name
    home.mkdir()
    own = {"cwd": home, "env": os.environ | CALM | {"REFEREE_CACHE": str(home / "cache")}}
    flags = "--no-nanny", "--nthreads", 1, "--local-directory", home
    return site.start("worker", address, *LOOPBACK, *flags, program=DASK, **own, **QUIET)


def test_a_lost_worker_loses_and_doubles_nothing(site, address):
    site.pushers(ada=3, bob=2, cy=1)
    (site.folder / "bots" / "empty").mkdir()
    site.write_chess(rounds=3, sandbox="auto" if shutil.which("bwrap") else "none")
    doomed, survivor = (start_worker(site, address, name) for name in ("one", "two"))
    local = site.run(site.folder / "local")

    cache = site.folder / "coordinator"
    arguments = "run", site.file, "--out", site.out, "--cluster", address, "--json"
    run = site.start(*arguments, env=os.environ | {"REFEREE_CACHE": str(cache)})
    site.wait_for(lambda: site.stored() and any((site.folder / "one").rglob("run.sh")), run)
    shutil.rmtree(site.folder / "bots")  # Workers must need none of the coordinator's files.
    cache.rename(site.folder / "moved")
    doomed.kill()
    assert site.stored() < local["matches"]
    output, errors = run.communicate()
    assert run.returncode == 0, errors
    assert json.loads(output) == local
    assert site.matches() == site.matches(site.folder / "local")
    assert len(list((site.folder / "two").rglob("referee-" + "?" * 64))) == 3
    survivor.terminate()
    survivor.wait()


RUBRIC = """
game: four.py
checks:
  - {name: Clean, kind: clean-play, points: 4, matches: 2, against: staff}
  - {name: Cases, kind: player-cases, points: 2, cases: class/ada/tests, hidden: true}
  - {name: Suite, kind: test-suite, points: 4}
"""
FOURTH_COLUMN = """echo '<REGISTER name="bot"/><TRUE/>'
while read -r line; do case $line in '<TURN'*) echo '<MOVE text="4"/>' ;; esac; done
"""


def test_grading_compare_and_balance_give_on_a_cluster_what_they_give_here(site, address):
    files = {
        "four.py": (ROOT / "examples/connect_four.py").read_text(),
        "rubric.yml": RUBRIC,
        "sizes/four.py": "import referee\nSIZES = referee.DataFile('grid.txt')",
        "sizes/grid.txt": "7 6",
        "staff/run.sh": FOURTH_COLUMN,
        "class/ada/bot.py": "def choose_move(state):\n    return state.after('3') and 3\n",
        "class/ada/tests/a.xml": '<CONTRACT game="connect-four"><MOVE text="x"/></CONTRACT>',
        "class/bob/run.sh": FOURTH_COLUMN.replace('"4"', '"x"'),
    }
    files["four.py"] += "\nfrom sizes.four import SIZES\nassert SIZES.path.stat().st_size == 3\n"
    for name, text in files.items():
        (site.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (site.folder / name).write_text(text)
    start_worker(site, address, "worker")
    common = "--seed", 1, "--sandbox", "auto" if shutil.which("bwrap") else "none", "-j", 1

    def here_and_there(*arguments, here=(), there=()):
        local = referee_json(*arguments, *common, *here, cwd=site.folder)
        flags = *common, *there, "--cluster", address
        assert referee_json(*arguments, *flags, cwd=site.folder) == local
        return local

    grades = here_and_there(
        "grade", "rubric.yml", "class", here=("--out", "a"), there=("--out", "b")
    )
    ada, bob = (student["total"] for student in grades["grades"])
    assert ada > 6 and bob == 0
    assert len(list((site.folder / "worker").rglob("referee-" + "?" * 64))) == 4  # With the game.
    compared = here_and_there("compare", "four.py", "staff", "class/bob", "--max-matches", 2)
    assert compared["wins"] == 2
    balance = here_and_there("balance", "four.py", "--bot", "builtin:random", "--matches", 2)
    assert balance["sets"][0]["matches"] == 2
    broken = files["four.py"].replace(
        "def play(self, move: str) -> None:", "def play(self, move):\n        1 / 0"
    )
    (site.folder / "four.py").write_text(broken)
    flags = *common, "--cluster", address, "--max-matches", 2
    failed = referee("compare", "four.py", "staff", "staff", *flags, status=3, cwd=site.folder)
    assert f"division by zero, at {site.folder / 'four.py'}:" in failed.stderr


def test_a_worker_keeps_engines_and_ends_them_after_the_run(site, address):
    mark = f"mark{os.urandom(6).hex()}"
    site.write_chess(players={name: engine(mark) for name in ("ada", "bob")}, rounds=2)
    worker = start_worker(site, address, "worker")
    site.run(cluster=address)
    logs = b"".join(match["log"] for match in read_matches(site.out, logs=True))
    assert max(each.match for each in reports(logs.decode())) > 1
    assert eventually(lambda: not marked(mark), 60) and worker.poll() is None


def test_a_bad_address_is_the_users_mistake(site):
    site.write()
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"pigeon://127.0.0.1:{ours.getsockname()[1]}"
        assert "no Dask scheduler answers" in site.refusal(cluster=address)


def test_a_solo_contest_gives_the_same_scores_on_a_cluster(site, address):
    write_dice(site, {"ada": 1, "bob": 7}, rounds=2)
    start_worker(site, address, "one")
    assert site.run(cluster=address) == site.run(site.folder / "local")

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import REFEREE

pytest.importorskip("distributed")

DASK = str(Path(REFEREE).with_name("dask"))
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def start_worker(site, address, name):
    home = site.folder / name
    home.mkdir()
    own = {"cwd": home, "env": os.environ | {"REFEREE_CACHE": str(home / "cache")}}
    flags = "--no-nanny", "--nthreads", 1, "--local-directory", home
    return site.start("worker", address, *LOOPBACK, *flags, program=DASK, **own, **QUIET)


def test_a_lost_worker_loses_and_doubles_nothing(site):
    site.pushers(ada=4, bob=3, cy=2)
    (site.folder / "bots" / "empty").mkdir()
    site.write_chess(rounds=8, sandbox="auto" if shutil.which("bwrap") else "none")
    card = site.folder / "scheduler.json"
    flags = "--port", 0, "--scheduler-file", card
    scheduler = site.start("scheduler", *LOOPBACK, *flags, program=DASK, **QUIET)
    site.wait_for(lambda: card.exists() and card.read_text().rstrip().endswith("}"), scheduler)
    address = json.loads(card.read_text())["address"]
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


def test_a_bad_address_is_the_users_mistake(site):
    site.write()
    assert "no Dask scheduler answers" in site.refusal(cluster="pigeon://127.0.0.1:1")

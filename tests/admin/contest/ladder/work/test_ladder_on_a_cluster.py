import json
import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tests.admin.contest.test_cluster import CALM, DASK, LOOPBACK, QUIET
from tests.launching import eventually

pytest.importorskip("distributed")


def start_cluster(processes, home, port=0):
    def start(*arguments):
        env = os.environ | CALM | {"REFEREE_CACHE": str(home / "cache")}
        process = subprocess.Popen([DASK, *map(str, arguments), *LOOPBACK], env=env, **QUIET)
        processes.enter_context(process)
        processes.callback(process.kill)

    home.mkdir()
    card = home / "scheduler.json"
    start("scheduler", "--port", port, "--scheduler-file", card)
    start(
        "worker", "--scheduler-file", card, "--no-nanny", "--nthreads", 1, "--local-directory", home
    )
    assert eventually(lambda: card.exists() and card.read_text().rstrip()[-1:] == "}", 120)
    return json.loads(card.read_text())["address"]


def test_it_plays_on_a_cluster_that_is_pruned_lost_and_started_again(course):
    with ExitStack() as processes:
        address = start_cluster(processes, first := course.folder / "first")
        course.open().start(jobs=None, cluster=address)
        course.upload("Ann", 1)
        assert course.rest()["Ann"].played == 10
        assert list((first / "cache").rglob("run.sh"))
        shutil.rmtree(first / "cache")
        course.upload("Bo", 2)
        assert course.rest()["Bo"].wins == 10

        processes.close()
        version = course.upload("Ann", 3)
        start_cluster(processes, course.folder / "second", address.rpartition(":")[2])
        assert course.verdict(version).state == "accepted"
        table = course.rest()
        course.stop()
    assert [(row.name, row.wins, row.fouls) for row in table.values()] == [
        ("Ann", 10, 0),
        ("Bo", 10, 0),
    ]

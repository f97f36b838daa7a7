import os
import signal
import subprocess
import sys
import time
from itertools import count, islice
from pathlib import Path

import psutil
import pytest

from referee.admin.progress import Progress
from referee.admin.series.pools.local import local_pool
from referee.cli.output.progress import progress_line, terminal
from referee.engine.files.errors import InputError

JOBS = """
import os, pathlib, time
from referee.engine.files.errors import InputError

def square(number):
    print("a game that prints")
    return number * number

def fail(job):
    tally, failures, die = job
    with open(tally, "a") as file:
        file.write("x")
    if os.path.getsize(tally) <= failures:
        os._exit(9) if die else 1 / 0
    return "fine"

def die_or_outlast(job):
    tally, die = job
    if die:
        fail((tally, 9, True))
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline and not (tally.exists() and tally.read_text() == "xxx"):
        time.sleep(0.01)
    return "fine"

def refuse(job):
    raise InputError("no such thing", "file", 3)

def linger(path):
    try:
        pathlib.Path(path + ".new").write_text(str(os.getpid()))
        os.rename(path + ".new", path)
        time.sleep(60)
    finally:
        pathlib.Path(path + ".tidied").touch()
"""
SCRIPT_WITHOUT_A_MAIN_GUARD = """
import pool_jobs
from referee.admin.series.pools.local import local_pool
print("started", flush=True)
with local_pool(2) as pool:
    list(pool.run(pool_jobs.linger, ["a", "b"]))
"""


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    (tmp_path / "pool_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    return __import__("pool_jobs")


@pytest.mark.parametrize("size", [1, 2])
def test_jobs_are_read_lazily_and_each_is_done_once(jobs, size):
    source = count()
    with local_pool(size) as pool:
        done = list(islice(pool.run(jobs.square, source), 50))
    assert len({d.job for d in done}) == 50
    assert all(d.value == d.job**2 and d.error is None for d in done)
    assert next(source) == 50 + size


@pytest.mark.parametrize(("size", "die"), [(1, False), (2, False), (2, True)])
def test_a_failed_job_is_retried_twice(jobs, tmp_path, size, die):
    work = [(tmp_path / "twice", 2, die), (tmp_path / "always", 9, die)]
    with local_pool(size) as pool:
        done = {d.job[0].name: d for d in pool.run(jobs.fail, work)}
    assert (done["twice"].value, done["twice"].error) == ("fine", None)
    assert done["always"].value is None
    assert ("worker died (status 9)" if die else "ZeroDivisionError") in done["always"].error
    assert (tmp_path / "always").read_text() == "xxx"


def test_a_worker_that_dies_fails_no_other_job(jobs, tmp_path):
    with local_pool(2) as pool:
        work = [(tmp_path / "deaths", False), (tmp_path / "deaths", True)]
        values = {d.job[1]: d.value for d in pool.run(jobs.die_or_outlast, work)}
    assert values == {False: "fine", True: None}


def test_unusable_input_is_raised(jobs):
    with local_pool(2) as pool, pytest.raises(InputError, match="file:3: error: no such thing"):
        list(pool.run(jobs.refuse, [1]))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_workers_tidy_up_and_end_with_the_coordinator(jobs, tmp_path, ending):
    (tmp_path / "script.py").write_text(SCRIPT_WITHOUT_A_MAIN_GUARD)
    script = subprocess.Popen(
        [sys.executable, "script.py"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not ((tmp_path / "a").exists() and (tmp_path / "b").exists()):
        assert script.poll() is None
        time.sleep(0.02)
    workers = [psutil.Process(int(Path(tmp_path, name).read_text())) for name in "ab"]
    (os.killpg if ending == signal.SIGINT else os.kill)(script.pid, ending)  # As Ctrl-C, or kill.
    assert script.communicate()[0] == b"started\n"
    deadline = time.monotonic() + 20
    while any(map(_alive, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert (tmp_path / "a.tidied").exists() and (tmp_path / "b.tidied").exists()


def _alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_progress_is_plain_lines_off_a_terminal(capsys):
    with Progress(terminal(), 2000, done=1000) as progress:
        for match in range(500):
            progress.advance(fouls=match < 3)
        assert progress_line(progress).startswith("1,500 of 2,000 matches, 3 fouls, about ")
    assert capsys.readouterr().err.startswith("1,500 of 2,000 matches, 3 fouls; took ")

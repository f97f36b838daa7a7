import multiprocessing
import os
import random
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from referee import run_contest
from referee.admin.contest.setup import Contest
from referee.admin.contest.store.results import Results
from referee.engine.files.errors import InputError
from tests.support import REFEREE, referee

FIELD = {"ada": 3, "bob": 2, "cy": 2, "di": 1, "ed": 1, "flo": 0}


def stored_rows(site):
    with closing(sqlite3.connect(site.out / "results.db")) as database:
        return set(database.execute("SELECT id, finished, result FROM matches"))


def test_kill_9_at_20_random_moments_loses_and_doubles_nothing(site):
    site.pushers(**FIELD)
    site.write_chess(format="adaptive", budget=120)
    unbroken = site.run(site.folder / "unbroken")
    chance, kept = random.Random(4), set()
    forks = multiprocessing.get_context("fork")  # The unbroken run has loaded all that it needs.
    for kill in range(20):
        before = site.stored()
        jobs = {"jobs": 2 if kill in (7, 15, 19) else 1}
        run = forks.Process(target=run_contest, args=(site.file, site.out), kwargs=jobs)
        run.start()
        if kill % 5 == 0:  # While it opens the store.
            while run.is_alive() and not (site.out / ".lock").exists():
                time.sleep(0.001)
        else:
            while run.is_alive() and site.stored() == before:
                time.sleep(0.015)
        time.sleep(chance.uniform(0, 0.03) if kill else 0)
        run.kill()
        run.join()
        assert run.exitcode == -signal.SIGKILL
        if site.stored():
            assert kept <= (kept := stored_rows(site))
    assert 16 <= len(kept) < 120
    assert site.run() == unbroken
    assert site.matches() == site.matches(site.folder / "unbroken")
    assert kept <= stored_rows(site) and len(stored_rows(site)) == 120


def test_while_it_runs_it_is_read_but_not_shared_and_ctrl_c_ends_it_cleanly(site):
    gate = site.folder / "gate"
    site.pushers(ada=1, bob=2)
    script = (site.folder / "bots" / "ada" / "run.sh").read_text()
    # The first match goes through. The second, the same deal's other rotation, is held up.
    site.script("ada", f"mkdir {gate} || {{ [ -e {gate}/open ] || sleep 50; }}\n{script}")
    site.write_chess(seed=None)
    arguments = "run", site.file, "--out", site.out, "-j", 1
    run = site.start(*arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    site.wait_for(site.stored, run)
    assert "in use by another run" in referee(*arguments, status=2).stderr
    assert "1 of 2 matches (running)" in referee("standings", site.out).stdout
    with Results(site.out) as results, pytest.raises(InputError, match="matches still to be"):
        results.log(1)
    assert site.matches() == []
    run.send_signal(signal.SIGINT)
    errors = run.communicate()[1]
    assert run.returncode == 130 and "the same command resumes" in errors
    assert "Traceback" not in errors
    (gate / "open").touch()
    assert site.run()["fouls"] == 0
    first, second = site.matches()
    assert first["seed"] == second["seed"] > 2**64


def test_a_store_that_cannot_grow_stops_the_run_and_loses_nothing(site):
    site.pushers(ada=2, bob=1)
    site.write_chess(rounds=10)

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    stopped = referee(
        "run", site.file, "--out", site.out, "-j", 1, status=3, preexec_fn=little_room
    )
    assert "free some disk space" in stopped.stderr and 0 < site.stored() < 20
    assert site.run() == site.run(site.folder / "unbroken")


def test_a_disk_that_is_really_full_loses_nothing(site):
    site.pushers(ada=2, bob=1)
    site.write_chess(rounds=10)
    (site.folder / "disk").mkdir()

    def on_a_small_disk(script):
        script = f"mount -t tmpfs -o size=500k none disk && {script}"
        command = ["sh", "-c", 'unshare -rm sh -c "$0" "$1"', script, REFEREE]
        return subprocess.run(command, cwd=site.folder, capture_output=True, text=True)

    if on_a_small_disk("true").returncode:
        pytest.skip("this machine allows no mount namespace")
    done = on_a_small_disk('"$0" run contest.yml --out disk/out -j 1; echo $?; cp -r disk/out out')
    assert done.stdout == "3\n" and "disk is full. Nothing stored is lost" in done.stderr
    kept = stored_rows(site)
    assert f"\n{len(kept)} of 20 matches" in done.stderr
    assert site.run() == site.run(site.folder / "unbroken")
    assert kept < stored_rows(site)


def test_rounds_entrants_and_resubmissions_play_only_what_is_needed(site):
    site.pushers(ada=2, bob=1, cy=0)
    kept = set()
    for rounds, change, counted, stored in [
        (1, {}, 6, 6),
        (2, {}, 12, 12),
        (2, {"di": 3}, 24, 24),
        (2, {"cy": 4}, 24, 36),
        (2, {"cy": 4}, 24, 36),
    ]:
        site.pushers(**change)
        site.write_chess(rounds=rounds)
        summary = site.run()
        assert kept <= (kept := stored_rows(site))
        assert (summary["matches"], len(kept)) == (counted, stored)
    assert [row["name"] for row in summary["standings"]] == ["cy", "di", "ada", "bob"]
    with Results(site.out) as results:
        everything = list(results.matches(superseded=True))
        assert all(results.log(match.id) for match in everything)
    assert len({match.result.seed for match in everything}) == 18


@pytest.mark.parametrize(
    ("keys", "difference"),
    [
        ({"time": "1s"}, "time: was 30s, is now 1s"),
        ({"options": {"battles": 2, "battle-turns": 30}}, "options: battles: was 1, is now 2"),
        ({"seed": 2}, "seed: differs"),
        ({"seed": None}, "seed: differs"),
        ({"format": "swiss"}, "format: was round-robin, is now swiss"),
        ({"rounds": 1}, "rounds: was 2, is now 1"),
        ({"players": {"ada": "bots/ada", "cy": "bots/bob"}}, "players: 'bob' is gone"),
    ],
)
def test_any_other_change_is_refused_with_the_difference(site, keys, difference):
    site.script("ada", "exit 1")
    site.script("bob", "exit 2")
    usual = {"players": "bots", "sandbox": "none", "rounds": 2}
    site.write(**usual)
    before = site.run()
    site.write(**usual | keys)
    assert difference in site.refusal()
    site.write(**usual | {"time": "30000ms", "memory": "0.5G"})
    assert site.run() == before


def test_a_knockout_takes_no_late_changes(site):
    site.pushers(ada=2, bob=1)
    site.write_chess(format="knockout")
    site.run()
    site.pushers(bob=3, cy=1)
    site.write_chess(format="knockout", rounds=2)
    refusal = site.refusal()
    assert all(
        part in refusal for part in ("'bob' has changed", "'cy' is new", "cannot add rounds")
    )
    assert os.stat(site.out / "results.db").st_mode & 0o077 == 0


def test_keys_and_options_that_a_later_referee_adds_are_no_change(site, monkeypatch):
    site.pushers(ada=1, bob=2)
    site.write_chess(rounds=1)
    site.run()
    described = Contest.description

    def with_more(contest):
        known = described(contest)
        return known | {"later": "yes", "options": known["options"] | {"later": 1}}

    monkeypatch.setattr(Contest, "description", with_more)
    site.write_chess(rounds=2)
    assert site.run()["matches"] == 4

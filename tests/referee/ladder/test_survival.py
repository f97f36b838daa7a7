"""The real command, killed at random moments and on a full disk."""

import os
import random
import resource
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from threading import Event
from urllib.request import HTTPCookieProcessor

from referee.admin.contest.ladder.ranking.evidence import FEWEST_MATCHES
from referee.admin.contest.ladder.store import LadderStore
from tests.referee.ladder.support import (
    BROKEN,
    GOOD,
    Server,
    api,
    fetch,
    identity,
    needs_sandbox,
    program_of,
    still_running,
    until,
    write_ladder,
)
from tests.support import referee, referee_json

pytestmark = needs_sandbox

KILLS = 20
UPLOADS = 15  # These kills follow an upload, during trials. The rest come among ranked matches.
TEAMS = "red", "blue", "green"
SHORT_GAME = {"game": "dilemma", "options": {"rounds": 3}, "rank_by": "wins", "references": {}}
SLOW_TO_START = f"import os\nos.system('sleep 1')\n{GOOD}"


def upload_until_stored(link, code, key, given_up):
    """As `referee submit` does. Returns the version."""
    while True:
        try:
            status, answer = api(link, f"uploads?name=bot.py&key={key}", code)
        except (OSError, HTTPException, ValueError):
            assert not given_up.wait(0.02)
            continue
        assert status == 202, answer
        return answer["version"]


def has_caught_up(server):
    """Every upload has its verdict, and every active version its ranked matches."""
    played = """SELECT count(*) FROM appearances
        WHERE version = teams.active AND purpose = 'ranked'"""
    behind = f"teams WHERE active AND ({played}) < {FEWEST_MATCHES}"
    return not server.count("versions WHERE state = 'waiting'") and not server.count(behind)


def wait_for_one_more(server, table):
    before = server.count(table)
    until(lambda: server.count(table) > before or has_caught_up(server))


def test_twenty_kills_lose_nothing_double_nothing_and_leave_nothing_behind(tmp_path):
    write_ladder(tmp_path, TEAMS, **SHORT_GAME)
    chance, sent, processes, seen = random.Random(18), {}, [], []
    given_up, server = Event(), Server(tmp_path, "ladder.yml", "--jobs", "2")
    with server, ThreadPoolExecutor(KILLS) as students:
        try:
            for kill in range(KILLS):
                server.start()
                if kill >= UPLOADS:
                    wait_for_one_more(server, "ladder_deals WHERE purpose = 'ranked'")
                else:
                    if kill % 4 == 3:
                        wait_for_one_more(server, "matches")
                    team, works = chance.choice(TEAMS), kill % 5 != 4
                    code = f"{GOOD if works else BROKEN}# {chance.randbytes(200_000).hex()}\n"
                    job = server.links[f"{team} one"], code.encode(), kill, given_up
                    sent[students.submit(upload_until_stored, *job)] = team, code.encode(), works
                processes += map(identity, server.descendants())
                time.sleep(chance.random() ** 3 * 0.3)  # A third of them within 10 ms.
                processes += map(identity, server.descendants())
                server.kill()
                seen += server.rows("SELECT id, finished, result FROM matches")
            until(lambda: not still_running(processes))
            server.start()
            stored = {upload: upload.result(120) for upload in sent}
        finally:
            given_up.set()
        until(lambda: has_caught_up(server))
    assert server.process.returncode == 0 and "Traceback" not in server.said()
    assert seen and len(set(processes)) > KILLS

    with LadderStore(server.out) as store:
        for upload, (team, code, works) in sent.items():
            version = store.uploads.find(store.teams.named(team).id, stored[upload])
            assert store.uploads.files(version.id) == {"bot.py": code}
            assert version.state == ("accepted" if works else "rejected")
        for team, uploads in Counter(team for team, _, _ in sent.values()).items():
            own = store.teams.named(team)
            versions = store.uploads.of_team(own.id)
            assert len(versions) == uploads >= 500 - store.uploads.left(own.id)
            assert (
                own.active == max((v.arrived, v.id) for v in versions if v.state == "accepted")[1]
            )
        assert store.troubles.all() == []
    assert server.rows("PRAGMA integrity_check") == [("ok",)]
    assert set(seen) <= set(server.rows("SELECT id, finished, result FROM matches"))
    trials = "SELECT cause FROM ladder_deals JOIN matches USING (deal) WHERE purpose = 'trial'"
    assert set(Counter(server.rows(trials)).values()) == {2}
    fouls = "appearances JOIN seats USING (match, seat) WHERE foul_kind NOT NULL"
    assert not server.count(f"{fouls} AND purpose = 'ranked'")
    assert referee_json("verify", server.out)["verified"] == server.count("matches")


def test_a_full_disk_costs_nobody_anything_and_the_ladder_goes_on_when_there_is_room(tmp_path):
    write_ladder(tmp_path, **SHORT_GAME)
    (tmp_path / "bot.py").write_text(GOOD)
    with Server(tmp_path, "ladder.yml", "--jobs", "1") as server:
        red, blue = server.start().links["red one"], server.links["blue one"]
        assert api(red, "uploads?name=bot.py", SLOW_TO_START.encode())[0] == 202
        until(lambda: "sleep" in map(program_of, server.descendants()))
        limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (8192, limits[1]))
        until(lambda: "cannot write" in server.said())  # The trial's result.

        refused = referee_json("submit", tmp_path / "bot.py", "--to", blue, status=1)
        assert refused["version"] is None and "costs no quota" in refused["message"]
        assert api(blue, "uploads?name=large.zip", os.urandom(1 << 20))[0] == 503
        assert fetch(blue, handlers=[HTTPCookieProcessor()])[0] == 200
        assert not api(red, "uploads/1")[1]["done"]

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        assert api(blue, "uploads?name=bot.py", GOOD.encode()) == (202, {"version": 1})
        until(lambda: server.count("versions WHERE person AND state = 'accepted'") == 2)
    assert server.rows("PRAGMA integrity_check") == [("ok",)]
    assert not server.count("seats WHERE foul_kind NOT NULL")
    referee("verify", server.out)

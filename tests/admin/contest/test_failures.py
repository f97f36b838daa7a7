"""A game or a trigger file that fails is our error: no bot's, and the end of nothing else."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import referee as api
from referee.admin.contest.verify import verify_logs
from referee.admin.match import watchdog
from referee.engine.seeds import derive
from tests.support import referee, referee_json

GAME = """
import os, time
import referee

class Race(referee.BoardState):
    def __init__(self, seed): self.seed, self.plies = seed, 0
    def position(self): return str(self.plies)
    def to_move(self): return self.plies % 2
    def moves(self): return ["go"]
    def outcome(self): return referee.Outcome.won_by(0, "first") if self.plies else None
    def score(self, seat): return SCORE
    def play(self, move):
        self.plies += 1
        FAULT

class Racing(referee.BoardGame):
    name = "race"
    def start(self, seats, seed, position=None): return Race(seed)
"""
RUNNER = """echo '<REGISTER name="bot"/><TRUE/><MOVE text="go"/>'; cat >/dev/null"""
NAMES = "ada", "bob", "cy", "di"
SPIN = """end = time.time() + 30
        while time.time() < end:
            try: sum(range(1000))
            except Exception: pass"""


def write_race(site, fault="pass", score="None", **keys):
    (site.folder / "race.py").write_text(GAME.replace("FAULT", fault).replace("SCORE", score))
    site.script("ada", RUNNER)
    site.script("bob", RUNNER)
    site.write_chess(game="race.py", **keys)


def play_race(site):
    bots = [str(site.folder / "bots" / name) for name in ("ada", "bob")]
    return api.play_match(str(site.folder / "race.py"), bots, sandbox="none", time=30)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.05)


@pytest.mark.parametrize("format_", ["round-robin", "knockout"])
def test_our_own_failure_counts_against_nobody_and_is_tried_again(site, format_):
    switch = site.folder / "broken"
    write_race(site, f"assert not os.path.exists({str(switch)!r}), 'a bug'", format=format_)
    switch.touch()
    failed = site.run()
    assert (failed["matches"], failed["errors"], failed["finished"]) == (2, 2, False)
    for row in failed["standings"]:
        assert (row["rank"], row["played"], row["fouls"], row["rating"]) == (1, 0, 0, 1500)
    assert all("a bug, at " in m["error"] and "race.py:14" in m["error"] for m in site.matches())
    assert site.notices.count("warning: a match failed") == 1
    switch.unlink()
    mended = site.run()
    assert (mended["errors"], mended["finished"]) == (0, True)
    assert not any(p for _, p in verify_logs(site.out, str(site.folder / "race.py")))


def test_the_command_ends_with_status_3_and_one_document(site):
    write_race(site, "print('debugging'); 1 / 0")
    assert referee_json("run", site.file, "--out", site.out, "-j", 1, status=3)["errors"] == 2
    assert "--game" in referee("verify", site.out, status=2).stderr


@pytest.mark.parametrize(
    ("fault", "score", "error"),
    [
        (SPIN, "None", "race is stuck: play(), at "),
        ("time.sleep(30)", "None", "race.py:12, has not returned"),
        ("pass", "float('nan')", "cannot be stored: nan"),
        ("pass", "10 ** 30", "cannot be stored"),
    ],
    ids=["loop", "sleep", "nan", "huge"],
)
def test_a_game_that_hangs_or_gives_no_number_is_our_error(site, impatient, fault, score, error):
    write_race(site, fault, score)
    summary = site.run()
    assert (summary["errors"], summary["fouls"]) == (2, 0)
    assert all(error in match["error"] for match in site.matches())


def test_a_stuck_game_is_stopped_on_any_thread(site, impatient):
    write_race(site, SPIN)
    with ThreadPoolExecutor() as threads, pytest.raises(api.RefereeError, match="is stuck"):
        threads.submit(play_race, site).result()


def test_a_slow_bot_is_not_a_stuck_game(site, monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.5)
    write_race(site)
    site.script("ada", RUNNER.replace("<MOVE", "'; sleep 1; echo '<MOVE"))
    assert play_race(site)["players"][0]["outcome"] == "victory"


def test_one_deal_that_always_fails_does_not_end_an_adaptive_contest(site):
    second = derive(1, "deal", 2, "ada", "bob")
    write_race(site, f"assert self.seed != {second}", format="adaptive", budget=8)
    summary = site.run()
    assert (summary["matches"], summary["errors"], summary["finished"]) == (8, 2, True)


def test_a_trigger_file_may_be_mended_until_there_is_a_result(site):
    def write(divisor):
        trigger = f"(add-trigger (lambda () (quotient 1 {divisor})) (lambda () (action-draw)))"
        (site.folder / "t.scm").write_text(trigger)

    site.pushers(ada=1, bob=2)
    site.write_chess(triggers="t.scm")
    write(0)
    assert site.run()["errors"] == 2
    write(1)
    assert [row["draws"] for row in site.run()["standings"]] == [2, 2]
    write(2)
    assert "triggers: was" in site.refusal()


def test_a_knockout_never_leaves_a_table_that_we_failed_to_the_seeding(site):
    doomed = [derive(1, "deal", number, "ada", "di") for number in range(1, 5)]
    write_race(site, f"assert self.seed not in {doomed}", format="knockout", seeding=list(NAMES))
    for name in NAMES:
        site.script(name, RUNNER)
    summary = site.run()
    assert (summary["errors"], summary["finished"]) == (4, False)
    assert {row["rank"] for row in summary["standings"]} == {1}


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_a_build_that_the_host_fails_is_no_forfeit_and_is_tried_again(site):
    site.pushers(ada=1, bob=2, cy=3)
    (site.folder / "bots" / "cy" / "run.sh").rename(site.folder / "cy.sh")
    source = f'#include <stdlib.h>\nint main(void) {{ return system("sh {site.folder}/cy.sh"); }}\n'
    (site.folder / "bots" / "cy" / "bot.c").write_text(source)
    (compiler := site.folder / "cc").write_text("#!/bin/sh\nexit 1\n")
    compiler.chmod(0o755)
    site.write_chess(environment={"tools": {"cc": str(compiler)}})
    summary = referee_json("run", site.file, "--out", site.out, "-j", 1, status=3)
    assert (list(summary["left_out"]), summary["matches"], summary["fouls"]) == (["cy"], 2, 0)
    site.write_chess()
    assert site.run()["standings"][0]["name"] == "cy"

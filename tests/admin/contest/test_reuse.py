"""Reuse in whole series: whom it covers, and that it changes no result and leaves nothing."""

import json
import os
import shutil
import signal
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
import yaml

from referee import read_matches
from referee.admin.match.reuse import may_be_kept, reuse_warnings
from referee.admin.match.settings import match_settings
from referee.engine.registry import find_game
from referee.proxy.intake import BotBuilder
from referee.proxy.sandbox import run
from tests.engines import installed
from tests.launching import eventually, marked
from tests.reusing import bot, engine, handed_in, reports
from tests.support import ROOT, referee, referee_json

pytestmark = pytest.mark.skipif(not run.HAS_SUPERVISORS, reason="reuse needs Linux")
BOTH = ["memory", "scratch"]


def write(site, players, **keys):
    site.write(**{"game": "chess", "options": {}, "players": players} | keys)


def hand_in(folder, deeds):
    folder.mkdir(parents=True)
    for name, data in handed_in(deeds).items():
        (folder / name).write_bytes(data)


def seats_played(out):
    return reports(b"".join(match["log"] for match in read_matches(out, logs=True)).decode())


def matches_a_process(out):
    return sorted(Counter(each.process for each in seats_played(out)).values())


def results(site, out):
    return [(m["seed"], m["turns"], m["players"]) for m in site.matches(out)]


def test_installed_engines_are_kept_from_their_check_on_unless_the_operator_says_no(site):
    mark = f"mark{os.urandom(6).hex()}"
    write(site, {"ada": engine(mark), "bob": engine()}, rounds=2)
    site.run()
    assert not marked(mark)
    # Each began its first game in the check, which has no log.
    assert sorted(each.match for each in seats_played(site.out)) == [2, 2, 3, 3, 4, 4]
    referee("run", site.file, "--out", site.folder / "fresh", "--no-reuse", "--jobs", 1)
    assert matches_a_process(site.folder / "fresh") == [1] * 8


def test_a_submission_is_kept_only_on_the_operators_word(site):
    for name, deeds in (("engine", "uci"), ("bot", "")):
        hand_in(site.folder / "bots" / name, deeds)
    players = {"ada": "uci:bots/engine", "bob": "bots/bot"}
    write(site, players)
    site.run()
    assert [each.found for each in seats_played(site.out)] == [[]] * 4
    write(site, players, reuse=True)
    site.run(site.folder / "allowed")
    assert [each.found for each in seats_played(site.folder / "allowed")][-2:] == [BOTH] * 2


@pytest.mark.parametrize(
    ("spec", "reuse", "is_kept"),
    [
        ("uci:./installed", None, True),
        ("uci:python3 ada.py", None, True),
        ("uci:ada.py depth=2", None, False),
        ("uci:./ADA.PY", None, False),
        ("uci:ada.py", True, True),
        ("uci:python3 seeded.py", None, False),
        ("uci:seeded.py", True, False),
    ],
)
def test_a_lone_script_is_a_submission_and_a_seeded_engine_needs_new_processes(
    tmp_path, spec, reuse, is_kept
):
    for name in ("installed", "ada.py", "ADA.PY"):
        (tmp_path / name).write_text("#!/usr/bin/env python3\n")
    (tmp_path / "seeded.py").write_text("import os; os.environ['REFEREE_BOT_SEED']\n")
    settings = match_settings(find_game("chess"), 2)._replace(reuse=reuse)
    assert may_be_kept(BotBuilder("none", base=tmp_path).prepare(spec), settings) is is_kept


def test_a_contest_that_the_release_began_keeps_nobody_and_any_may_change_its_mind(site):
    players = {"ada": engine(), "bob": engine()}
    write(site, players, reuse=False)
    site.run()
    with closing(sqlite3.connect(site.out / "results.db")) as store, store:
        store.execute("REPLACE INTO facts VALUES ('listed_by_file', 'true')")  # As migrated.
    write(site, players, rounds=2)
    site.run()
    assert [each.match for each in seats_played(site.out)] == [1] * 8
    write(site, players, rounds=3, reuse=True)
    site.run()
    assert [each.match for each in seats_played(site.out)] == [1] * 8 + [2, 2]


def test_results_are_the_same_with_reuse_and_without_for_any_jobs(site):
    """More bots than a worker keeps, so the order changes, under a budget that cuts a round."""
    players = {f"bot{number}": bot("random") for number in range(10)}
    write(site, players, game="connect-four.py", budget="40 matches", sandbox="none")
    shutil.copy(ROOT / "examples" / "connect_four.py", site.folder / "connect-four.py")
    fresh = site.run(jobs=2)
    assert len(matches_a_process(site.out)) == 80
    for jobs in (1, 2):
        assert site.run(out := site.folder / str(jobs), jobs, reuse=True) == fresh
        assert results(site, out) == results(site, site.out)
        assert len(matches_a_process(out)) <= 16 * jobs


def test_grading_keeps_the_reference_engine_and_not_the_student(site):
    """Each would cheat in the second match of a process."""
    hand_in(site.folder / "class" / "ada", "cheat=2")
    check = {"name": "Wins", "kind": "win-rate", "points": 1, "matches": 2, "at-least": 0.5}
    rubric = {"game": "chess", "checks": [check | {"against": engine("cheat=2")}]}
    (site.folder / "rubric.yml").write_text(yaml.safe_dump(rubric))
    referee("grade", "rubric.yml", "class", "--out", "out", "--jobs", 1, cwd=site.folder)
    with closing(sqlite3.connect(site.out / "results.db")) as store:
        trials = [json.loads(text) for (text,) in store.execute("SELECT result FROM jobs")]
    assert not any(trial["foul"] for trial in trials)
    assert "illegal-move" in [trial.get("opponent_foul") for trial in trials]


@installed("stockfish")
def test_stockfish_plays_the_same_games_when_it_is_kept(site):
    players = {f"n{n}": f"uci:stockfish nodes={n} Hash=1 Use_NNUE=false" for n in (300, 600)}
    book = str(ROOT / "examples" / "engines" / "openings.epd")
    write(site, players, openings=book, rounds=2, options={"max-plies": 40})
    games = []
    for reuse in (None, False):
        site.run(out := site.folder / str(reuse), reuse=reuse)
        games.append(referee("pgn", out).stdout.replace(f'"{reuse}"', ""))
    assert games[0] == games[1] and games[0].count("[Result") == 4


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_when_a_run_is_stopped(site, jobs, ending):
    mark = f"mark{os.urandom(6).hex()}"
    write(site, {name: engine(f"child {mark}") for name in ("ada", "bob", "cy")}, rounds=2000)
    process = site.start("run", site.file, "--out", site.out, "--jobs", jobs)
    site.wait_for(lambda: site.stored() > 6, process)
    assert marked(mark)
    process.send_signal(ending)
    assert "Traceback" not in process.communicate()[1]
    assert eventually(lambda: not marked(mark))


@pytest.mark.parametrize(("flags", "fouled"), [((), True), (("--no-reuse",), False)])
def test_compare_and_balance_keep_engines(flags, fouled):
    """This engine cheats in the second match of a process."""
    common = "--jobs", 1, "--seed", 1, *flags
    bots = f"new={engine('cheat=2')}", f"old={engine()}"
    assert (
        bool(referee_json("compare", "chess", *bots, "--max-matches", 2, *common)["fouls"])
        is fouled
    )
    balance = referee_json("balance", "chess", "--bot", bots[0], "--matches", 2, *common)
    assert bool(balance["sets"][0]["fouls"]) is fouled


@pytest.mark.parametrize(
    ("game", "seats", "reason"),
    [
        ("squadron", 2, "hides information"),
        ("2048", 1, "is played alone"),
        ("openspiel/pig", 2, "has chance"),
        ("openspiel/tic_tac_toe", 2, None),
        ("chess/wild", 2, None),
        ("tron", 3, None),
        (str(ROOT / "examples" / "connect_four.py"), 2, None),
    ],
)
def test_no_bot_is_reused_where_remembering_a_deal_could_help(game, seats, reason):
    if game.startswith("openspiel"):
        pytest.importorskip("pyspiel")
    settings = match_settings(find_game(game), seats)
    assert not reuse_warnings(settings, seats)
    warnings = reuse_warnings(settings._replace(reuse=True), seats)
    assert [reason in warning for warning in warnings] == ([True] if reason else [])


DICE = """
import random
import referee

class Throws(referee.BoardState):
    def __init__(self, seed): self.dice, self.thrown = random.Random(seed), []
    def position(self): return f"thrown: {self.thrown}"
    def to_move(self): return len(self.thrown) % 2
    def moves(self): return ["throw"]
    def play(self, move): self.thrown.append(self.dice.randrange(6))
    def outcome(self): return referee.Outcome.drawn("done") if len(self.thrown) > 1 else None

class Dice(referee.BoardGame):
    name = "dice"
    def start(self, seats, seed, position=None): return Throws(seed)
"""


def test_dice_in_an_operators_game_are_noticed(site):
    (site.folder / "dice.py").write_text(DICE)
    write(site, {"ada": bot("random"), "bob": bot("random")}, game="dice.py", reuse=True)
    site.run()
    assert "warning: no bot is reused, as dice may have chance" in site.notices
    assert matches_a_process(site.out) == [1] * 4


def test_only_the_operators_word_for_reuse_changes_a_trials_fingerprint():
    settings = match_settings(find_game("chess"), 2)
    usual, never, allowed = (
        settings._replace(reuse=reuse).fingerprint("") for reuse in (None, False, True)
    )
    assert usual == never != allowed

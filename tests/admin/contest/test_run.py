import csv
import io
import os
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from referee.admin.contest.logs import stored_log
from referee.admin.contest.store.results import Results
from referee.admin.contest.verify import verify_logs
from referee.admin.series.store.database import Database
from tests.support import referee, referee_json

LADDER = {"ada": 4, "bob": 3, "cy": 2, "di": 1, "ed": 0}


def order(summary):
    return [row["name"] for row in summary["standings"]]


def names(match):
    return tuple(player["name"] for player in match["players"])


def test_the_demo_shows_one_foul_of_each_kind_and_can_be_repeated(demo, tmp_path):
    shutil.copytree(demo, tmp_path, dirs_exist_ok=True)
    shown = (demo / "shown.txt").read_text()
    for line in ("cheater: CHEATING (card", "garbler: CONTRACT (mal", "sleeper: TIMING (timeout"):
        assert line in shown
    assert "it sent: <RET><LIST></RET>" in shown
    again = referee_json("demo", cwd=tmp_path)
    assert order(again)[:2] == ["greedy", "random"]
    assert [row["fouls"] > 0 for row in again["standings"]] == [False] * 2 + [True] * 3
    assert referee_json("verify", "referee-demo", cwd=tmp_path)["verified"] == again["matches"]


@pytest.mark.parametrize(
    ("keys", "matches"),
    [
        ({"rounds": 2}, 40),
        ({"format": "swiss", "rounds": 5}, 20),
        ({"format": "knockout", "seeding": list(LADDER)}, 8),
        ({"format": "gauntlet", "challengers": "ada"}, 8),
        ({"format": "adaptive", "budget": 41}, 40),
    ],
)
def test_every_format_finds_the_best_and_plays_each_deal_from_both_seats(site, keys, matches):
    site.pushers(**LADDER)
    site.write_chess(**keys)
    summary = site.run()
    assert (summary["matches"], summary["finished"], order(summary)[0]) == (matches, True, "ada")
    played = site.matches()
    for first, second in zip(played[::2], played[1::2], strict=True):
        assert names(first) == names(second)[::-1] and first["seed"] == second["seed"]
    assert len({match["seed"] for match in played}) == matches // 2


def test_a_knockout_ranks_by_stage_and_keeps_its_bracket(site):
    site.pushers(ada=4, bob=3, cy=2, di=1)
    site.write_chess(format="knockout", seeding=["ada", "cy", "di", "bob"])
    ranks = {row["name"]: row["rank"] for row in site.run()["standings"]}
    assert ranks == {"ada": 1, "cy": 2, "bob": 3, "di": 3}
    with Results(site.out) as results:
        assert [tie.through for tie in results.bracket()] == [("ada",), ("cy",), ("ada",)]


def test_lots_are_drawn_unless_a_seed_is_given_and_a_resumed_contest_keeps_to_them(site):
    site.pushers(ada=2, bob=1)
    for seed, out in ((None, site.out), (1, site.folder / "seeded")):
        site.write_chess(seed=seed)
        for _ in range(2):
            site.run(out)
            with Database(out, "contest") as database:
                assert database.fact("by_lot") == (seed is None)


def test_three_seats_share_each_deal_whatever_the_number_of_jobs(site):
    site.write(seats=3, options={"battles": 1, "battle-turns": 12})
    assert site.run() == site.run(site.folder / "two", jobs=2)
    played = site.matches()
    assert played == site.matches(site.folder / "two")
    assert {names(match)[0] for match in played} == {"ada", "bob", "cy"}
    assert len({match["seed"] for match in played}) == 1
    assert "could guess this short seed" in site.notices


def test_awkward_names_run_their_own_files_and_keep_their_own_rows(site):
    teams = ["a b", "a", "A", "Zoë <&>", "O'Neil, J", "=1+1", "'=1+1"]
    for number, team in enumerate(teams):
        site.script(team, f"echo '<REGISTER name=\"bot\"/><TRUE/><M{number}/>'; cat >/dev/null")
    site.write_chess()
    assert sorted(order(site.run())) == sorted(teams)
    fouls = [p for match in site.matches() for p in match["players"] if p["foul"]]
    assert {(p["name"], p["foul"]["evidence"]) for p in fouls} == {
        (team, f"<M{number}/>") for number, team in enumerate(teams)
    }
    safe = [*teams[:5], "'=1+1", "''=1+1"]
    for command, rows_each in [(("standings", site.out, "--csv"), 1), (("export", site.out), 12)]:
        rows = csv.DictReader(io.StringIO(referee(*command).stdout))
        assert Counter(row["name"] for row in rows) == dict.fromkeys(safe, rows_each)
    assert "Zoë <&>" in referee("standings", site.out).stdout
    assert [problem for _, problem in verify_logs(site.out)] == [None] * 42


def test_file_names_that_are_not_text_stop_nothing(site):
    latin = os.fsdecode(b"caf\xe9")
    site.pushers(**{latin: 2, "red\x1b[31m": 1})
    (site.folder / "bots" / "lost").mkdir()
    (site.folder / "bots" / "lost" / f"{latin}.dat").touch()
    site.write_chess()
    assert order(site.run()) == ["caf\\xe9", "red\x1b[31m", "lost"]
    assert [problem for _, problem in verify_logs(site.out)] == [None] * 6


def test_a_swiss_that_had_to_repeat_a_meeting_says_so(site):
    for number in range(6):
        site.script(f"b{number}", "exit 1")
    site.write(players="bots", sandbox="none", format="swiss", seats=3, rounds=2)
    assert "meet again in round 2" in site.run()["note"]


def test_a_bot_that_cannot_run_forfeits_and_stops_nothing(site):
    site.pushers(ada=2, bob=1)
    (site.folder / "bots" / "empty").mkdir()
    (site.folder / "bots" / "corrupt.zip").write_bytes(b"PK not really")
    site.write_chess()
    summary = site.run()
    assert order(summary)[:2] == ["ada", "bob"] and summary["errors"] == 0
    for row in summary["standings"][2:]:
        assert (row["wins"], row["fouls"]) == (0, 6)
        assert f"{row['name']} forfeits: {row['forfeit'][:30]}" in site.notices
    assert "NaN" not in referee("standings", site.out, "--json").stdout


def test_a_compiler_that_we_lack_is_no_forfeit(site):
    site.pushers(ada=1, bob=2, cy=3)
    (site.folder / "bots" / "cy" / "run.sh").rename(site.folder / "bots" / "cy" / "main.rare")
    environment = {"languages": {"rare": {"suffixes": [".rare"], "run": "rare-shell {main}"}}}
    site.write_chess(environment=environment)
    assert order(site.run()) == ["bob", "ada"] and "cy is left out" in site.notices
    site.write_chess(environment=environment | {"tools": {"rare-shell": "/bin/sh"}})
    assert order(site.run()) == ["cy", "bob", "ada"]


def test_strangers_need_a_sandbox_or_leave_to_do_without(site, monkeypatch):
    monkeypatch.setattr("referee.admin.match.config.choose_tier", lambda asked: "none")
    site.pushers(ada=1, bob=1)
    site.write_chess(sandbox=None)
    assert "add --sandbox none" in site.refusal() and not site.out.exists()
    assert site.run(sandbox="none")["sandbox"] == "none"
    assert "warning: sandbox: none" in site.notices


def test_unsandboxed_bots_never_see_a_hidden_deal_twice(site):
    site.script("ada", "exit 1")
    site.script("bob", "exit 2")
    site.write(players="bots", sandbox="none", rounds=3)
    site.run()
    assert len({match["seed"] for match in site.matches()}) == 6


def test_openings_come_in_turn_and_each_is_played_from_both_sides(site):
    boards = [f"4k3/pppppppp/8/8/8/8/PPPPPPPP/{rank} w - - 0 1" for rank in ("4K3", "3K4")]
    (site.folder / "book.txt").write_text("\n\n".join(boards))
    site.pushers(ada=1, bob=2)
    site.write_chess(openings="book.txt", rounds=3)
    site.run()
    with Results(site.out) as results:
        logs = [results.log(match.id).decode() for match in results.matches()]
    assert [[board in log for board in boards].index(True) for log in logs] == [0, 0, 1, 1, 0, 0]


def test_a_budget_cuts_between_deals_and_can_be_raised(site):
    site.pushers(**LADDER)
    site.write_chess(budget=7)
    assert site.run(jobs=2)["matches"] == 6
    site.write_chess(budget="1ms", rounds=1)
    assert site.run()["matches"] == 6
    site.write_chess()
    assert site.run() == site.run(site.folder / "unbroken")


def test_a_budget_of_time_ends_an_adaptive_contest(site):
    site.pushers(**LADDER)
    site.write_chess(format="adaptive", budget="200ms")
    summary = site.run()
    assert summary["finished"] and summary["matches"] % 2 == 0


def test_a_dry_run_counts_and_stores_nothing(site):
    site.pushers(**LADDER)
    site.write_chess(rounds=100)
    guess = referee_json("run", site.file, "--out", site.out, "--dry-run", "-j", 1)
    assert guess["matches"] == 2000 and not site.out.exists()
    assert guess["hours"] == pytest.approx(2000 * guess["seconds_per_match"] / 3600, rel=0.05)


def test_any_log_can_be_exported(site):
    site.pushers(ada=1, bob=2, cy=3)
    site.write_chess()
    site.run()
    logs = site.folder / "logs"
    referee("export", site.out, "--out", logs, "--player", "ada")
    assert referee_json("verify", logs)["verified"] == 4
    first = min(logs.glob("*.xml"))
    assert referee("export", site.out, int(first.stem[6:])).stdout == first.read_text()
    assert "no match 7" in referee("export", site.out, 7, status=2).stderr
    assert "did you mean 'ada'" in referee("export", site.out, "--player", "adda", status=2).stderr


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE seats SET rank = 3 - rank WHERE match = 2",
        "UPDATE matches SET result = json_set(result, '$.turns', 99) WHERE id = 2",
        "UPDATE logs SET xml = (SELECT xml FROM logs WHERE match = 1) WHERE match = 2",
        "UPDATE logs SET xml = x'00' WHERE match = 2",
    ],
)
def test_verify_finds_an_edited_store(site, edit):
    site.pushers(ada=1, bob=2)
    site.write_chess()
    site.run()
    with closing(sqlite3.connect(site.out / "results.db")) as database, database:
        database.execute(edit)
    assert [name for name, problem in verify_logs(site.out) if problem] == ["match 2"]


def test_random_openings_differ_between_deals_and_not_between_rotations(site):
    site.pushers(ada=0, bob=0)
    site.write_chess(openings="random", rounds=2)
    site.run()
    with Results(site.out) as results:
        starts = [stored_log(results, number, None).settings.position for number in (1, 2, 3, 4)]
    assert starts[0] == starts[1] != starts[2] == starts[3]

"""Contests that rank by score, with one seat or more."""

import csv
import io
import re
import shutil

import pytest

from referee import read_standings
from referee.admin.contest.store.writer import ContestWriter
from referee.admin.contest.verify import verify_logs
from referee.admin.series.store.database import Database
from referee.admin.web.report.pages import PageOptions
from referee.admin.web.report.watch import PageCache, watch_app
from tests.admin.contest.conftest import write_dice
from tests.support import ROOT, referee, referee_json

FIXTURES = ROOT / "tests" / "fixtures"
# It defects if its opponent has just done so.
PRISONER = """echo '<REGISTER name="bot"/>'
move=FIRST
while read -r line; do
    case $line in '<START'*'seat="0"'*) theirs='?d' ;; '<START'*) theirs='d?' ;; esac
    case $line in '<START'*) echo '<TRUE/>' ;; esac
    case $line in '<TURN'*) ;; *) continue ;; esac
    case $line in *'position="'*' '$theirs'"'*) move=defect ;; *) OTHERWISE ;; esac
    echo "<MOVE text='$move'/>"
done
"""


def prisoner(first, otherwise):
    return PRISONER.replace("FIRST", first).replace("OTHERWISE", otherwise)


def scores(summary):
    return [(row["rank"], row["name"], round(row["score"], 1)) for row in summary["standings"]]


def test_the_dilemma_is_ranked_by_score_and_a_crasher_changes_nothing(site):
    site.script("defector", prisoner("defect", ":"))
    site.script("grim", prisoner("cooperate", ":"))
    for name in ("tit", "tat"):
        site.script(name, prisoner("cooperate", "move=cooperate"))
    site.write_chess(game="dilemma", options={"rounds": 200})
    order = [(1, "grim", 466.3), (1, "tat", 466.3), (1, "tit", 466.3), (4, "defector", 204)]
    summary = site.run()
    assert (summary["rank_by"], sorted(scores(summary))) == ("score", order)
    site.script("crasher", prisoner("cooperate", "exit 1"))
    assert sorted(scores(site.run())) == [*order, (5, "crasher", 0)]
    assert "rank-by: was score, is now wins" in site.refusal(**{"rank-by": "wins"})
    shown = " ".join(referee("standings", site.out).stdout.split())
    assert "# Name Score 95% range" in shown and "4 defector 204.0 ~ 204.0 to 204.0" in shown


def test_everyone_plays_the_same_solo_deals_and_so_does_a_late_entrant(site):
    write_dice(site, {"ada": 1, "bob": 0}, rounds=3)
    summary = site.run()
    ada, bob = summary["standings"]
    assert (summary["matches"], ada["name"], ada["above_next"]) == (6, "ada", 1)
    assert ada["score"] == pytest.approx(bob["score"] + 1)
    assert ada["score_low"] < bob["score"] and ada["score_rough"]
    write_dice(site, {"cy": 2}, rounds=4)
    assert [name for _, name, _ in scores(site.run())] == ["cy", "ada", "bob"]
    assert "newcomers play the same deals" in site.notices
    seeds = [
        [m["seed"] for m in site.matches() if m["players"][0]["name"] == n]
        for n in ("ada", "bob", "cy")
    ]
    assert seeds[0] == seeds[1] == seeds[2] and len(set(seeds[0])) == 4
    assert not any(problem for _, problem in verify_logs(site.out, str(site.folder / "dice.py")))
    table = list(csv.DictReader(io.StringIO(referee("standings", site.out, "--csv").stdout)))
    assert list(table[0])[-5:] == ["forfeit", "score", "score_low", "score_high", "score_rough"]

    with Database(site.out, "contest", write=True) as database:
        ContestWriter(database, (0,)).reopen([1])
    assert {match["seed"] for match in site.matches()} == set(seeds[0][1:])


def test_a_budget_cuts_a_solo_contest_between_deals(site):
    write_dice(site, {"ada": 1, "bob": 0, "cy": 0}, rounds=5, budget=2)
    assert "one deal takes 3 matches" in site.refusal()
    assert [row["played"] for row in site.run(budget="8")["standings"]] == [2, 2, 2]


def test_a_solo_game_that_can_be_lost_may_be_ranked_by_wins(site):
    write_dice(site, {"ada": 0, "bob": 2}, rounds=2, **{"rank-by": "wins"})
    rows = site.run()["standings"]
    assert [(row["name"], row["wins"]) for row in rows] == [("bob", 2), ("ada", 0)]
    assert rows[0]["rating"] > 1500 == (rows[0]["rating"] + rows[1]["rating"]) / 2


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"game": "dilemma", "format": "swiss"}, "different opponents"),
        ({"game": "dilemma", "format": "gauntlet", "challengers": "ada"}, "'rank-by: wins'"),
        ({"game": "2048", "format": "knockout"}, "this game has one player"),
        ({"game": "2048", "rank-by": "Wins"}, "cannot be lost"),
        ({"game": "2048", "rank-by": "points"}, "write score or wins"),
    ],
)
def test_what_cannot_be_ranked_is_refused_before_anything_is_stored(site, keys, message):
    site.write(options={}, **keys)
    assert message in site.refusal() and not site.out.exists()


def test_a_contest_of_version_1_keeps_ranking_by_wins(site, monkeypatch):
    monkeypatch.setattr("referee.admin.contest.setup.default_measure", lambda *_: "score")
    site.out.mkdir()
    shutil.copy(FIXTURES / "results-v1.db", site.out / "results.db")
    shutil.copy(FIXTURES / "contest-v1.yml", site.file)
    assert "rank-by: was wins, is now score" in site.refusal(**{"rank-by": "score"})
    assert site.run()["rank_by"] == "wins"


def test_a_store_of_version_2_is_read_and_resumed_with_its_file(site):
    site.out.mkdir()
    shutil.copy(FIXTURES / "results-v2.db", site.out / "results.db")
    shutil.copy(FIXTURES / "results-v2.yml", site.file)
    stored = read_standings(site.out)
    assert (scores(stored), stored["withdrawn"]) == (
        ([(1, "ada", 3), (1, "cy", 3), (3, "bob", 0)]),
        ["di"],
    )
    assert site.run()["matches"] == 6
    assert not any(problem for _, problem in verify_logs(site.out))


def test_compare_plays_both_bots_on_each_solo_deal(site):
    write_dice(site, {"ada": 1, "bob": 0})
    command = "compare", "dice.py", "bots/bob", "bots/ada", "--margin", 400, "-j", 1
    found = referee_json(*command, "--sandbox", "none", cwd=site.folder)
    assert (found["verdict"], found["rank_by"], found["score_rough"]) == ("worse", "score", True)
    assert found["score_lead"] == {"value": -1, "low": -1, "high": -1}
    assert found["matches"] == 2 * found["deals"] == 2 * found["losses"]


def test_compare_by_score_does_not_call_a_crasher_equal(site):
    site.script("crasher", "exit 1")
    site.script("grim", prisoner("cooperate", ":"))
    command = "compare", "dilemma", "bots/grim", "bots/crasher", "--margin", 400, "-j", 1
    shown = referee(*command, "--sandbox", "none", cwd=site.folder).stdout
    assert "grim is better than crasher" in shown and "rough 95% interval" in shown


def test_compare_warns_where_both_bots_always_get_the_same_score(site):
    site.script("ada", prisoner("cooperate", ":"))
    command = "compare", "dilemma", "a=bots/ada", "b=bots/ada", "--max-matches", 2, "-j", 1
    done = referee(*command, "-o", "rounds=2", "--sandbox", "none", cwd=site.folder)
    assert "the same score in every match" in done.stderr


def test_the_same_moves_on_other_deals_are_no_repeats_in_balance(site):
    write_dice(site, {})
    command = "balance", "dice.py", "--matches", 4, "--seed", 1, "-j", 1
    assert "matches differ" not in referee(*command, cwd=site.folder).stderr


def test_balance_gives_a_scored_games_scores():
    sets = "--set", "rounds=2", "--set", "rounds=5"
    shown = " ".join(referee("balance", "dilemma", *sets, "--matches", 2, "-j", 1).stdout.split())
    assert "Score First player's lead" in shown and "rounds=5 * +3.000 (+3.000 to +3.000)" in shown


def test_the_pages_of_a_solo_contest_show_each_deal_and_what_a_foul_counts_for(site):
    write_dice(site, {"ada": 1, "bob": 7}, rounds=2)
    ada, bob = site.run()["standings"]
    client = watch_app(PageCache(site.out, PageOptions(), print)).test_client()
    front, deals = (client.get(page).text for page in ("/", "/table.html"))
    assert f"<b>{ada['score']:.1f}</b>" in front and "whisker rough" in front
    assert "<h1>Deals</h1>" in deals and deals.count(f">{bob['score']:.1f}</td>") == 2
    own = client.get("/" + re.search(r'href="(bots/bob[^"]*)', front)[1]).text
    assert f"counts as {bob['score']:.1f}" in own and "opponent" not in own

import shutil

import pytest

from referee import read_standings
from referee.admin.contest.file import Budget
from referee.admin.contest.setup import read_contest
from referee.admin.contest.verify import verify_logs
from tests.support import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
TWO = "players: [builtin:random, builtin:greedy]\n"


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (TWO + "ronuds: 2", 3, "did you mean 'rounds'?"),
        (TWO + "format: swis", 3, "did you mean 'swiss'?"),
        (TWO + "options:\n  battles: 2\n  targit: 3", 5, "did you mean 'target'?"),
        (TWO + "options:\n  battles: 2\n  target: lots", 5, "a whole number"),
        (TWO + "seats: 9", 3, "not 9"),
        (TWO + "seats: 3", 2, "3 seats, and the players number 2"),
        (TWO + "position: nonsense", 3, "position"),
        (TWO + "triggers: absent.txt", 3, "cannot read this file"),
        (TWO + "openings: absent.txt", 3, "cannot read this file"),
        (TWO + "budget: plenty", 3, "is not a budget"),
        (TWO + "budget: 1", 3, "one deal takes 2 matches"),
        (TWO + "format: gauntlet", 3, "needs `challengers`"),
        (TWO + "format: gauntlet\nchallengers:\n - gredy", 5, "did you mean 'greedy'?"),
        (TWO + "format: knockout\nseeding: [gredy]", 4, "did you mean 'greedy'?"),
        (TWO + "format: swiss\nseats: 4", 2, "4 seats, and the players number 2"),
        (TWO + "seeding: [greedy]", 3, "needs 'format: knockout'"),
        ("players: absent/", 2, "no folder 'absent/'"),
        ("players:\n  a: builtin:random\n  b: builtin:gredy", 4, "did you mean 'greedy'?"),
        ("players:\n  a: builtin:random\n  b:", 4, "NAME: SPEC"),
        ("players:\n - builtin:random\n - builtin:random", 4, "two players are called"),
        ("rounds: 2", 1, "'players' is missing"),
    ],
)
def test_a_mistake_names_its_line_before_any_match(site, text, line, message):
    site.file.write_text("game: squadron\n" + text)
    refusal = site.refusal()
    assert refusal.startswith(f"{site.file}:{line}: error: ") and message in refusal
    assert site.stored() == 0


@pytest.mark.parametrize(
    ("text", "budget"),
    [("500", (500, None)), ("20,000 Matches", (20_000, None)), ("1.5h", (None, 5400))],
)
def test_a_budget_is_matches_or_time(text, budget):
    assert Budget.parse(text) == budget


def test_a_list_may_hold_a_whole_folder_and_the_results_are_no_bot(site):
    site.pushers(ada=1, bob=2)
    site.write_chess(players=["bots/*", "cy=bots/ada"])
    site.out = site.folder / "bots" / "results"
    site.run()
    assert sorted(row["name"] for row in site.run()["standings"]) == ["ada", "bob", "cy"]


def test_the_example_reads():
    assert read_contest(ROOT / "examples" / "contest" / "contest.yml").game.name == "squadron"


def test_a_store_of_version_1_is_read_and_resumed_with_its_file(site):
    site.out.mkdir()
    shutil.copy(FIXTURES / "results-v1.db", site.out / "results.db")
    rows = read_standings(site.out)["standings"]
    assert [(row["name"], row["wins"], row["fouls"]) for row in rows] == [
        ("ada", 2, 0),
        ("bob", 0, 2),
    ]
    site.file.write_text((FIXTURES / "contest-v1.yml").read_text())
    assert site.run(rounds=2)["matches"] == 4
    assert [problem for _, problem in verify_logs(site.out)] == [None] * 4

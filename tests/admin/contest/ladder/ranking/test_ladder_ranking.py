import random
from collections import Counter
from statistics import fmean

import pytest

from referee.admin.contest.ladder.ranking.evidence import FEWEST_MATCHES, MOST_MATCHES
from referee.admin.contest.ratings import rate
from referee.admin.contest.ratings.played import PlayedMatch, SeatResult
from tests.admin.contest.ladder.ranking.simulated import Simulated

every_game = pytest.mark.parametrize("sides", [(0,), (0, 1), (0, 1, 2), (0, 1, 0, 1)])
every_measure = pytest.mark.parametrize("rank_by", ["wins", "score"])


@every_game
@every_measure
@pytest.mark.parametrize("teams", [1, 2, 4])
def test_any_field_of_equals_plays_its_fewest_matches_and_comes_to_rest(sides, rank_by, teams):
    ladder = Simulated([0] * teams, sides, rank_by)
    replaced, _ = ladder.upload(0, 0), ladder.upload(0, 0)
    standings = ladder.settle()
    assert standings.keys() == ladder.teams.keys()
    assert min(row.played for row in standings.values()) >= FEWEST_MATCHES
    assert standings[replaced].played < FEWEST_MATCHES + len(sides)
    assert len(ladder.played) <= teams * (MOST_MATCHES + len(sides)) + 24
    for table in ladder.tables:
        assert len({ladder.teams.get(name, name) for name in table}) == len(sides)
        assert sum(name.startswith("-") for name in table) == max(0, len(sides) - teams)


@every_game
@every_measure
def test_bots_that_repeat_themselves_soon_rest(sides, rank_by):
    ladder = Simulated([0, 0, 50, 200, 300], sides, rank_by, luck=0)
    assert max(row.played for row in ladder.settle().values()) <= 80


def test_matches_go_first_to_new_versions_and_then_to_where_the_order_is_in_doubt():
    ladder = Simulated([-900, 0, 10, 900])
    played = {name: row.played for name, row in ladder.settle().items()}
    assert min(played["2"], played["3"]) > 2 * max(played["1"], played["4"])
    replaced, new = ladder.upload(0, 0), ladder.upload(0, 0)
    tables = ladder.plan(10)[1]
    assert [new in table for table in tables] == [True] * 5 + [False] * 5
    assert all(replaced in table for table in tables[5:])
    assert len(set(tables[:5])) > 1
    assert len(ladder.plan(20, under_way=tables[:3])[1]) == 7


def test_a_benched_version_and_a_barred_table_hold_up_nobody():
    standings = Simulated([0, 100]).settle(benched={"1"})
    assert (standings["1"].played, standings["2"].played, standings["1"].rank) == (0, 10, 2)
    ladder = Simulated([0, 0, 0])
    ladder.settle(barred={("1", "2")})
    assert set(map(frozenset, ladder.tables)) == {frozenset("13"), frozenset("23")}


@every_measure
def test_ratings_do_not_depend_on_the_order_of_matches(rank_by):
    ladder = Simulated([0, 100, 200, 300], rank_by=rank_by)
    ladder.settle()
    ladder.upload(1, 400)
    standings = ladder.settle()
    random.Random(0).shuffle(ladder.played)
    assert ladder.plan()[0] == standings


def test_ratings_are_a_contests_and_their_intervals_hold_the_truth():
    held = Counter()
    for seed in range(8):
        chance = random.Random(seed)
        ladder = Simulated([chance.gauss(0, 250) for _ in range(16)], seed=seed)
        for _ in range(250):
            ladder.play(tuple(chance.sample(sorted(ladder.teams), 2)))
        standings, mean = ladder.plan()[0], fmean(ladder.strength.values())
        for theirs in rate(ladder.teams, [match.ranks() for match in ladder.played]):
            ours = standings[theirs.name]
            assert ours.rating == pytest.approx(theirs.rating, abs=5)
            assert ours.high - ours.low == pytest.approx(theirs.high - theirs.low, rel=0.1)
            held[ours.low <= 1500 + ladder.strength[ours.name] - mean <= ours.high] += 1
    assert 0.9 < held[True] / held.total() < 1


def test_a_bot_keeps_its_rating_while_the_class_improves():
    ladder = Simulated([0, *range(-250, 250, 50)])
    at_first = ladder.settle()["1"]
    for _ in range(3):
        for team in range(1, 11):
            ladder.upload(team, ladder.strength[ladder.active[team]] + 200)
        standings = ladder.settle()
    assert standings["1"].rank == 11
    assert at_first.low < standings["1"].rating < at_first.high
    others = fmean(standings[ladder.active[team]].rating for team in range(1, 11))
    assert others - standings["1"].rating == pytest.approx(575, abs=100)


def test_a_foul_never_pays_and_a_score_is_against_todays_field():
    def played(deal, *seats):
        results = (SeatResult(name, 0, 1, score, "draw", foul) for name, score, foul in seats)
        return PlayedMatch(deal, tuple(r._replace(side=at) for at, r in enumerate(results)))

    ladder = Simulated([0, 0], rank_by="score")
    ladder.played += [played(0, ("1", 50, None), ("2", 1, None))]
    ladder.upload(1, 0)
    ladder.played += [
        played(1, ("1", 10, None), ("3", 20, None)),
        played(2, ("1", 2, None), ("3", 99, "CHEATING")),
    ]
    scores = {name: row.score for name, row in ladder.plan()[0].items()}
    assert scores == {"1": (10 + 30) / 2, "3": (20 + 1) / 2, "2": 1}


def test_each_opponent_counts_the_same_however_often_it_was_met():
    payoffs = {"12": (0, 10), "13": (6, 6), "23": (7, 2)}
    ladder = Simulated([0, 0, 0], rank_by="score")
    for deal, pair in enumerate(["12"] * 7 + ["13", "23"]):
        seats = (SeatResult(pair[at], at, 1, payoffs[pair][at], "draw") for at in (0, 1))
        ladder.played.append(PlayedMatch(deal, tuple(seats)))
    assert {n: row.score for n, row in ladder.plan()[0].items()} == {"2": 8.5, "3": 4, "1": 3}


def test_allowing_for_opponents_gives_no_score_that_nobody_made():
    payoffs = {"12": (0, 5), "32": (9, 5), "34": (1, 1), "42": (9, 0)}
    ladder = Simulated([0] * 4, rank_by="score")
    for deal, pair in enumerate([*payoffs] * 3):
        seats = (SeatResult(pair[at], at, 1, payoffs[pair][at], "draw") for at in (0, 1))
        ladder.played.append(PlayedMatch(deal, tuple(seats)))
    assert ladder.plan()[0]["1"].score == 0

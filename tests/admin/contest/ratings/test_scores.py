import pytest

from bench import scores as bench
from bench.scores import alone, score_table
from referee.admin.contest.ratings.played import PlayedMatch, SeatResult
from referee.admin.contest.store.standings import rank_entrants
from referee.admin.series.scores import FoulRule
from referee.admin.series.statistics import mean_score

FOUL = {"foul": "CONTRACT"}


def match(deal=1, offender="", how=FOUL, sides=range(9), **scores):
    seats = (
        SeatResult(name, side, 1, score, "draw", **(how if name == offender else {}))
        for side, (name, score) in zip(sides, scores.items(), strict=False)
    )
    return PlayedMatch(deal, tuple(seats))


def standings(played, lowest=None, names=()):
    rule = FoulRule(lowest)
    for each in played:
        rule.add(each.seats)
    failures = dict.fromkeys([*names, *(seat.name for each in played for seat in each.seats)])
    return {row.name: row for row in rank_entrants(failures, played, (), {}, rule)}


def means(played, lowest=None):
    return {name: row.score for name, row in standings(played, lowest).items()}


def test_intervals_from_50_deals_hold_the_truth():
    assert 0.92 <= bench.coverage(bench.exponential, 1, 50, 500) <= 0.98
    assert 0.92 <= bench.coverage(*bench.drawn_from(bench.scores_of_2048(100)), 50, 500) <= 0.98


def test_an_interval_is_students_stretched_towards_a_long_tail():
    assert mean_score([1, 2, 3]) == pytest.approx((2, -0.484, 4.484), abs=0.001)
    value, low, high = mean_score([1, 1, 1, 1, 11])
    assert (value, low) == pytest.approx((3, 3 - 2.776 * 2), abs=0.001) and high > 3 + 2.776 * 2 + 1
    assert mean_score([7]).to_json() == {"value": 7, "low": None, "high": None}


@pytest.mark.parametrize(("deals", "rough"), [(2, True), (29, True), (30, False)])
def test_few_deals_are_rough(deals, rough):
    assert score_table([alone(n, "a", n) for n in range(deals)]).mean("a").rough == rough


@pytest.mark.parametrize("how", [FOUL, {"resigned": True}])
def test_leaving_early_never_pays_and_harms_nobody(how):
    played = [match(a=10, b=20), match(a=1, c=99, offender="c", how=how)]
    played.append(match(b=30, c=99, offender="c", how=how))
    assert means(played, lowest=-5) == {"a": 10, "b": 25, "c": -5}
    assert means(played)["c"] == 1


def test_a_crasher_does_not_lift_a_bot_that_fouls_elsewhere():
    played = [match(1, a=10, b=8), match(2, a=3, b=8, offender="a")]
    crashes = [match(n, **{name: 0}, c=0, offender="c") for name in "ab" for n in (1, 2)]
    assert means(played + crashes, 0) == means(played, 0) | {"c": 0} == {"a": 5, "b": 8, "c": 0}


def test_where_scores_only_fall_a_bot_that_crashes_at_once_is_still_last():
    rows = standings([match(z=-40), match(a=0, offender="a")], names=["new"])
    assert [(row.rank, row.name, row.score) for row in rows.values()] == [
        (1, "z", -40),
        (2, "a", -40),
        (3, "new", None),
    ]


def test_an_interval_stops_at_the_games_lowest_score():
    played = [match(1, a=1), match(2, a=9)]
    assert standings(played, lowest=0)["a"].score_low == 0 > standings(played)["a"].score_low


def test_a_partner_is_no_offender():
    played = [match(1, a=9, b=9, sides=(0, 0)), match(2, a=0, b=0, offender="b", sides=(0, 0))]
    assert means(played) == {"a": 9, "b": 4.5}


def test_matches_against_an_offender_do_not_narrow_an_interval():
    clean = [match(n, a=n, b=5) for n in range(6)]
    crashes = [match(n, **{name: 0}, c=0, offender="c") for name in "ab" for n in range(6)]
    assert score_table(clean + crashes).mean("a") == score_table(clean).mean("a")


def test_a_small_lead_on_every_deal_is_sure_although_the_intervals_overlap():
    luck = [100, 5000, 700, 2500, 40, 900]
    played = [alone(n, "a", each + 10 + n % 2) for n, each in enumerate(luck)]
    rows = standings(played + [alone(n, "b", each) for n, each in enumerate(luck)])
    assert rows["a"].score_low < rows["b"].score < rows["a"].score
    assert rows["a"].above_next > 0.99


def test_that_opponents_differ_is_not_taken_for_chance():
    played = [match(n, **table) for n in (1, 2) for table in ({"a": 9, "b": 0}, {"a": 1, "c": 0})]
    played += [match(n, b=0, c=0) for n in (1, 2)]
    assert score_table(played).mean("a")[:3] == (5, 5, 5)


def test_a_bot_that_missed_the_easy_deal_is_not_ranked_down_for_it():
    played = [alone(1, name, 1000) for name in "cdefgh"]
    played += [alone(n, name, 10 + 300 * (name == "a")) for name in "acdefgh" for n in (2, 3)]
    assert next(iter(standings(played))) == "a"


def test_unequal_opposition_is_allowed_for():
    plain, ours, held = bench.uneven_opposition(0.3, 3)
    assert ours < 0.6 * plain and held >= 0.92


@pytest.mark.parametrize("lead", [0, 150])
def test_the_sequential_test_for_scores_errs_about_one_time_in_twenty(lead):
    assert bench.sequential_errors(lead, 150, 300)[0] < 0.08

import math
import random
import subprocess
import sys
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.admin.contest.ratings import MatchRanks, rate
from referee.admin.series.sprt import SequentialTest
from referee.admin.series.statistics import win_share

WIN, DRAW, LOSS = (1, 2), (1, 1), (2, 1)


def deals(first, second, *outcomes):
    """Each outcome is the first bot's in both rotations of a deal."""
    return [
        MatchRanks(number, (first, second)[::way], (0, 1), ranks[::way])
        for number, pair in enumerate(outcomes)
        for way, ranks in zip((1, -1), pair, strict=True)
    ]


def width(row):
    return row.high - row.low


def test_three_wins_in_four_is_191_elo():
    a, b = rate("ab", deals("a", "b", *[(WIN, WIN), (WIN, LOSS), (WIN, DRAW)] * 500))
    assert a.rating - b.rating == pytest.approx(400 * math.log10(3), abs=1)
    assert (a.rating + b.rating) / 2 == pytest.approx(1500, abs=0.1)
    assert (a.rank, b.rank, a.above_next, b.above_next) == (1, 2, 1, None)


def test_the_interval_matches_the_textbook_for_independent_matches():
    even = [(WIN, WIN), (WIN, LOSS), (LOSS, WIN), (LOSS, LOSS)] * 250
    a, _ = rate("ab", deals("a", "b", *even))
    assert width(a) == pytest.approx(1.96 * 400 / math.log(10) * 2 / math.sqrt(2000), rel=0.02)


def test_paired_deals_widen_or_narrow_the_interval():
    def measured(*outcomes):
        return width(rate("ab", deals("a", "b", *outcomes * (400 // len(outcomes))))[0])

    independent = measured((WIN, WIN), (WIN, LOSS), (LOSS, WIN), (LOSS, LOSS))
    assert measured((WIN, WIN), (LOSS, LOSS)) == pytest.approx(independent * 2**0.5, rel=0.03)
    assert measured((WIN, LOSS)) < independent / 3


@pytest.mark.parametrize(
    ("played", "least_width", "sureness"),
    [
        ([], 1000, (0.5, 0.5)),
        (deals("a", "b", (WIN, WIN))[:1], 600, (0.6, 0.85)),
        (deals("a", "b", *[(WIN, WIN)] * 10), 500, (0.99, 1)),
        (deals("a", "b", *[(WIN, WIN)] * 2000), 500, (0.99, 1)),
        (deals("a", "b", *[(DRAW, DRAW)] * 10), 90, (0.5, 0.5)),
    ],
    ids=["none", "one match", "20-0", "4000-0", "all draws"],
)
def test_edges_are_finite_and_wide(played, least_width, sureness):
    a, b = rate("ab", played)
    assert least_width < width(a) < 1500
    assert a.low < a.rating < a.high
    assert sureness[0] <= a.above_next <= sureness[1]
    assert (a.rank == b.rank) == (a.above_next == 0.5)


def test_groups_that_never_met_are_not_compared_with_confidence():
    groups = [[f"{group}{n}" for n in range(20)] for group in "xy"]
    pairs = [pair for group in groups for pair in combinations(group, 2)]
    played = [m for pair in pairs for m in deals(*pair, (WIN, WIN), (LOSS, LOSS))]
    assert min(map(width, rate(groups[0] + groups[1], played))) > 1000


def test_draws_within_two_tiers_do_not_narrow_the_gap_between_them():
    played = [m for pair in ("ab", "cd") for m in deals(*pair, *[(DRAW, DRAW)] * 200)]
    rows = rate("abcd", played + deals("a", "c", *[(WIN, WIN)] * 10))
    assert min(map(width, rows)) > 400


def test_partners_are_told_apart():
    lineups = [("a", "c", "b", "d"), ("a", "b", "c", "d"), ("a", "b", "d", "c")]
    played = [
        MatchRanks(n, table, (0, 1, 0, 1), (1, 2, 1, 2)) for n, table in enumerate(lineups * 5)
    ]
    assert [(row.name, row.rank) for row in rate("abcd", played)] == list(
        zip("abcd", (1, 2, 2, 2), strict=True)
    )


def test_unknown_players_are_left_out_and_a_field_may_be_empty():
    assert rate("ab", deals("a", "z", (WIN, WIN))) == rate("ab", [])
    assert rate([], []) == []


@st.composite
def matches(draw):
    sides = draw(st.sampled_from([(0, 1), (0, 1, 2), (0, 1, 0, 1), (0, 1, 1), tuple(range(6))]))
    places = draw(st.lists(st.integers(1, 3), min_size=6, max_size=6))
    table = tuple(draw(st.permutations("abcdefg"))[: len(sides)])
    return MatchRanks(draw(st.integers(1, 3)), table, sides, tuple(places[side] for side in sides))


@given(st.lists(matches(), max_size=12), st.sampled_from([1, 50]))
def test_any_results_give_the_same_finite_table_in_any_order(some, copies):
    played = [match._replace(deal=match.deal + 3 * n) for match in some for n in range(copies)]
    rows = rate("abcdefg", played)
    assert all(-3000 < row.low < row.rating < row.high < 6000 for row in rows)
    assert all(0.5 <= row.above_next <= 1 for row in rows[:-1])
    random.Random(1).shuffle(played)
    assert rate("gfedcba", played) == rows


def test_win_share_of_single_matches_is_the_agresti_coull_interval():
    assert win_share([[1]] * 30 + [[0]] * 10) == pytest.approx((0.75, 0.5964, 0.8598), abs=1e-3)


def test_win_share_at_the_edges():
    assert win_share([]) == (0.5, 0, 1)
    assert win_share([[1, 1]] * 10) == pytest.approx((1, 0.679, 1), abs=1e-3)
    assert win_share([[0.5, 0.5]] * 10) == pytest.approx((0.5, 0.361, 0.639), abs=1e-3)
    assert win_share([[1, 1], [0]]).value == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("score", "verdict", "after"), [(1, "better", 28), (0, "worse", 28), (0.5, "equal", 20)]
)
def test_the_sequential_test_decides_when_every_deal_is_alike(score, verdict, after):
    test = SequentialTest(50)
    for _ in range(after):
        assert test.verdict is None
        test.add(score)
    assert test.verdict == verdict


def test_importing_ratings_and_formats_loads_no_numpy():
    code = (
        "import referee.admin.contest.formats, referee.admin.series.statistics, sys\n"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

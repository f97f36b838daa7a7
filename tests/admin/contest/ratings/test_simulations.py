"""Small seeded runs of the simulations in bench/statistics.py."""

import pytest

from bench.statistics import COVERAGE, World, adaptive_cost, coverage, share_coverage, sprt_errors


@pytest.mark.parametrize(
    ("name", "intervals"),
    [
        ("32 bots, deviation 400", 1500),  # A contest's intervals tend to miss together.
        ("half the deals lucky", 400),
        ("every deal repeated", 400),
        ("partners", 400),
    ],
)
def test_intervals_cover_the_truth(name, intervals):
    assert 0.92 <= coverage(COVERAGE[name], intervals) <= 0.98


@pytest.mark.parametrize("world", [World(), World(repeated=1)], ids=["plain", "repeated"])
def test_win_share_covers_the_truth(world):
    assert 0.92 <= share_coverage(world, 30, 400) <= 0.98


@pytest.mark.parametrize("lead", [0, 120])
@pytest.mark.parametrize("world", [World(), World(repeated=1)], ids=["plain", "repeated"])
def test_the_sequential_test_keeps_its_error_rates(world, lead):
    wrong, _ = sprt_errors(world, lead, margin=120, trials=200)
    assert 0 < wrong <= 0.08  # 5%, and two standard errors of so short a run.


def test_adaptive_needs_fewer_matches_than_round_robin():
    _, cost = adaptive_cost(bots=32, deviation=400, rounds=1, trials=6)
    assert cost < 0.75

import subprocess
import sys

import numpy as np
import pytest

from bench.ratings import FIELDS, simulated
from referee.admin.contest.ratings import MatchRanks, large_fit, rate
from referee.admin.contest.ratings.dense_fit import DenseFit, invert
from referee.admin.contest.ratings.large_fit import LARGE, LargeFit
from referee.admin.series.statistics import ELO, Z95

SWISS, NEAR, LOT = (pairing for _, pairing in list(FIELDS.values())[:3])


def with_partners(names, played):
    tables = zip(played[::4], played[2::4], strict=False)
    return names, [
        MatchRanks(a.deal, a.names + b.names, (0, 1, 0, 1), a.ranks * 2)
        for a, b in tables
        if a.deal == b.deal
    ]


def with_a_long_rivalry(names, played):
    """Too ill-conditioned for single precision."""
    pair = tuple(names[:2])
    return names, played + [MatchRanks(n, pair, (0, 1), (1, 1)) for n in range(50, 20_000)]


@pytest.mark.parametrize(
    "field",
    [
        lambda: simulated(LARGE, 0, LOT),
        lambda: simulated(LARGE + 1, 1, LOT),
        lambda: simulated(LARGE, 2, LOT),
        lambda: simulated(LARGE, 11, SWISS),
        lambda: simulated(LARGE, 20, NEAR),
        lambda: with_partners(*simulated(LARGE, 10, LOT)),
        lambda: with_a_long_rivalry(*simulated(LARGE, 3, SWISS)),
    ],
    ids=["unplayed", "pairs", "sparse", "swiss", "near", "partners", "rivalry"],
)
def test_a_large_field_gets_the_figures_of_the_plain_fit(field):
    names, played = field()
    quick, plain = LargeFit(names, played), DenseFit(names, played)
    assert ELO * quick.strengths == pytest.approx(ELO * plain.strengths, abs=0.02)
    order = list(np.argsort(plain.strengths))
    (own, leads), (true_own, true_leads) = quick.errors(order), plain.errors(order)
    assert Z95 * ELO * own == pytest.approx(Z95 * ELO * true_own, abs=0.02)
    assert leads == pytest.approx(true_leads, rel=1e-4)


def test_a_large_swiss_needs_few_inverses(monkeypatch):
    sizes = []
    monkeypatch.setattr(large_fit, "invert", lambda m: sizes.append(len(m)) or invert(m))
    rate(*simulated(LARGE, 11, SWISS))
    assert 0 < len(sizes) <= 10


@pytest.mark.parametrize("size", [1, 100, 101, 403])
def test_inverting_by_halves(size):
    rows = np.random.default_rng(1).normal(size=(size, size))
    matrix = rows @ rows.T + np.eye(size)
    assert np.abs(invert(matrix.copy()) @ matrix - np.eye(size)).max() < 1e-8


def test_rating_loads_no_scipy():
    code = (
        "import sys; from referee.admin.contest.ratings import MatchRanks, rate\n"
        "rate('ab', [MatchRanks(1, ('a', 'b'), (0, 1), (1, 2))]); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

import pytest
from scipy.special import stdtr, stdtrit

from referee.admin.series.student import chance_below, t95


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 5, 29, 30, 999, 100_000])
def test_it_agrees_with_scipy(freedom):
    assert t95(freedom) == pytest.approx(stdtrit(freedom, 0.975), rel=1e-10)
    for t in (-40, -1, 0, 1e-9, 0.3, 2, 9, 1e200):
        assert chance_below(t, freedom) == pytest.approx(stdtr(freedom, t), abs=1e-9)
        assert 0 <= chance_below(t, freedom) <= 1

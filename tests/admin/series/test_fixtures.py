import pytest

from referee.admin.match.settings import match_settings
from referee.admin.series.bots import remote_bot
from referee.admin.series.fixtures import make_fixture
from referee.engine.registry import find_game


@pytest.mark.parametrize(
    ("game", "seats", "seed"),
    [("squadron", 2, 9), ("openspiel/backgammon", 2, 9), ("openspiel/hex", 2, 1), ("2048", 1, 1)],
)
def test_a_bot_that_can_remember_never_meets_the_same_luck_twice(game, seats, seed):
    settings, bots = match_settings(find_game(game), seats), [remote_bot("ada")] * seats
    assert make_fixture(0, 0, settings, bots, seed=1, unseen=9).seed == seed

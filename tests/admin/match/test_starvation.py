import pytest

from referee.admin.match.starvation import host_share, is_starved
from referee.engine.files.units import TimeControl
from referee.proxy.clock.fair import Timing


@pytest.mark.parametrize(
    ("time", "wall", "delay", "turns", "starved"),
    [
        ("30ms", 0.024, 0.012, 10, True),
        ("30ms", 0.024, 0.004, 100, False),
        ("30ms", 0.024, 0.012, 2, False),
        ("5s", 0.2, 0.1, 10, True),
        ("5s", 0.02, 0.019, 100, False),
        ("1s+10ms", 0.02, 0.01, 40, True),
        ("5s", 0, 0, 0, False),
    ],
)
def test_a_match_is_starved_only_if_the_host_took_time_from_a_bot_that_thinks(
    time, wall, delay, turns, starved
):
    seats = [[Timing(9.0, 9.0)], [Timing(wall, wall - delay, delay)] * turns]
    assert is_starved(seats, TimeControl.parse(time)) == starved


def test_the_hosts_share_is_of_all_the_time_spent_on_turns():
    assert host_share([Timing(1, 0.5, 0.5), Timing(3, 3, 0)]) == 0.125
    assert host_share([]) == 0

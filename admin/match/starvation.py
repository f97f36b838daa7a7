"""How much of its bots' thinking time the host took from a match.

The clock excuses that time, but a bot that searches by the wall clock still gets less done.
"""

from collections.abc import Iterable, Sequence

from referee.engine.files.units import TimeControl
from referee.proxy.clock.fair import Timing, usual_turn

STARVED_SHARE = 0.2

_LEAST_DELAY = 0.05  # Seconds in a whole match. Less is one hiccup.
_LONG_TURN = 0.1  # Seconds that count as thinking under any limit.


def host_share(turns: Iterable[Timing]) -> float:
    """The part of these turns, from 0 to 1, in which other programs had the bot's core."""
    turns = list(turns)
    wall = sum(turn.wall for turn in turns)
    return min(1.0, sum(turn.delay for turn in turns) / wall) if wall else 0.0


def is_starved(turns_by_seat: Iterable[Sequence[Timing]], time: TimeControl) -> bool:
    """Whether load may have changed the result. It cannot for bots that answer at once."""
    thinking = min(usual_turn(time) / 4, _LONG_TURN)
    return any(
        sum([turn.delay for turn in turns]) >= _LEAST_DELAY
        and host_share(turns) >= STARVED_SHARE
        and sum(turn.wall for turn in turns) >= thinking * len(turns)
        for turns in turns_by_seat
    )

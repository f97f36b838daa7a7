"""How long each seat may take over its next answer."""

from collections.abc import Sequence

from referee.engine.files.units import TimeControl
from referee.proxy.clock.fair import Timing

_ROUND_TRIP = 0.01  # Seconds. A notice that is answered sooner was not thought about.
_LEAST_FOR_NOTICE = 0.1  # So that a bot with no turns left to play cannot lose on one.


class GameClock:
    """With a limit for each turn, and no game clock, nothing is ever used up."""

    def __init__(self, time: TimeControl, sides: Sequence[int]) -> None:
        self._time, self._sides = time, sides
        self.time_left = dict.fromkeys(sides, time.seconds)  # By side.

    def for_turn(self, seat: int) -> TimeControl:
        if (increment := self._time.increment) is None:
            return self._time
        return TimeControl(self.time_left[self._sides[seat]], increment)

    def for_notice(self, seat: int) -> float:
        return max(self.for_turn(seat).seconds, min(self._time.seconds, _LEAST_FOR_NOTICE))

    def charge_turn(self, seat: int, timing: Timing) -> None:
        if (increment := self._time.increment) is not None:
            self._charge(seat, timing, increment)

    def charge_notice(self, seat: int, timing: Timing) -> None:
        if self._time.increment is not None and round(timing.charged, 6) >= _ROUND_TRIP:
            self._charge(seat, timing, 0.0)

    def _charge(self, seat: int, timing: Timing, increment: float) -> None:
        side = self._sides[seat]
        # In whole microseconds, as the log keeps it. `round(…, 6)` would go by way of text.
        left = self.time_left[side] - round(timing.charged * 1e6) / 1e6
        self.time_left[side] = left + increment if left > 0 else increment

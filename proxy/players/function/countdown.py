"""`time_left()`: the bot measures itself as the referee's clock does."""

import os
import sys
from threading import Lock
from time import monotonic, process_time

from referee.proxy.clock.fair import CEILING
from referee.proxy.clock.meter import Meter, sees_delays

_RESERVE, _RESERVED_SHARE = 0.05, 0.1  # Kept back to unwind a search and send its move.
_BEFORE_CEILING = 0.5
_FRESH = 0.004  # Between two measurements, the wall clock counts.


class Countdown:
    def __init__(self) -> None:
        self._meter = Meter() if sys.platform == "linux" and sees_delays() else None
        self._pid = os.getpid()
        self._measuring = Lock()
        self.start(0.0, "wall")

    def start(self, seconds: float, by: str) -> None:
        """`by` is `fair`, or `wall` for a server, or `cpu`, which stands still at a breakpoint."""
        self._now = process_time if by == "cpu" else monotonic
        self._allowed = seconds - min(_RESERVE, seconds * _RESERVED_SHARE)
        self._began = self._measured = self._now()
        self._deadline = self._began + self._allowed
        self._ceiling = self._deadline + max(CEILING, seconds) - _BEFORE_CEILING
        self._cpu = self._delay = 0.0
        self._active = self._meter if by == "fair" else None
        if self._active:
            self._active.pids = (self._pid,)
            self._active.measure()

    def left(self) -> float:
        """Seconds of thinking that remain. Waiting for a busy host does not use them up."""
        now = self._now()
        if self._active and now - self._measured > _FRESH and self._measuring.acquire(False):
            try:
                self._measure(self._active)
            finally:
                self._measuring.release()
            now = monotonic()
        return max(0.0, self._deadline - now)

    def _measure(self, meter: Meter) -> None:
        if os.getpid() != self._pid:  # A forked worker may not be able to see its parent.
            self._active = None
            return
        # Only a wait that is over is known, so one that may have come meanwhile is looked for.
        for _ in range(3):
            before, usage = monotonic(), meter.measure()
            self._cpu += usage.cpu
            self._delay += usage.delay - usage.assumed
            self._measured = monotonic()
            if self._measured - before < _FRESH:
                break
        used = max(self._cpu, self._measured - self._began - self._delay)
        self._deadline = min(self._measured + self._allowed - used, self._ceiling)

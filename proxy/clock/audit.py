"""Tests a bot's delay against what the host does to another program, while the bot is paused.

The kernel's count of delay is true, but it does not say whose fault the waiting was. A bot can
wait behind processes of its own that end before they are measured, or keep giving its core away.
"""

from collections.abc import Callable

# Given seconds, it pauses the bot for that long and finds the share of its core to be had.
CoreTrial = Callable[[float], float]

_SHORTEST, _LONGEST = 0.02, 0.2  # Seconds for a trial.
_WORTH_A_TRIAL = 0.2  # The share of a stretch that is claimed as delay.
_FREE = 0.9


class DelayAudit:
    """For one answer. Its times are seconds on the bot's clock."""

    def __init__(self, trial: CoreTrial, elapsed: float, delay: float) -> None:
        self._trial, self._elapsed, self._delay = trial, elapsed, delay
        self._share: float | None = None
        self._offered = self._used = 0.0

    def is_due(self, elapsed: float) -> bool:
        return elapsed - self._elapsed >= max(_SHORTEST, self._elapsed / 8)

    def unproven(self, elapsed: float, delay: float) -> float:
        """Of the delay since the last call, the seconds that the host's load does not explain."""
        stretch, claimed = elapsed - self._elapsed, delay - self._delay
        share = 0.0
        if claimed > _WORTH_A_TRIAL * stretch:
            found = self._trial(min(max(stretch / 8, _SHORTEST), _LONGEST))
            if found < _FREE:
                found /= 2  # Schedulers favour a program that has just woken, as ours has.
            # The load may have come or gone, so the busier end of the stretch counts.
            share, self._share = min(found, self._share or found), found
        self._offered += share * stretch
        self._used += max(0.0, stretch - claimed)
        return max(0.0, claimed - (1 - share) * stretch) if share else 0.0

    def resume(self, elapsed: float, delay: float) -> None:
        self._elapsed, self._delay = elapsed, delay

    @property
    def gave_way(self) -> bool:
        """Whether the bot took far less of its core than it could have."""
        return self._used < self._offered / 2

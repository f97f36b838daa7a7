"""What every live channel shares: its clock, and how its reads are timed."""

from abc import abstractmethod

from referee.proxy.clock.fair import Clock
from referee.proxy.players.channel import Channel, Timing

CHUNK = 64 * 1024


class ClockedChannel(Channel):
    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    def start_clock(self, seconds: float) -> None:
        self._clock.start(seconds)

    def read(self) -> bytes:
        if data := self._clock.listen(self._receive):
            return data
        raise self._clock.timeout()

    def stop_clock(self) -> Timing:
        return self._clock.stop()

    @abstractmethod
    def _receive(self, patience: float) -> bytes | None:
        """The bytes that come within `patience` seconds. Raises a `Foul` if none ever can."""

"""The channel of a bot that could not be started."""

from referee.proxy.players.channel import Channel, Timing
from referee.proxy.protocol import rules


class UnstartedChannel(Channel):
    def __init__(self, reason: str) -> None:
        self._reason = reason

    def send(self, data: bytes) -> None:
        pass

    def start_clock(self, seconds: float) -> None:
        pass

    def read(self) -> bytes:
        raise rules.DID_NOT_START.broken(self._reason)

    def stop_clock(self) -> Timing:
        return Timing()

    def end_input(self) -> None:
        pass

    def close(self) -> str:
        return ""

"""A player as the admin sees it: whole messages each way, under a clock."""

from abc import ABC, abstractmethod

from engine.errors import excerpt
from engine.foul import Foul
from proxy.channel import Channel, Timing
from proxy.framing import Framer
from proxy.message import Message
from proxy.rules import TIMEOUT


class Player(ABC):
    name: str

    @abstractmethod
    def send(self, line: str) -> None:
        """One message of the protocol, without its newline."""

    @abstractmethod
    def receive(self) -> Message:
        """The next message, or a `Foul`. Called only while the clock runs."""

    def start_clock(self, seconds: float) -> None:  # noqa: B027 (a player may have no clock)
        pass

    def stop_clock(self) -> Timing:
        return Timing()

    def close(self) -> str:
        """Lets the player go, and returns its stderr."""
        return ""


class ProxyPlayer(Player):
    """Stands in for a bot at the far end of a channel."""

    def __init__(self, name: str, channel: Channel, framer: Framer | None = None) -> None:
        self.name, self._channel, self._framer = name, channel, framer or Framer()

    def send(self, line: str) -> None:
        self._channel.send(f"{line}\n".encode())

    def receive(self) -> Message:
        framer = self._framer
        while (message := framer.next()) is None:
            try:
                framer.feed(self._channel.read())
            except Foul as foul:
                raise framer.stray_text() or _with_unfinished(foul, framer.unfinished()) from None
        return message

    def start_clock(self, seconds: float) -> None:
        self._channel.start_clock(seconds)

    def stop_clock(self) -> Timing:
        return self._channel.stop_clock()

    def close(self) -> str:
        return self._channel.close()


def _with_unfinished(foul: Foul, unfinished: bytes) -> Foul:
    message = foul.message
    if foul.rule == TIMEOUT.name:
        received = f"Only '{excerpt(unfinished)}' arrived." if unfinished else "0 bytes arrived."
        first, newline, rest = message.partition("\n")
        hint = "If the answer was written, flush the output after each message."
        message = f"{first} {received} {hint}{newline}{rest}"
    return Foul(foul.kind, foul.rule, message, unfinished)

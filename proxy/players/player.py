"""A player as the admin sees it: whole messages each way, under a clock."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from referee.engine.files.errors import InputError, excerpt
from referee.engine.foul import Foul
from referee.proxy.clock.fair import Timing
from referee.proxy.players.channel import FLUSH, Channel, Timeout
from referee.proxy.players.transport.remote import SocketChannel
from referee.proxy.protocol.framing import Framer
from referee.proxy.protocol.message import Message
from referee.proxy.protocol.outbound import Goodbye, Outbound
from referee.proxy.protocol.rules import TIMEOUT


class UnfitPlayer(InputError):
    """The operator asked a player for what it does not offer, which is no foul."""


class GameNotOffered(UnfitPlayer):
    """It may well play other games."""


class Player(ABC):
    name: str
    asked_at_once = False  # Whether it thinks elsewhere, so that it need not wait for a core.
    judged_elsewhere = False  # Whether a server times it, by the wall clock.

    @abstractmethod
    def receive(self) -> Message:
        """The next message, or a `Foul`. Called only while the clock runs."""

    def send(self, message: Outbound) -> None:  # noqa: B027 (a player may need no telling)
        pass

    def ask(self, prompt: Outbound, seconds: float) -> None:
        """Starts the clock, and sends what must be answered."""
        self.start_clock(seconds)
        self.send(prompt)

    def dismiss(self, goodbye: Goodbye, has_fouled: bool) -> None:
        """Its part in the match is over, and only `close` is to come."""
        self.send(goodbye)

    def watch_clocks(self, time_left: Mapping[int, float]) -> None:  # noqa: B027
        """Each side's seconds, which the match keeps up to date."""

    def start_clock(self, seconds: float) -> None:  # noqa: B027 (a player may have no clock)
        pass

    def stop_clock(self) -> Timing:
        return Timing()

    def mark_output(self, turn: int) -> None:  # noqa: B027 (a player may have no stderr)
        """What it has written to stderr since the last mark belongs to this turn."""

    def output_by_turn(self) -> Mapping[int, str]:
        """Once closed: its stderr, in the order written."""
        return {}

    def close(self) -> str:
        """Lets the player go, and returns its stderr."""
        return ""


class ChannelPlayer(Player):
    """Stands in for a program at the far end of a channel."""

    def __init__(self, name: str, channel: Channel) -> None:
        self.name, self._channel = name, channel
        self.asked_at_once = isinstance(channel, SocketChannel)

    def start_clock(self, seconds: float) -> None:
        self._channel.start_clock(seconds)

    def stop_clock(self) -> Timing:
        return self._channel.stop_clock()

    def mark_output(self, turn: int) -> None:
        self._channel.mark_output(turn)

    def output_by_turn(self) -> Mapping[int, str]:
        return self._channel.output_by_turn()

    def close(self) -> str:
        return self._channel.close()


class ProxyPlayer(ChannelPlayer):
    """A bot that speaks the protocol itself."""

    def __init__(self, name: str, channel: Channel, framer: Framer | None = None) -> None:
        super().__init__(name, channel)
        self._framer = framer or Framer()

    def send(self, message: Outbound) -> None:
        self._channel.send(f"{message.xml()}\n".encode())

    def ask(self, prompt: Outbound, seconds: float) -> None:
        data = f"{prompt.xml()}\n".encode()  # Our work, so not on the bot's clock.
        self._channel.start_clock(seconds)
        self._channel.send(data)

    def receive(self) -> Message:
        framer = self._framer
        try:
            while (message := framer.next()) is None:
                try:
                    framer.feed(self._channel.read())
                except Foul as foul:
                    unfinished = framer.unfinished()
                    raise framer.stray_text() or _with_unfinished(foul, unfinished) from None
        except Foul as foul:
            self._channel.check_host(foul)  # A JVM that cannot start says so on stdout.
            raise
        return message


def _with_unfinished(foul: Foul, unfinished: bytes) -> Foul:
    message = foul.message
    if foul.rule == TIMEOUT.name:
        received = f"Only '{excerpt(unfinished)}' arrived." if unfinished else "0 bytes arrived."
        first, newline, rest = message.partition("\n")
        diagnosis = foul.diagnosis if isinstance(foul, Timeout) else ""
        first = first.removesuffix(diagnosis).rstrip()
        if not diagnosis or (unfinished and "flush" not in diagnosis):
            diagnosis = f"{diagnosis} {FLUSH}".lstrip()
        message = f"{first} {received} {diagnosis}{newline}{rest}"
    return Foul(foul.kind, foul.rule, message, unfinished)

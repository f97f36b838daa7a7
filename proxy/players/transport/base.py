"""What live channels share: reads that are timed, and writes that never block."""

import contextlib
import socket
from abc import abstractmethod
from collections.abc import Callable

from referee.engine.foul import Foul
from referee.proxy.clock.fair import Clock, Timing
from referee.proxy.players.channel import Channel, Timeout
from referee.proxy.protocol.rules import TIMEOUT

CHUNK = 64 * 1024

# Takes a foul, and the start-up limit if that was missed. See players/control.py.
HostCheck = Callable[[Foul, float | None], None]


class ClockedChannel(Channel):
    def __init__(self, clock: Clock, host_check: HostCheck | None = None) -> None:
        self._clock, self._host_check = clock, host_check
        self._timing_of_foul: Timing | None = None  # Checking the host is not on the bot's clock.

    def start_clock(self, seconds: float) -> None:
        self._clock.start(seconds)

    def read(self) -> bytes:
        try:
            if data := self._clock.listen(self._receive):
                return data
            raise self._timeout()
        except Foul as foul:
            self.check_host(foul)
            raise

    def check_host(self, foul: Foul) -> None:
        if self._timing_of_foul is None:
            missed = self._clock.startup_limit() if foul.rule == TIMEOUT.name else None
            self._timing_of_foul = self._clock.stop()
            self._rest()
            if self._host_check:
                self._host_check(foul, missed)

    def stop_clock(self) -> Timing:
        timing, self._timing_of_foul = self._timing_of_foul, None
        return timing or self._clock.stop()

    def _timeout(self) -> Foul:
        account, diagnosis = self._clock.account(), self._diagnose()
        foul = Timeout(TIMEOUT.kind, TIMEOUT.name, f"{account} {diagnosis}".rstrip())
        foul.diagnosis = diagnosis
        return foul

    def _diagnose(self) -> str:
        """What the bot is doing, where that can be seen."""
        return ""

    def _rest(self) -> None:
        """The bot is no longer asked for anything."""

    @abstractmethod
    def _receive(self, patience: float) -> bytes | None:
        """The bytes that come within `patience` seconds. Raises a `Foul` if none ever can."""


class WriteBuffer:
    """Holds what a bot is not ready for, and everything until it is given a way to write."""

    def __init__(self) -> None:
        self.waiting = bytearray()
        self._write: Callable[[bytes | bytearray], int] | None = None
        self._hang_up: Callable[[], object] | None = None
        self._ending = False

    def open(
        self, write: Callable[[bytes | bytearray], int], hang_up: Callable[[], object]
    ) -> None:
        self._write, self._hang_up = write, hang_up
        self.flush()

    def open_socket(self, sock: socket.socket) -> None:
        sock.setblocking(False)
        with contextlib.suppress(OSError):  # Not every socket is TCP.
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.open(sock.send, lambda: sock.shutdown(socket.SHUT_WR))

    def put(self, data: bytes) -> None:
        if self._ending:
            return
        if self._write and not self.waiting:
            try:  # noqa: SIM105 (`suppress` would cost as much as the write)
                data = data[self._write(data) :]
            except OSError:
                pass  # `flush` meets it again, and knows what to do.
        if data:
            self.waiting += data
            self.flush()

    def end(self) -> None:
        """Hangs up once all that waits has been written."""
        self._ending = True
        self.flush()

    def flush(self) -> None:
        if not self._write:
            return
        try:
            if self.waiting:
                del self.waiting[: self._write(self.waiting)]
            if self._ending and not self.waiting and self._hang_up:
                hang_up, self._hang_up = self._hang_up, None
                hang_up()
        except BlockingIOError:
            pass
        except OSError:
            self.waiting.clear()  # The bot has gone, and the next read will say how.


def acknowledge(sock: socket.socket) -> None:
    """A bot's TCP holds back the rest of a message until we acknowledge its first piece.

    Left alone we would take 40 ms over that, at the bot's expense.
    """
    with contextlib.suppress(OSError, AttributeError):
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)

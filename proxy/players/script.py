"""A player that follows a script, over a real socket."""

import socket
from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from referee.engine.foul import Foul, Kind, Rule
from referee.proxy.players.transport.remote import SocketChannel

# Not a rule of the protocol: a script that stops short is a mistake in its case.
SCRIPT_ENDED = Rule("script-ended", Kind.CONTRACT, "has nothing more to send")

_PIECE = 4096  # Fits any socket's buffer, so writing to ourselves never blocks.
_PATIENCE = 60.0


class ScriptedChannel(SocketChannel):
    """Bytes in the script cross the socket. A foul stands for silence or a hang-up, at once."""

    def __init__(self, script: Iterable[bytes | Foul]) -> None:
        self._script = deque(step for step in script if step != b"")
        near, self._far = socket.socketpair()
        self._far.setblocking(False)
        super().__init__(near)
        self._in_flight = 0

    def has_more(self) -> bool:
        return bool(self._script or self._in_flight)

    def send(self, data: bytes) -> None:
        super().send(data)
        with suppress(BlockingIOError):
            self._far.recv(1 << 16)

    def start_clock(self, seconds: float, rivals: int = 0) -> None:
        super().start_clock(_PATIENCE)

    def read(self) -> bytes:
        if not self._in_flight:
            if not self._script:
                raise SCRIPT_ENDED.broken("the script ends in the middle of an exchange")
            step = self._script.popleft()
            if isinstance(step, Foul):
                raise step
            self._in_flight = self._far.send(step[:_PIECE])
            if rest := step[self._in_flight :]:
                self._script.appendleft(rest)
        data = super().read()
        self._in_flight -= len(data)
        return data

    def close(self) -> str:
        self._far.close()
        return super().close()

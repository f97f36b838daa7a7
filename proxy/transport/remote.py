"""A channel to a bot that somebody else started."""

import contextlib
import select
import socket
import time

from proxy import rules
from proxy.channel import Channel, Timing


class SocketChannel(Channel):
    def __init__(self, sock: socket.socket, margin: float = 0.0) -> None:
        self._socket, self._margin = sock, margin
        self._started = self._deadline = 0.0

    def send(self, data: bytes) -> None:
        with contextlib.suppress(OSError):
            self._socket.sendall(data)

    def start_clock(self, seconds: float) -> None:
        self._started = time.monotonic()
        self._deadline = self._started + seconds + self._margin

    def read(self) -> bytes:
        if not select.select([self._socket], [], [], max(0, self._deadline - time.monotonic()))[0]:
            raise rules.TIMEOUT.broken("did not answer in time")
        with contextlib.suppress(OSError):
            if data := self._socket.recv(65536):
                return data
        raise rules.DISCONNECTED.broken("closed its connection")

    def stop_clock(self) -> Timing:
        wall = time.monotonic() - self._started
        return Timing(wall, max(0.0, wall - self._margin))

    def end_input(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def close(self) -> str:
        self._socket.close()
        return ""

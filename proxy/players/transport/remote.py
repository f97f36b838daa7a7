"""A channel to a bot that somebody else started."""

import contextlib
import selectors
import socket

from referee.proxy.clock.fair import Clock
from referee.proxy.players.transport.clocked import CHUNK, ClockedChannel
from referee.proxy.players.transport.outbox import Outbox
from referee.proxy.protocol import rules

# Neither of these holds a descriptor of its own. Windows has only the second.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class SocketChannel(ClockedChannel):
    """Goes by wall time, with `margin` seconds more for each answer to cross the network."""

    def __init__(self, sock: socket.socket, margin: float = 0.0) -> None:
        super().__init__(Clock(margin=margin))
        self._socket = sock
        self._outbox = Outbox()
        self._selector = _Selector()
        self._selector.register(sock, selectors.EVENT_READ)
        open_socket(sock, self._outbox)

    def send(self, data: bytes) -> None:
        self._outbox.put(data)
        self._clock.excuse()

    def end_input(self) -> None:
        self._outbox.end()

    def close(self) -> str:
        self._outbox.end()
        with contextlib.suppress(OSError):
            # Closing with input unread resets the connection, and the bot would lose its TEND.
            self._socket.recv(16 * CHUNK)
        self._socket.close()
        return ""

    def _receive(self, patience: float) -> bytes | None:
        writing = selectors.EVENT_WRITE if self._outbox.waiting else 0
        self._selector.modify(self._socket, selectors.EVENT_READ | writing)
        if not self._selector.select(patience):
            acknowledge(self._socket)
            return None
        if writing:
            self._outbox.flush()
        try:
            if data := self._socket.recv(CHUNK):
                return data
        except BlockingIOError:
            return None
        except OSError:
            pass
        raise rules.DISCONNECTED.broken("The bot closed its connection before the match ended.")


def open_socket(sock: socket.socket, outbox: Outbox) -> None:
    sock.setblocking(False)
    with contextlib.suppress(OSError):  # Not every socket is TCP.
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    outbox.open(sock.send, lambda: sock.shutdown(socket.SHUT_WR))


def acknowledge(sock: socket.socket) -> None:
    """A bot's TCP holds back the rest of a message until we acknowledge its first piece.

    Left alone we would take 40 ms over that, at the bot's expense.
    """
    with contextlib.suppress(OSError, AttributeError):
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)

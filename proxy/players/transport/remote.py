"""A channel to a bot that somebody else started."""

import contextlib
import selectors
import socket

from referee.proxy.clock.fair import Clock
from referee.proxy.players.transport.base import CHUNK, ClockedChannel, WriteBuffer, acknowledge
from referee.proxy.players.transport.politeness import politeness
from referee.proxy.protocol import rules

# Neither of these holds a descriptor of its own. Windows has only the second.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class SocketChannel(ClockedChannel):
    """Goes by wall time, with `margin` seconds more for each answer to cross the network."""

    def __init__(self, sock: socket.socket, margin: float = 0.0) -> None:
        super().__init__(Clock(margin=margin))
        self._socket = sock
        self._unsent = WriteBuffer()
        self._selector = _Selector()
        self._selector.register(sock, selectors.EVENT_READ)
        self._unsent.open_socket(sock)

    def send(self, data: bytes) -> None:
        self._unsent.put(data)
        self._clock.excuse()

    def end_input(self) -> None:
        self._unsent.end()

    def close(self) -> str:
        self._unsent.end()
        with contextlib.suppress(OSError):
            # Closing with input unread resets the connection, and the bot would lose its TEND.
            self._socket.recv(16 * CHUNK)
        self._socket.close()
        return ""

    def _receive(self, patience: float) -> bytes | None:
        if politeness.is_on:  # From an engine's turn. Heard late, this bot would be charged for it.
            politeness.switch(False)
        writing = selectors.EVENT_WRITE if self._unsent.waiting else 0
        self._selector.modify(self._socket, selectors.EVENT_READ | writing)
        if not self._selector.select(patience):
            acknowledge(self._socket)
            return None
        if writing:
            self._unsent.flush()
        try:
            if data := self._socket.recv(CHUNK):
                return data
        except BlockingIOError:
            return None
        except OSError:
            pass
        raise rules.DISCONNECTED.broken("The bot closed its connection before the match ended.")

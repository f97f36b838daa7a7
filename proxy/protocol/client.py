"""A built-in bot's end of the protocol."""

import os
import socket
from typing import Protocol

from referee.engine.files.xml_file import Node
from referee.proxy.protocol.framing import parse_message


class Connection:
    def __init__(self) -> None:
        self._socket = socket.socket()
        self._socket.connect((os.environ["REFEREE_HOST"].encode(), int(os.environ["REFEREE_PORT"])))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._lines = self._socket.makefile("rb")

    def say(self, message: str) -> None:
        self._socket.sendall(f"{message}\n".encode())

    def hear(self) -> Node:
        """The admin's next message. Raises `EOFError` when the match is over."""
        line = self._lines.readline()
        if not line or line.startswith(b"<TEND"):
            raise EOFError
        return parse_message(line).node


class BuiltinBot(Protocol):
    """What a dialect's `make_bot` gives. `notice` is for every message but a turn."""

    def notice(self, admin: Connection, message: Node) -> None: ...
    def play(self, admin: Connection, turn: Node) -> None: ...
    def cheat(self, admin: Connection, turn: Node) -> None: ...

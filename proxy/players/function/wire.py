"""The driver's connection. It is a socket, so stdin and stdout are the student's."""

import os
import socket
import sys
from typing import Any, cast
from xml.etree.ElementTree import fromstring

from referee.engine.files.xml_node import Node, to_node
from referee.engine.foul import Kind

_DEPTH = 16
_VERDICTS = ("FALSE", *Kind)


class MatchOver(Exception):
    pass


class Wire:
    def __init__(self) -> None:
        address = os.environ["REFEREE_HOST"].encode(), int(os.environ["REFEREE_PORT"])
        self._socket = socket.create_connection(cast(Any, address))  # Bytes need no IDNA codec.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._lines = self._socket.makefile("rb")

    def say(self, message: str) -> None:
        try:
            self._socket.sendall(f"{message}\n".encode())
        except ConnectionError:
            raise MatchOver from None

    def hear(self) -> Node:
        try:
            line = self._lines.readline()
        except ConnectionError:
            raise MatchOver from None
        if not line.endswith(b"\n") or (message := parse(line)).tag == "TEND":
            raise MatchOver
        if message.tag in _VERDICTS:
            print(message.attributes.get("msg", ""), file=sys.stderr)
        return message


def parse(message: str | bytes) -> Node:
    """One of the admin's messages, or of our own, with the standard library alone."""
    return to_node(cast(Any, fromstring(message)), _DEPTH)
